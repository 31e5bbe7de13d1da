//! What a snapshot holds.
//!
//! Snapshots outlive releases. They hold names, never indices. Add fields with a default, and rename nothing.

mod execution;
mod history;
mod input;
mod session;
mod variables;
mod work;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(super) use self::{
    execution::{Execution, Frame, HeldEdge, Origin, Wait},
    history::{History, Window},
    input::{Arrived, Choices, Current, Page, Stimulus},
    session::{Gate, Menu, Session},
    variables::{Stored, Variables},
    work::{Batch, CallState, ChosenExit, OpenCall, SavedFlow, Thought, Work},
};
use crate::{
    CallControl, Channel, Ending, Name, Owner, Project, Seq, Status, Text, Ticket, Time, Token,
    project::Target, values::is_default,
};

/// What outlives a session, and the session.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct State {
    /// Tells this conversation's idempotency keys from those of an erased one with the same id.
    pub created: Time,
    /// Tells a tool flow's idempotency keys from those of its conversation and of other tool flows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_prefix: Option<Box<str>>,
    pub seq: Seq,
    pub ticket: Ticket,
    #[serde(skip_serializing_if = "is_default")]
    pub token: Token,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<Box<Channel>>,
    /// Stands in for the project's `start`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Name>,
    pub window: Window,
    #[serde(skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    pub session: Session,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Turn>,
    /// Inputs that arrived during the turn.
    #[serde(skip_serializing_if = "VecDeque::is_empty")]
    pub queue: VecDeque<(Ticket, Arrived)>,
    /// Events that wait behind an execution or a human.
    #[serde(skip_serializing_if = "VecDeque::is_empty")]
    pub events: VecDeque<Arrived>,
    /// How the last execution ended, until another begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Box<Ending>>,
    /// Tool calls that no longer steer, and whose results are still to be recorded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unwatched: Vec<Unwatched>,
}

/// The turn under way, and what it has spent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Turn {
    pub tickets: SmallVec<[Ticket; 2]>,
    pub after: Seq,
    pub spoke: bool,
    pub node_steps: u32,
    pub model_calls: u32,
    /// The model calls of the agent that is answering.
    pub agent_steps: u32,
    /// How often the turn was started again after a crash.
    pub resumes: u32,
    pub call_control: Option<Box<CallControl>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Unwatched {
    pub token: Token,
    pub tool: Name,
    /// The agent to tell of the result, while its session lasts.
    pub agent: Option<Name>,
}

static NO_CHANNEL: Channel = Channel {
    name: Name::new_static(""),
    customer: Text::new_static(""),
    deferred: false,
    mute_tool_flows: false,
    numbered_buttons: false,
};

impl State {
    pub fn channel(&self) -> &Channel {
        self.channel.as_deref().unwrap_or(&NO_CHANNEL)
    }

    pub fn next_token(&mut self) -> Token {
        self.token.0 += 1;
        self.token
    }

    pub fn turn(&mut self) -> &mut Turn {
        let after = self.seq;
        self.turn.get_or_insert_with(|| Turn { after, ..Turn::default() })
    }

    #[inline]
    pub fn owner(&self, current: &Project) -> Owner {
        match (&self.session.handover, &self.session.execution) {
            (Some(_), _) => Owner::Human,
            (None, Some(execution)) => Owner::Flow(execution.flow().clone()),
            (None, None) => current.owner(self.target(current)),
        }
    }

    /// Who takes a message when nothing is under way. An owner that a reload has removed gives way to `start`.
    pub fn target(&self, current: &Project) -> Target {
        let named = |name: &Option<Name>| name.as_ref().and_then(|name| current.target(name));
        named(&self.session.owner).or_else(|| named(&self.start)).unwrap_or(current.start)
    }

    pub fn status(&self) -> Option<Status> {
        let session = &self.session;
        if session.gates().next().is_some() && !session.is_working() {
            return Some(Status::AwaitingConfirmation);
        }
        match session.execution {
            Some(_) if session.is_working() => Some(Status::Running),
            Some(_) => Some(Status::Waiting),
            None => self.ending.as_ref().map(|ending| ending.status),
        }
    }

    /// When the session ends if nobody writes.
    pub fn expiry(&self) -> Option<Time> {
        let session = &self.session;
        let pending =
            session.handover.is_some() || session.is_working() || session.deadline().is_some();
        session.expires.filter(|_| !pending)
    }

    pub fn wake_at(&self) -> Option<Time> {
        // A wake-up for every session would cost an index write a turn, so only an expiry that has work to do gets one.
        let expiry_has_work = self.session.holds_secrets || !self.events.is_empty();
        let deadline = self.session.deadline().filter(|_| !self.session.is_working());
        deadline.or_else(|| self.expiry().filter(|_| expiry_has_work))
    }
}

impl Project {
    pub(super) fn owner(&self, target: Target) -> Owner {
        let name = self.entrance(target).name.clone();
        match target {
            Target::Agent(_) => Owner::Agent(name),
            Target::Flow(_) => Owner::Flow(name),
        }
    }
}
