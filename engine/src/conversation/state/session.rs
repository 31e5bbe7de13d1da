//! What ends with a session.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Batch, CallState, Choices, Current, Execution, Page, Wait, Work};
use crate::{Button, GateView, Handover, Name, Seq, Text, Time, VersionId, values::is_default};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::conversation) struct Session {
    /// `None` until the session opens.
    pub expires: Option<Time>,
    /// The version whose variables have been given their defaults.
    pub version: VersionId,
    /// The agent or flow that has the conversation when no execution or human does. `None` is `start`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub hops: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub tool_flow_calls: u32,
    /// The first history entry that was shared with the owner.
    #[serde(skip_serializing_if = "is_default")]
    pub shared_from: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Current>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub execution: Option<Execution>,
    /// Executions that routing interrupted, and that come back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suspended: Vec<Execution>,
    /// `toolArgs` and `handoffContext`, for a flow that has been handed the conversation and has not yet started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff: Option<Box<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work: Option<Work>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handover: Option<Box<Handover>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub menu: Option<Box<Menu>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choices: Option<Box<Choices>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<Box<Page>>,
    /// Something sensitive has been in this session, so that its end must be stored on time.
    #[serde(skip_serializing_if = "is_default")]
    pub holds_secrets: bool,
    /// Sensitive values that stay masked after their variable changes, since copies of them may remain.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
}

/// The buttons that were last shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct Menu {
    pub buttons: Vec<Button>,
    /// Nothing has been said under them.
    pub is_last: bool,
}

/// A confirmation that waits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct Gate {
    pub view: GateView,
    /// The transcript's last message before it was first shown.
    pub after: Seq,
    pub opened: Time,
    /// It was asked again on its own, so a typed yes means this one, though others wait.
    pub singled_out: bool,
}

impl Session {
    pub fn is_working(&self) -> bool {
        self.work.as_ref().is_some_and(Work::is_running)
    }

    pub fn batch(&self) -> Option<&Batch> {
        match &self.work {
            Some(Work::Calling(batch)) => Some(batch),
            _ => None,
        }
    }

    pub fn batch_mut(&mut self) -> Option<&mut Batch> {
        match &mut self.work {
            Some(Work::Calling(batch)) => Some(batch),
            _ => None,
        }
    }

    pub fn wait(&self) -> Option<&Wait> {
        self.execution.as_ref().map(|execution| &execution.wait)
    }

    pub fn gates(&self) -> impl Iterator<Item = &Gate> {
        let on_edge = match self.wait() {
            Some(Wait::Confirmation(held)) => Some(&held.gate),
            _ => None,
        };
        let calls = self.batch().map_or(&[][..], |batch| &batch.calls);
        on_edge.into_iter().chain(calls.iter().filter_map(|call| match &call.state {
            CallState::Gated(gate) => Some(&**gate),
            _ => None,
        }))
    }

    pub fn gates_mut(&mut self) -> impl Iterator<Item = &mut Gate> {
        let on_edge = match self.execution.as_mut().map(|execution| &mut execution.wait) {
            Some(Wait::Confirmation(held)) => Some(&mut held.gate),
            _ => None,
        };
        let calls = match &mut self.work {
            Some(Work::Calling(batch)) => &mut batch.calls[..],
            _ => &mut [],
        };
        on_edge.into_iter().chain(calls.iter_mut().filter_map(|call| match &mut call.state {
            CallState::Gated(gate) => Some(&mut **gate),
            _ => None,
        }))
    }

    /// The earliest timer.
    pub fn deadline(&self) -> Option<Time> {
        let node = self.execution.as_ref().and_then(|execution| execution.deadline);
        self.gates().map(|gate| gate.view.deadline).chain(node).min()
    }

    pub fn versions(&self) -> impl Iterator<Item = VersionId> {
        let executions =
            self.execution.iter().chain(&self.suspended).map(|execution| execution.version);
        executions.chain(self.batch().map(|batch| batch.version))
    }
}
