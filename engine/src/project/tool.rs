//! Tools.

use std::{sync::Arc, time::Duration};

use super::{Confirmation, FlowId, HttpTool, McpServer, MessageTemplate, Schema};
use crate::{
    Name, Object,
    model::Offer,
    template::{Condition, Template},
};

/// Something that an agent or a `call` node can run.
pub struct Tool {
    /// Its name.
    pub name: Name,
    /// What it does.
    pub kind: ToolKind,
    /// Whether it is safe to repeat.
    pub idempotent: bool,
    /// How long one attempt may take.
    pub timeout: Duration,
    /// How a model is shown it.
    pub offer: Arc<Offer>,
    pub(crate) parameters: Schema,
    /// The parameters that have a `default`.
    pub(crate) defaults: Object,
    pub(crate) condition: Option<Condition>,
    pub(crate) confirmation: Option<Confirmation>,
}

/// The kinds of tool.
pub enum ToolKind {
    /// Calls a backend.
    Http(HttpTool),
    /// A Rust function that the embedder registers.
    Native,
    /// A tool of this MCP server.
    Mcp(Arc<McpServer>),
    /// Moves the conversation to a flow.
    RouteToFlow(RouteToFlow),
    /// Runs a tool flow.
    RunFlow(RunFlow),
    /// Ends or transfers a voice call.
    CallControl(CallControlTool),
}

/// A `route_to_flow` tool.
pub struct RouteToFlow {
    pub(crate) flow: FlowId,
    pub(crate) handoff_message: Option<MessageTemplate>,
    pub(crate) start_message: Option<Template>,
    pub(crate) history: Sharing,
}

/// A `run_flow` tool.
pub struct RunFlow {
    pub(crate) flow: FlowId,
    pub(crate) history: Sharing,
}

/// A `call_control` tool.
pub enum CallControlTool {
    /// Ends the call.
    HangUp,
    /// Puts the call through to this number.
    Transfer(Template),
}

/// How much history goes along with a conversation.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Sharing {
    /// Nothing.
    None,
    /// All that fits the limits.
    Full,
    /// The newest messages.
    Last(usize),
    /// A summary that a model writes.
    Summary,
}
