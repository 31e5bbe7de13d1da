//! Where a run of a flow stands.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Gate;
use crate::{
    Button, Cause, Name, Seq, Text, Time, VersionId,
    project::{FlowId, NodeId},
    values::is_default,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::conversation) struct Execution {
    pub version: VersionId,
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Origin,
    pub frame: Frame,
    /// The flows that wait at a `run` node, outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<Frame>,
    pub wait: Wait,
    /// The transcript's last message when the node was entered. Only what comes after it can answer the node.
    pub after: Seq,
    /// `node.turns`.
    #[serde(skip_serializing_if = "is_default")]
    pub turns: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Box<Value>>,
    /// What an agent node had last said when routing interrupted it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Text>,
}

/// Who has the conversation when the execution ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::conversation) enum Origin {
    /// The flow keeps it.
    #[default]
    Owned,
    /// An event or routing lent it, and it goes back to this agent, or else to `start`.
    Lent(Option<Name>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::conversation) struct Frame {
    pub flow: Name,
    pub node: Name,
    /// Saves looking the names up again. The execution's version never changes, so it stays right.
    #[serde(skip)]
    pub ids: Option<(FlowId, NodeId)>,
    /// The `ask` nodes that have been answered, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answered: Vec<Name>,
    /// How many of those a tool has acted on since, so that they cannot be corrected.
    #[serde(skip_serializing_if = "is_default")]
    pub sealed: usize,
    /// The variables whose next question is skipped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ahead: Vec<Name>,
}

/// What the current node waits for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::conversation) enum Wait {
    /// Nothing: it has yet to run.
    #[default]
    Entering,
    /// The session's work.
    Work,
    /// An `ask`'s answer.
    Answer {
        #[serde(default, skip_serializing_if = "is_default")]
        failed: u32,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        buttons: Vec<Button>,
    },
    /// An agent node's next message.
    Message,
    /// A `wait` node's timer or event.
    Pause,
    /// A `handover`'s release.
    Release,
    Confirmation(Box<HeldEdge>),
}

/// A transition that waits for its confirmation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct HeldEdge {
    pub gate: Gate,
    pub by: Cause,
    /// The way's label, and its target.
    pub approved: (Name, Name),
    pub declined: Option<(Name, Name)>,
}

impl Execution {
    /// The flow that it began in.
    pub fn flow(&self) -> &Name {
        &self.callers.first().unwrap_or(&self.frame).flow
    }

    /// Outermost first.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.callers.iter().chain([&self.frame])
    }

    pub fn frames_mut(&mut self) -> impl Iterator<Item = &mut Frame> {
        self.callers.iter_mut().chain([&mut self.frame])
    }
}

impl Frame {
    /// `flow.node`.
    pub fn address(&self) -> Name {
        smol_str::format_smolstr!("{}.{}", self.flow, self.node)
    }

    pub fn note_answer(&mut self, node: &Name) {
        let Some(index) = self.answered.iter().position(|answered| answered == node) else {
            return self.answered.push(node.clone());
        };
        self.sealed -= usize::from(index < self.sealed);
        self.answered[index..].rotate_left(1);
    }

    pub fn note_ahead(&mut self, variable: &Name) {
        if !self.ahead.contains(variable) {
            self.ahead.push(variable.clone());
        }
    }
}
