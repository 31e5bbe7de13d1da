//! A request as plain text, for scenarios and traces.

use super::{Decide, ModelRequest, Prompt, PromptMessage};

impl ModelRequest {
    /// All the text that the model is shown, in order, each part under its role.
    ///
    /// A part that holds JSON escapes is given a second time without them, so that a search finds either spelling.
    pub fn visible_text(&self) -> String {
        let prompt = Prompt::new(self, Decide::Auto);
        let mut parts = vec![format!("system: {}", prompt.system)];
        for function in &prompt.functions {
            parts.push(format!(
                "function {} {}: {}",
                function.name, function.parameters, function.description
            ));
        }
        for message in &prompt.messages {
            match message {
                PromptMessage::User(text) => parts.push(format!("user: {text}")),
                PromptMessage::Tool { text, .. } => parts.push(format!("tool: {text}")),
                PromptMessage::Assistant { text, calls, .. } => {
                    parts.extend((!text.is_empty()).then(|| format!("assistant: {text}")));
                    parts.extend(
                        calls
                            .iter()
                            .map(|call| format!("assistant calls {} {}", call.name, call.args)),
                    );
                }
            }
        }
        let both = |part: String| match unescaped(&part) {
            plain if plain == part => part,
            plain => format!("{part}\nunescaped {plain}"),
        };
        parts.into_iter().map(both).collect::<Vec<_>>().join("\n")
    }
}

fn unescaped(text: &str) -> String {
    let plain = |piece: &str| {
        piece.replace("\\\"", "\"").replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t")
    };
    text.split("\\\\").map(plain).collect::<Vec<_>>().join("\\")
}
