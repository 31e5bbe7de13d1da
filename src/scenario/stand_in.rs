//! What outside tools answer in a scenario.

use std::sync::Arc;

use async_trait::async_trait;
use indexmap::IndexMap;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_actors::Tool;
use turnwise_engine::{
    Name,
    tool::{FailureKind, ToolError, ToolRequest},
};

use super::{OneOrList, format::is_default};

/// Each tool's answer, or its answers to one call after another. The last one repeats.
pub type StandIns = IndexMap<Name, OneOrList<StandIn>>;

/// How one call of an `http`, `native` or `mcp` tool ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StandIn {
    /// It succeeds with this result.
    Result(Value),
    /// It fails.
    Error(StandInError),
}

/// How a call fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum StandInError {
    /// `timeout`, `unknown`, or the message of a refusal.
    Short(String),
    /// All that `output` holds after `on_error`.
    Full(StandInFailure),
}

/// A failure in full.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StandInFailure {
    /// `refused`, unless it is `timeout`, `unknown` or `error`.
    #[schemars(with = "Option<String>")]
    pub kind: Option<FailureKind>,
    /// What happened.
    pub message: String,
    /// The HTTP status.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// What the backend answered.
    #[serde(skip_serializing_if = "is_default")]
    pub body: Option<Box<Value>>,
}

impl From<StandIn> for Result<Value, ToolError> {
    fn from(stand_in: StandIn) -> Self {
        match stand_in {
            StandIn::Result(result) => Ok(result),
            StandIn::Error(StandInError::Short(message)) => {
                let kind = match message.as_str() {
                    "timeout" => FailureKind::Timeout,
                    "unknown" => FailureKind::Unknown,
                    _ => FailureKind::Refused,
                };
                Err(ToolError::new(kind, message))
            }
            StandIn::Error(StandInError::Full(StandInFailure { kind, message, status, body })) => {
                Err(ToolError { kind: kind.unwrap_or(FailureKind::Refused), message, status, body })
            }
        }
    }
}

impl From<Result<Value, ToolError>> for StandIn {
    fn from(result: Result<Value, ToolError>) -> StandIn {
        match result {
            Ok(result) => StandIn::Result(result),
            Err(ToolError { kind, message, status, body }) => {
                let failure = StandInFailure { kind: Some(kind), message, status, body };
                StandIn::Error(StandInError::Full(failure))
            }
        }
    }
}

/// Takes the place of every outside tool. Clones share their answers.
#[derive(Clone, Default)]
pub(super) struct StandInTools(Arc<Mutex<Answers>>);

#[derive(Default)]
struct Answers {
    of_scenario: StandIns,
    of_step: StandIns,
    missing: Vec<Name>,
}

impl StandInTools {
    pub fn new(of_scenario: StandIns) -> StandInTools {
        StandInTools(Arc::new(Mutex::new(Answers { of_scenario, ..Answers::default() })))
    }

    pub fn begin_step(&self, of_step: StandIns) {
        self.0.lock().of_step = of_step;
    }

    /// The tools that were called with no stand-in since the last time.
    pub fn take_missing(&self) -> Vec<Name> {
        std::mem::take(&mut self.0.lock().missing)
    }
}

#[async_trait]
impl Tool for StandInTools {
    async fn call(&self, request: &ToolRequest) -> Result<Value, ToolError> {
        let name = &request.tool().name;
        let Answers { of_scenario, of_step, missing } = &mut *self.0.lock();
        let answer = match of_step.get_mut(name).or(of_scenario.get_mut(name)) {
            Some(OneOrList::List(answers)) if answers.len() > 1 => Some(answers.remove(0)),
            Some(answers) => answers.as_slice().first().cloned(),
            None => None,
        };
        answer.map(Into::into).unwrap_or_else(|| {
            missing.push(name.clone());
            Err(ToolError::refused("the scenario has no stand-in for this tool"))
        })
    }
}
