//! What a model decided. The engine trusts none of it, and validates all of it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Name, Object, Text};

/// A model's answer, whichever way it was asked to decide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    /// Text for the customer. It may be blank.
    pub say: String,
    /// The exits that it chose, with their data as arguments.
    pub exits: Vec<Call>,
    /// The tools that it called. A call that bears an offered exit's name counts as that exit.
    pub calls: Vec<Call>,
    /// The variables that it wants written.
    pub set: Object,
    /// Where it routes the message. Several names say that they fit equally.
    pub routes: Vec<Name>,
    /// What the provider wants echoed with the calls.
    pub opaque: Option<Opaque>,
    /// What the answer cost.
    pub usage: Usage,
}

/// A tool call or a choice of exit.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The provider's id for it. The engine mints one in place of an empty or repeated id.
    pub id: Text,
    /// The name of the tool or the exit.
    pub name: Name,
    /// The arguments, or why they could not be read.
    pub args: Result<Value, String>,
}

impl Call {
    /// A call with no id of its own.
    pub fn new(name: impl Into<Name>, args: Value) -> Call {
        Call { id: Text::default(), name: name.into(), args: Ok(args) }
    }
}

/// Fields that only their sender understands, such as a signature of its reasoning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opaque {
    /// Identifies the server and model that sent them. They go back to no other.
    pub origin: Text,
    /// The fields.
    pub fields: Value,
}

/// Tokens that a call used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// Tokens read.
    pub input_tokens: u64,
    /// Tokens written.
    pub output_tokens: u64,
}

/// Why a model gave no usable answer, after any retries and fallbacks. The text holds nothing that a customer wrote.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// There is no model to ask. The text says what to set.
    #[error("{0}")]
    NotConfigured(String),
    /// No answer came in time.
    #[error("the model did not answer in time")]
    Timeout,
    /// Anything else.
    #[error("{0}")]
    Failed(String),
}
