//! A prompt as the body of a Responses request.

use serde::Serialize;
use serde_json::Value;
use turnwise_engine::model::PromptMessage;

use crate::models::openai::wire::{self, BoundSchema, Declaration, Question};

#[derive(Serialize)]
pub struct Request<'a> {
    model: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<TextOptions<'a>>,
    instructions: &'a str,
    input: Vec<Item<'a>>,
    /// OpenAI keeps every response unless it is told not to.
    store: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_output_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<Reasoning<'a>>,
    /// Models that do not reason refuse this.
    #[serde(skip_serializing_if = "Option::is_none")]
    include: Option<[&'static str; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stream: Option<bool>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Tool<'a> {
    Function(Declaration<'a>),
}

#[derive(Serialize)]
struct TextOptions<'a> {
    format: Format<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Format<'a> {
    JsonSchema(BoundSchema<'a>),
}

#[derive(Serialize)]
struct Reasoning<'a> {
    effort: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item<'a> {
    Message {
        role: &'static str,
        content: &'a str,
    },
    FunctionCall {
        call_id: &'a str,
        name: &'a str,
        #[serde(serialize_with = "wire::as_text")]
        arguments: &'a Value,
    },
    FunctionCallOutput {
        call_id: &'a str,
        output: &'a str,
    },
    #[serde(untagged)]
    Echoed(&'a Value),
}

impl<'a> From<Question<'a>> for Request<'a> {
    fn from(question: Question<'a>) -> Request<'a> {
        let Question { prompt, settings, model, stream, .. } = question;
        let effort = settings.reasoning_effort.as_deref();
        Request {
            model,
            tools: prompt
                .functions
                .iter()
                .map(|function| Tool::Function(function.into()))
                .collect(),
            text: prompt
                .schema
                .as_ref()
                .map(|schema| TextOptions { format: Format::JsonSchema(schema.into()) }),
            instructions: &prompt.system,
            input: items(question),
            store: false,
            temperature: settings.temperature,
            max_output_tokens: settings.max_completion_tokens.or(settings.max_tokens),
            reasoning: effort.map(|effort| Reasoning { effort }),
            include: effort.map(|_| ["reasoning.encrypted_content"]),
            stream: stream.then_some(true),
        }
    }
}

fn items(question: Question<'_>) -> Vec<Item<'_>> {
    let mut items = Vec::with_capacity(question.prompt.messages.len());
    for message in &question.prompt.messages {
        match message {
            PromptMessage::User(content) => items.push(Item::Message { role: "user", content }),
            PromptMessage::Tool { id, text } => {
                items.push(Item::FunctionCallOutput { call_id: id, output: text })
            }
            PromptMessage::Assistant { text, calls, opaque } => {
                items.extend(
                    (!text.is_empty())
                        .then_some(Item::Message { role: "assistant", content: text }),
                );
                let reasoning = question.own(*opaque).and_then(Value::as_array);
                items.extend(reasoning.into_iter().flatten().map(Item::Echoed));
                items.extend(calls.iter().map(|call| Item::FunctionCall {
                    call_id: &call.id,
                    name: &call.name,
                    arguments: call.args,
                }));
            }
        }
    }
    items
}
