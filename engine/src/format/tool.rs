//! Tools.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Confirmation, Map, Mcp, Message, Period,
    section::{from_text, optional, section},
};
use crate::{Name, project::Sharing};

section! {
    /// Something that an agent or a `call` node can run. It has one kind key.
    pub struct Tool {
        optional {
            /// What it does and when to use it, for the model.
            description: Option<String>,
            /// A JSON Schema for each argument. Each is required unless it has a `default`.
            parameters: Map<Value>,
            /// What customers write when it is needed.
            examples: Vec<String>,
            /// While this expression is false, the tool is not offered or run.
            #[serde(rename = "if")]
            condition: Option<String>,
            /// Whether it is safe to repeat after a crash or a timeout. Only an HTTP GET or HEAD is by default.
            idempotent: Option<bool>,
            /// How long one attempt may take. The default is `30s`.
            timeout: Option<Period>,
            /// Holds each call until it is approved.
            require_confirmation: Option<Confirmation>,
            /// Calls a backend.
            http: Option<Http>,
            /// Calls a Rust function that the embedder registers under the tool's name.
            native: bool,
            /// The tools of an MCP server, each under its own name.
            mcp: Option<Mcp>,
            /// Moves the conversation to a flow.
            route_to_flow: Option<RouteToFlow>,
            /// Runs a tool flow, and returns its result.
            run_flow: Option<RunFlow>,
            /// Ends or transfers a voice call.
            call_control: Option<CallControl>,
            /// The codes of warnings to silence at this tool.
            allow: Vec<Name>,
        }
    }
}

impl Tool {
    /// The kind keys that it has.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("http", self.http.is_some()),
            ("native", self.native),
            ("mcp", self.mcp.is_some()),
            ("route_to_flow", self.route_to_flow.is_some()),
            ("run_flow", self.run_flow.is_some()),
            ("call_control", self.call_control.is_some()),
        ];
        keys.into_iter().filter_map(|(key, present)| present.then_some(key))
    }
}

section! {
    /// An HTTP request. Values are escaped for where they land.
    pub struct Http {
        required {
            /// A template. Only `env` and constants may supply the host.
            url: String,
        }
        optional {
            /// The default is GET, or POST when there is a body.
            method: Option<Name>,
            /// A template for each header.
            headers: Map<String>,
            /// Sent as JSON, unless a `content-type` header says otherwise. Its texts are templates.
            body: Option<Value>,
        }
    }
}

section! {
    /// A move of the conversation from an agent to a flow.
    pub struct RouteToFlow {
        required {
            /// A conversational flow.
            flow: Name,
        }
        optional {
            /// What the customer is told first.
            handoff_message: Option<Message>,
            /// The flow's first input. Without one, the flow waits for the customer's next message.
            start_message: Option<String>,
            /// How much history goes along. The default is `full`.
            history: Option<Sharing>,
        }
    }
}

/// The tool flow that a tool runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum RunFlow {
    /// Its name. It gets no history.
    Flow(Name),
    /// Its name, and the history that it gets.
    With(RunFlowWith),
}

from_text!(RunFlow => RunFlow::Flow);

section! {
    /// A tool flow, and the history that it gets.
    pub struct RunFlowWith {
        required {
            /// A tool flow.
            flow: Name,
        }
        optional {
            /// How much history goes along. The default is `none`.
            history: Option<Sharing>,
        }
    }
}

impl From<RunFlowWith> for RunFlow {
    fn from(run: RunFlowWith) -> RunFlow {
        RunFlow::With(run)
    }
}

impl RunFlow {
    /// The flow's name.
    pub fn flow(&self) -> &Name {
        match self {
            RunFlow::Flow(flow) | RunFlow::With(RunFlowWith { flow, .. }) => flow,
        }
    }

    /// The history that the flow gets.
    pub fn history(&self) -> Sharing {
        match self {
            RunFlow::With(RunFlowWith { history: Some(history), .. }) => *history,
            _ => Sharing::None,
        }
    }
}

/// What to do with a voice call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CallControl {
    /// Ends it.
    HangUp,
    /// Puts it through to this number. A template.
    Transfer(String),
}

optional!(CallControl);
