//! Flows, their nodes and the ways between them.

use std::sync::Arc;

use super::{
    AgentId, Brain, Entrance, FlowId, MessageTemplate, Named, Schema, Sharing, ToolId, VariableId,
};
use crate::{
    Approver, Name,
    answer::Question,
    model::Offer,
    template::{Condition, Deadline, Template, ValueTemplate},
};

pub(crate) struct Flow {
    pub entrance: Entrance,
    pub is_tool_flow: bool,
    pub start: NodeId,
    pub nodes: Named<Node>,
    pub interruption: Interruption,
    /// Its own setting, or else the project's.
    pub repair: bool,
    pub on_error: Option<Edge>,
    pub on_cancel: Option<Edge>,
    pub on_human: Option<Edge>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interruption {
    Stop,
    Never,
    Resume,
}

/// A node's place in its flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId(pub usize);

impl std::ops::Index<NodeId> for Flow {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

pub(crate) struct Node {
    pub name: Name,
    pub kind: NodeKind,
    /// The node's own. Without one, the flow's serves.
    pub on_error: Option<Edge>,
}

pub(crate) enum NodeKind {
    Say { message: MessageTemplate, next: Edge },
    Ask(Box<AskNode>),
    Set { writes: Vec<(VariableId, ValueTemplate)>, next: Edge },
    Branch { arms: Vec<(Condition, Edge)>, otherwise: Edge },
    Call(CallNode),
    Agent(AgentNode),
    Run { flow: FlowId, next: Edge },
    Wait(WaitNode),
    Handover(HandoverNode),
    Transfer { to: AgentId, history: Sharing },
    Result(ValueTemplate),
    End(EndNode),
}

pub(crate) struct AskNode {
    /// The text, with the ask's buttons.
    pub question: MessageTemplate,
    pub into: VariableId,
    /// What its text says about the answer.
    pub meaning: Question,
    pub retry: Option<MessageTemplate>,
    pub attempts: u32,
    pub timeout: Option<Deadline>,
    pub understand: bool,
    /// Selector exits only.
    pub exits: Vec<Exit>,
    pub next: Edge,
    pub on_give_up: Option<Edge>,
    pub on_timeout: Option<Edge>,
}

pub(crate) struct CallNode {
    pub tool: ToolId,
    /// Renders to an object.
    pub args: ValueTemplate,
    pub into: Option<VariableId>,
    pub next: Edge,
}

pub(crate) struct AgentNode {
    pub brain: Brain,
    pub needs_reply: bool,
    pub exits: Vec<Exit>,
}

/// With only a `duration`, its end takes `next`. With both, the event takes `next` and the duration `on_timeout`.
pub(crate) struct WaitNode {
    pub duration: Option<Deadline>,
    pub event: Option<Name>,
    pub next: Edge,
    pub on_timeout: Option<Edge>,
}

pub(crate) struct HandoverNode {
    pub queue: Option<Template>,
    pub note: Option<Template>,
    pub timeout: Option<Deadline>,
    pub next: Edge,
    pub on_timeout: Option<Edge>,
}

pub(crate) struct EndNode {
    pub outcome: Option<Name>,
    pub say: Option<MessageTemplate>,
    pub result: Option<ValueTemplate>,
    pub schema: Option<Schema>,
}

pub(crate) struct Exit {
    pub kind: ExitKind,
    /// How a model is shown it. Its name is the edge's label.
    pub offer: Arc<Offer>,
    pub schema: Option<Schema>,
    pub edge: Edge,
}

pub(crate) enum ExitKind {
    Outcome,
    Tool(ToolId),
    Response,
    Selectors(Vec<Selector>),
}

pub(crate) enum Selector {
    Text(regex::Regex),
    Button(Name),
    Event(Name),
    If(Condition),
    /// The selector's source, which is its key in the project's `css`.
    Css(Name),
}

/// A way out of a node.
pub struct Edge {
    /// Its name within the node: `next`, `else`, `if_1`, `on_error`, `on_timeout`, `on_give_up`, `on_cancel`,
    /// `on_human`, `response`, an outcome's or a tool's name, or `to_<target>_via_selector`. The way of a declined
    /// confirmation is its edge's label and `.on_decline`.
    pub label: Name,
    pub(crate) to: NodeId,
    pub(crate) confirmation: Option<Box<Confirmation>>,
}

pub(crate) struct Confirmation {
    pub by: Approver,
    pub text: Option<MessageTemplate>,
    pub timeout: Option<Deadline>,
    /// Never on a tool, and never with a confirmation of its own.
    pub on_decline: Option<Edge>,
}
