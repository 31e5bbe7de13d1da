//! What the two APIs have in common.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use turnwise_engine::{
    format::Model as ModelSettings,
    model::{Completion, Function, Opaque, Prompt, Shape, Usage},
};

use super::fault::Fault;

/// All that goes into a request's body.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub prompt: &'a Prompt<'a>,
    pub settings: &'a ModelSettings,
    pub model: &'a str,
    pub origin: &'a str,
    pub stream: bool,
}

impl Question<'_> {
    /// The opaque fields of a past answer, if this very server and model gave it.
    pub fn own<'o>(&self, opaque: Option<&'o Opaque>) -> Option<&'o Value> {
        opaque.filter(|opaque| opaque.origin == self.origin).map(|opaque| &opaque.fields)
    }
}

/// Gathers an answer from the events of a stream, or from one whole body.
pub(super) trait Reader: Default + Send {
    fn take(&mut self, json: &str) -> Result<(), Fault>;

    /// The text so far.
    fn text(&self) -> &str;

    /// The answer and its opaque fields. `None` when it has not ended: a stream that breaks off looks like any other.
    fn finish(self) -> Option<(Completion, Option<Value>)>;
}

/// Parses a body or an event. One that does not fit may be an error in some server's own form.
pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Fault> {
    if json.starts_with('[') {
        return Err(Fault::reported(None, &serde_json::from_str(json).unwrap_or_default(), None));
    }
    serde_json::from_str(json).map_err(|_| Fault::malformed())
}

#[derive(Serialize)]
pub(super) struct Declaration<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
    parameters: &'a Shape,
    strict: bool,
}

impl<'a> From<&'a Function<'a>> for Declaration<'a> {
    fn from(Function { name, description, parameters, .. }: &'a Function<'a>) -> Declaration<'a> {
        Declaration { name, description, parameters, strict: true }
    }
}

#[derive(Serialize)]
pub(super) struct BoundSchema<'a> {
    name: &'static str,
    strict: bool,
    schema: &'a Shape,
}

impl<'a> From<&'a Shape> for BoundSchema<'a> {
    fn from(schema: &'a Shape) -> BoundSchema<'a> {
        BoundSchema { name: "turn", strict: true, schema }
    }
}

/// Arguments travel as JSON in a string.
pub(super) fn as_text<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

/// Some servers send the arguments as the object itself.
pub(super) fn arguments_text(arguments: Value) -> String {
    match arguments {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Token counts, under either API's names.
#[derive(Deserialize)]
pub(super) struct Tokens {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl From<Tokens> for Usage {
    fn from(tokens: Tokens) -> Usage {
        Usage {
            input_tokens: tokens.prompt_tokens.or(tokens.input_tokens).unwrap_or(0),
            output_tokens: tokens.completion_tokens.or(tokens.output_tokens).unwrap_or(0),
        }
    }
}
