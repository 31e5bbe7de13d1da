//! A request, lowered to what a chat model takes.

use serde::{Deserialize, Serialize};

use super::{
    Function, ModelRequest, PromptMessage, Purpose, Shape, form, functions, messages,
    window::Window, wording,
};

/// How a model states its decisions.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Decide {
    /// `tools` for a step that has tools, and `json` for any other.
    #[default]
    Auto,
    /// One JSON object that is bound to a schema.
    Json,
    /// Tool calls. Plain text is a reply.
    Tools,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// There is nothing to choose.
    Text,
    Json,
    Tools,
}

/// All that a provider sends. It never has both `functions` and a `schema`.
#[derive(Clone, Debug)]
pub struct Prompt<'a> {
    /// The one system message, which goes first.
    pub system: String,
    /// The other messages. The first is the user's, and the last is the user's or a tool's.
    pub messages: Vec<PromptMessage<'a>>,
    /// The functions that the model may call.
    pub functions: Vec<Function<'a>>,
    /// The schema that the answer is bound to.
    pub schema: Option<Shape>,
    pub(super) request: &'a ModelRequest,
    pub(super) mode: Mode,
    window: Window,
}

impl<'a> Prompt<'a> {
    /// Lowers a request for a model that decides in this way.
    pub fn new(request: &'a ModelRequest, decide: Decide) -> Prompt<'a> {
        let ModelRequest { tools, exits, fills, routes, .. } = request;
        let no_choice =
            tools.is_empty() && exits.is_empty() && fills.is_empty() && routes.is_empty();
        let mode = match decide {
            _ if no_choice || request.purpose == Purpose::Summary => Mode::Text,
            Decide::Auto if tools.is_empty() => Mode::Json,
            Decide::Json => Mode::Json,
            Decide::Auto | Decide::Tools => Mode::Tools,
        };
        let functions = if mode == Mode::Tools { functions::offer(request) } else { Vec::new() };
        Prompt {
            system: wording::system(request, mode, &functions),
            messages: messages::lower(request, mode, Window::WHOLE),
            functions,
            schema: (mode == Mode::Json).then(|| form::schema(request)),
            request,
            mode,
            window: Window::WHOLE,
        }
    }

    /// Makes the prompt shorter, for a server that found it too long. False when nothing more can go.
    pub fn shorten(&mut self) -> bool {
        let Some(window) = self.window.halved(self.request) else { return false };
        self.window = window;
        self.messages = messages::lower(self.request, self.mode, window);
        true
    }
}
