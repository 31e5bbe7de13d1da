//! A call of a tool that runs outside the engine.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Object, Project, Text,
    project::{Tool, ToolId},
    template::Scope,
};

/// Everything that is needed to run one tool once. It holds real values, sensitive ones included.
#[derive(Clone)]
pub struct ToolRequest {
    /// The project version that the tool belongs to.
    pub project: Arc<Project>,
    /// The tool within it.
    pub id: ToolId,
    /// The conversation's id.
    pub conversation: Text,
    /// The arguments: an object that fits the tool's parameters.
    pub args: Value,
    /// The same for every attempt at this call, and for no other call.
    pub idempotency_key: Text,
    /// The variables, `input`, `output`, `customer`, `node`, and `now` in milliseconds.
    pub context: Object,
}

impl ToolRequest {
    /// The tool to run.
    pub fn tool(&self) -> &Tool {
        &self.project[self.id]
    }
}

/// All that a tool's templates may read but `env`, which the provider adds.
impl Scope for ToolRequest {
    fn lookup(&self, name: &str) -> Option<minijinja::Value> {
        match name {
            "args" => Some(crate::template::from_json(&self.args)),
            "idempotency_key" => Some(self.idempotency_key.as_str().into()),
            _ => self.context.get(name).map(crate::template::from_json),
        }
    }
}

impl std::fmt::Debug for ToolRequest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ToolRequest").field("tool", &self.tool().name).finish_non_exhaustive()
    }
}

/// Why a tool or a node failed. After `on_error` it is `output`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct ToolError {
    /// What is known of the outcome.
    pub kind: FailureKind,
    /// What happened. Models read it, so it holds no secret.
    pub message: String,
    /// The HTTP status, if a backend answered.
    pub status: Option<u16>,
    /// What the backend answered.
    pub body: Option<Box<Value>>,
}

/// What is known of a failed call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// It was turned down or never started.
    Refused,
    /// No answer came in time. For a tool that is not idempotent, the engine turns this into `Unknown`.
    Timeout,
    /// It may or may not have taken effect.
    Unknown,
    /// A template, a value or a model failed.
    Error,
}

impl ToolError {
    /// A failure with no status and no body.
    pub fn new(kind: FailureKind, message: impl Into<String>) -> ToolError {
        ToolError { kind, message: message.into(), status: None, body: None }
    }

    /// The call was turned down, and took no effect.
    pub fn refused(message: impl Into<String>) -> ToolError {
        ToolError::new(FailureKind::Refused, message)
    }
}
