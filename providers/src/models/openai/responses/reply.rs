//! Reads a response, whole or streamed. A stream's last event holds it whole, so its deltas serve only previews.

use serde::Deserialize;
use serde_json::Value;
use turnwise_engine::{
    Name, Object, Text,
    model::{Completion, Finish, RawCall},
};

use crate::models::openai::{
    fault::Fault,
    wire::{self, Reader, Tokens},
};

#[derive(Default)]
pub struct Reply {
    streamed: String,
    ended: Option<(Completion, Option<Value>)>,
}

#[derive(Deserialize)]
struct Event {
    #[serde(rename = "type")]
    kind: Option<Name>,
    delta: Option<Value>,
    response: Option<Response>,
}

#[derive(Deserialize)]
struct Response {
    status: Option<Name>,
    output: Option<Vec<Item>>,
    incomplete_details: Option<Incomplete>,
    usage: Option<Tokens>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Incomplete {
    reason: Option<Name>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item {
    Message {
        content: Option<Vec<Part>>,
    },
    FunctionCall {
        call_id: Option<Text>,
        name: Name,
        #[serde(default)]
        arguments: Value,
    },
    Reasoning(Object),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
    refusal: Option<String>,
}

impl Reader for Reply {
    fn take(&mut self, json: &str) -> Result<(), Fault> {
        let event: Event = wire::parse(json)?;
        match event.kind.as_deref() {
            None => self.ended = Some(read(wire::parse(json)?)?),
            Some("response.completed" | "response.incomplete" | "response.failed") => {
                self.ended = event.response.map(read).transpose()?;
            }
            Some("response.output_text.delta") => {
                self.streamed.extend(event.delta.as_ref().and_then(Value::as_str))
            }
            Some("error") => return Err(Fault::reported(None, &wire::parse(json)?, None)),
            Some(_) => {}
        }
        Ok(())
    }

    fn text(&self) -> &str {
        &self.streamed
    }

    fn finish(self) -> Option<(Completion, Option<Value>)> {
        self.ended
    }
}

fn read(response: Response) -> Result<(Completion, Option<Value>), Fault> {
    if let Some(error) = response.error {
        return Err(Fault::reported(None, &error, None));
    }
    let reason = response.incomplete_details.and_then(|details| details.reason);
    let finish = match (response.status.as_deref(), reason.as_deref()) {
        (_, Some("content_filter")) => Finish::Refused,
        (Some("incomplete"), _) => Finish::Length,
        (Some("completed") | None, _) => Finish::Complete,
        _ => return Err(Fault::passing("the server gave up mid-answer")),
    };
    let usage = response.usage.map(Into::into).unwrap_or_default();
    let mut completion = Completion { finish, usage, ..Completion::default() };
    let mut reasoning = Vec::new();
    for item in response.output.ok_or_else(Fault::malformed)? {
        match item {
            Item::Message { content } => {
                for part in content.into_iter().flatten() {
                    completion.text.extend(part.text);
                    if part.refusal.is_some() {
                        completion.finish = Finish::Refused;
                    }
                }
            }
            Item::FunctionCall { call_id, name, arguments } => {
                let arguments = wire::arguments_text(arguments);
                completion.calls.push(RawCall { id: call_id.unwrap_or_default(), name, arguments });
            }
            // Reasoning that has only an id refers to state that the server was told not to keep.
            Item::Reasoning(mut item) => {
                if item
                    .get("encrypted_content")
                    .and_then(Value::as_str)
                    .is_some_and(|text| !text.is_empty())
                {
                    item.insert("type".into(), "reasoning".into());
                    reasoning.push(item);
                }
            }
            Item::Other => {}
        }
    }
    Ok((completion, (!reasoning.is_empty()).then(|| reasoning.into())))
}
