//! What outside tools answer in a scenario.

use std::sync::Arc;

use async_trait::async_trait;
use indexmap::{IndexMap, IndexSet};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_actors::Tool;
use turnwise_engine::{
    Name, Project,
    model::Offer,
    project::{McpServer, ToolKind},
    tool::{FailureKind, ToolError, ToolRequest},
};

use super::{OneOrList, Scenario, format::is_default};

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
    /// Every tool that the scenario stands in for, in any step.
    names: IndexSet<Name>,
    of_scenario: StandIns,
    of_step: StandIns,
    missing: Vec<Name>,
}

impl StandInTools {
    pub fn new(scenario: &Scenario) -> StandInTools {
        let of_steps = scenario.steps.iter().flat_map(|step| step.tools.keys());
        StandInTools(Arc::new(Mutex::new(Answers {
            names: scenario.tools.keys().chain(of_steps).cloned().collect(),
            of_scenario: scenario.tools.clone(),
            ..Answers::default()
        })))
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
    /// The first server with no `only` has the stand-ins that the project does not name.
    async fn list(
        &self,
        project: &Project,
        server: &McpServer,
    ) -> Result<Option<Vec<Offer>>, String> {
        let open = project.mcp_servers().iter().find(|server| server.only.is_empty());
        let is_unnamed = |name: &&Name| match project.tools().find(|tool| tool.name == **name) {
            Some(tool) => matches!(&tool.kind, ToolKind::Mcp(own) if own.name == server.name),
            None => true,
        };
        let offer = |name: &Name| Offer {
            name: name.clone(),
            description: "".into(),
            schema: None,
            examples: Vec::new(),
        };
        let open = open.filter(|open| open.name == server.name);
        Ok(open.map(|_| self.0.lock().names.iter().filter(is_unnamed).map(offer).collect()))
    }

    async fn call(&self, request: &ToolRequest) -> Result<Value, ToolError> {
        let name = &request.tool().name;
        let Answers { of_scenario, of_step, missing, .. } = &mut *self.0.lock();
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
