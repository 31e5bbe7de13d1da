//! Agents, and what they share with agent nodes and flows.

use super::{ToolId, VariableId};
use crate::{
    Name, Text,
    template::{Condition, Template},
};

pub(crate) struct Agent {
    pub entrance: Entrance,
    pub brain: Brain,
}

/// How a conversation comes to an agent or a flow.
pub(crate) struct Entrance {
    pub name: Name,
    /// The trigger's text.
    pub trigger: Option<Text>,
    /// The trigger's event. Only flows have one.
    pub event: Option<Name>,
    pub examples: Vec<Text>,
    pub condition: Option<Condition>,
}

/// What an agent and an agent node have in common.
pub(crate) struct Brain {
    /// The agent's name, or `flow.node`.
    pub name: Name,
    pub goal: Option<Template>,
    pub instructions: Option<Template>,
    pub tools: Vec<ToolId>,
    pub fills: Vec<VariableId>,
    pub model: Option<Name>,
    /// Its own, or else the project's limit.
    pub max_steps: u32,
    pub sees_page: bool,
}
