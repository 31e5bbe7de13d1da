//! Reads a chat completion, whole or streamed, as leniently as real servers require.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;
use turnwise_engine::{
    Name, Object, Text,
    model::{Completion, Finish, RawCall},
};

use super::FIRST_CALL;
use crate::models::openai::{
    fault::Fault,
    wire::{self, Reader, Tokens},
};

#[derive(Default)]
pub struct Reply {
    completion: Completion,
    /// The `index` under which each call was begun.
    indices: Vec<Option<u64>>,
    reasoning: Option<String>,
    reasoning_details: Vec<Object>,
    signature: Option<Value>,
    ended: bool,
}

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<Tokens>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    message: Option<Message>,
    delta: Option<Message>,
    finish_reason: Option<Name>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<Content>,
    refusal: Option<String>,
    tool_calls: Option<Vec<CallPiece>>,
    reasoning_content: Option<String>,
    reasoning_details: Option<Vec<Object>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

#[derive(Deserialize)]
struct CallPiece {
    index: Option<u64>,
    id: Option<Text>,
    function: Option<FunctionPiece>,
    extra_content: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FunctionPiece {
    name: Option<Name>,
    arguments: Value,
}

impl Reader for Reply {
    fn take(&mut self, json: &str) -> Result<(), Fault> {
        let chunk: Chunk = wire::parse(json)?;
        let mut choice = chunk.choices.into_iter().flatten().next();
        if let Some(error) = chunk.error.or_else(|| choice.as_mut()?.error.take()) {
            return Err(Fault::reported(None, &error, None));
        }
        if let Some(tokens) = chunk.usage {
            self.completion.usage = tokens.into();
        }
        let Some(choice) = choice else { return Ok(()) };
        let whole = choice.delta.is_none() && choice.message.is_some();
        if let Some(message) = choice.delta.or(choice.message) {
            self.add(message, whole);
        }
        let reason = choice.finish_reason.unwrap_or_default();
        self.ended |= whole || !reason.is_empty();
        match reason.as_str() {
            "length" | "model_length" => self.completion.finish = Finish::Length,
            "content_filter" => self.completion.finish = Finish::Refused,
            "error" | "insufficient_system_resource" => {
                return Err(Fault::passing("the server gave up mid-answer"));
            }
            _ => {}
        }
        Ok(())
    }

    fn text(&self) -> &str {
        &self.completion.text
    }

    fn finish(self) -> Option<(Completion, Option<Value>)> {
        let details = Some(self.reasoning_details).filter(|details| !details.is_empty());
        let fields = [
            ("reasoning_content", self.reasoning.map(Value::from)),
            ("reasoning_details", details.map(Value::from)),
            (FIRST_CALL, self.signature),
        ];
        let fields: Object =
            fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        self.ended.then(|| (self.completion, (!fields.is_empty()).then(|| fields.into())))
    }
}

impl Reply {
    fn add(&mut self, message: Message, whole: bool) {
        match message.content {
            Some(Content::Text(text)) => self.completion.text += &text,
            Some(Content::Parts(parts)) => {
                self.completion.text.extend(parts.into_iter().filter_map(|part| part.text))
            }
            None => {}
        }
        if message.refusal.is_some_and(|refusal| !refusal.is_empty()) {
            self.completion.finish = Finish::Refused;
        }
        if let Some(reasoning) = message.reasoning_content {
            self.reasoning.get_or_insert_default().push_str(&reasoning);
        }
        for detail in message.reasoning_details.into_iter().flatten() {
            self.add_detail(detail, whole);
        }
        for piece in message.tool_calls.into_iter().flatten() {
            self.add_call(piece, whole);
        }
    }

    fn add_call(&mut self, piece: CallPiece, whole: bool) {
        let FunctionPiece { name, arguments } = piece.function.unwrap_or_default();
        let (id, name) = (piece.id.unwrap_or_default(), name.unwrap_or_default());
        let calls = &mut self.completion.calls;
        // An index may be missing, reused or counted from one, so it serves only where there is no id.
        let earlier = match piece.index {
            _ if whole => None,
            _ if !id.is_empty() => calls.iter().rposition(|call| call.id == id),
            Some(_) if !name.is_empty() || self.indices.contains(&piece.index) => {
                self.indices.iter().rposition(|index| *index == piece.index)
            }
            _ => calls.len().checked_sub(1),
        };
        let arguments = wire::arguments_text(arguments);
        let is_complete =
            |call: &RawCall| serde_json::from_str::<IgnoredAny>(&call.arguments).is_ok();
        let begins_anew =
            |call: &RawCall| !name.is_empty() && !arguments.is_empty() && is_complete(call);
        match earlier.map(|place| &mut calls[place]).filter(|call| !begins_anew(call)) {
            Some(call) => {
                call.arguments += &arguments;
                if call.name.is_empty() {
                    call.name = name;
                }
            }
            None => {
                calls.push(RawCall { id, name, arguments });
                self.indices.push(piece.index);
            }
        }
        self.signature = self.signature.take().or(piece.extra_content);
    }

    /// OpenRouter streams a block of reasoning in pieces, and wants it back whole.
    fn add_detail(&mut self, piece: Object, whole: bool) {
        let continues = |block: &&mut Object| {
            !whole
                && !piece.contains_key("data")
                && ["type", "index"].iter().all(|key| block.get(*key) == piece.get(*key))
        };
        let Some(block) = self.reasoning_details.last_mut().filter(continues) else {
            return self.reasoning_details.push(piece);
        };
        for (key, value) in piece {
            match (block.get_mut(&key), value) {
                (Some(Value::String(text)), Value::String(more))
                    if key == "text" || key == "summary" =>
                {
                    *text += &more
                }
                (_, Value::Null) => {}
                (_, value) => drop(block.insert(key, value)),
            }
        }
    }
}
