//! Flows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Map, Node, Trigger, Way,
    section::{optional, section},
};
use crate::Name;

section! {
    /// A fixed procedure: nodes, and the ways between them.
    pub struct Flow {
        required {
            /// The node that runs first.
            start: Name,
        }
        optional {
            /// Its nodes, by name.
            nodes: Map<Node>,
            /// `tool` makes it a tool flow.
            kind: Option<FlowKind>,
            /// Which messages are routed to it, or the event that starts it.
            trigger: Option<Trigger>,
            /// What customers write when they need it.
            examples: Vec<String>,
            /// While this expression is false, the flow is not offered, routed to or run.
            #[serde(rename = "if")]
            condition: Option<String>,
            /// What happens when the customer writes something that belongs elsewhere.
            interruption: Option<Interruption>,
            /// Lets a model make sense of answers that do not fit their question. It overrides the project's.
            repair: Option<bool>,
            /// Where a node that fails goes, unless it has an `on_error` of its own.
            on_error: Option<Way>,
            /// Where to go when the customer cancels at a question.
            on_cancel: Option<Way>,
            /// Where to go when the customer asks for a person at a question.
            on_human: Option<Way>,
            /// The codes of warnings to silence in the whole flow.
            allow: Vec<Name>,
        }
    }
}

impl Flow {
    /// Whether it runs for an agent and gives it a result.
    pub fn is_tool_flow(&self) -> bool {
        self.kind == Some(FlowKind::Tool)
    }
}

/// The kinds of flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FlowKind {
    /// It owns the conversation while it runs. This is the default.
    Conversational,
    /// It runs for an agent, waits for nobody, and gives the agent a result.
    Tool,
}

/// What routing may do to a running flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Interruption {
    /// The flow is left for good. This is the default.
    Stop,
    /// Nothing is routed away from the flow.
    Never,
    /// The flow comes back afterwards, and repeats its question.
    Resume,
}

optional!(FlowKind, Interruption);
