//! A prompt as the body of a chat completion request.

use serde::Serialize;
use serde_json::Value;
use turnwise_engine::model::{PastCall, PromptMessage};

use super::FIRST_CALL;
use crate::models::openai::wire::{self, BoundSchema, Declaration, Question};

#[derive(Serialize)]
pub struct Request<'a> {
    model: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_choice: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<Format<'a>>,
    messages: Vec<Message<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_completion_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stream: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stream_options: Option<StreamOptions>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct Tool<'a> {
    function: Declaration<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "json_schema")]
struct Format<'a> {
    json_schema: BoundSchema<'a>,
}

#[derive(Serialize)]
struct StreamOptions {
    include_usage: bool,
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum Message<'a> {
    System {
        content: &'a str,
    },
    User {
        content: &'a str,
    },
    Assistant {
        content: Option<&'a str>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<ToolCall<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reasoning_content: Option<&'a Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reasoning_details: Option<&'a Value>,
    },
    Tool {
        tool_call_id: &'a str,
        content: &'a str,
    },
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct ToolCall<'a> {
    id: &'a str,
    function: Invocation<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extra_content: Option<&'a Value>,
}

#[derive(Serialize)]
struct Invocation<'a> {
    name: &'a str,
    #[serde(serialize_with = "wire::as_text")]
    arguments: &'a Value,
}

impl<'a> From<Question<'a>> for Request<'a> {
    fn from(question: Question<'a>) -> Request<'a> {
        let Question { prompt, settings, model, stream, .. } = question;
        let system = Message::System { content: &prompt.system };
        let others = prompt.messages.iter().map(|each| message(each, question));
        Request {
            model,
            tools: prompt
                .functions
                .iter()
                .map(|function| Tool { function: function.into() })
                .collect(),
            tool_choice: (!prompt.functions.is_empty()).then_some("auto"),
            response_format: prompt
                .schema
                .as_ref()
                .map(|schema| Format { json_schema: schema.into() }),
            messages: [system].into_iter().chain(others).collect(),
            temperature: settings.temperature,
            max_tokens: settings.max_tokens,
            max_completion_tokens: settings.max_completion_tokens,
            reasoning_effort: settings.reasoning_effort.as_deref(),
            stream: stream.then_some(true),
            stream_options: stream.then_some(StreamOptions { include_usage: true }),
        }
    }
}

fn message<'a>(message: &'a PromptMessage<'a>, question: Question<'a>) -> Message<'a> {
    match message {
        PromptMessage::User(content) => Message::User { content },
        PromptMessage::Tool { id, text } => Message::Tool { tool_call_id: id, content: text },
        PromptMessage::Assistant { text, calls, opaque } => {
            let echoed = |key: &str| question.own(*opaque)?.get(key);
            let tool_call = |(place, call): (usize, &'a PastCall<'a>)| ToolCall {
                id: &call.id,
                function: Invocation { name: &call.name, arguments: call.args },
                extra_content: echoed(FIRST_CALL).filter(|_| place == 0),
            };
            Message::Assistant {
                content: (!text.is_empty()).then_some(text),
                tool_calls: calls.iter().enumerate().map(tool_call).collect(),
                reasoning_content: echoed("reasoning_content"),
                reasoning_details: echoed("reasoning_details"),
            }
        }
    }
}
