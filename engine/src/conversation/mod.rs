//! One conversation, and the rules that move it.
//!
//! `state` is what is stored. A [`Stepper`] borrows it for one event, and every other module here adds the rules of
//! one subject to that stepper.

mod agent;
mod calls;
mod catalog;
mod execution;
mod gates;
mod inputs;
mod nodes;
mod recovery;
mod redaction;
mod repair;
mod routing;
mod scope;
mod secrets;
mod selectors;
mod session;
mod sharing;
mod speech;
mod state;
mod stepper;
mod timers;
mod tool_flow;

use serde_json::Value;

pub use catalog::Catalog;
pub use redaction::Redaction;
use state::{History, State};
use stepper::Stepper;
pub use tool_flow::{Checkpoint, ToolFlow, ToolFlowStep, ToolResult};

use crate::{
    Channel, Event, GateView, Handover, Owner, Refusal, Status, Step, Text, Time, Token, VersionId,
    View, model::Entry,
};

/// Stored bytes could not be read.
#[derive(Debug, thiserror::Error)]
#[error("stored data could not be read: {0}")]
pub struct SnapshotError(pub String);

/// All that the engine knows of one conversation: a small state, and the history window.
#[derive(Clone, Debug)]
pub struct Conversation {
    id: Text,
    state: State,
    history: History,
}

impl Conversation {
    /// A conversation that nothing has happened to yet.
    pub fn new(id: impl Into<Text>, now: Time) -> Conversation {
        Conversation {
            id: id.into(),
            state: State { created: now, ..State::default() },
            history: History::default(),
        }
    }

    /// Applies one event. Only an input can be refused.
    pub fn step(&mut self, catalog: &Catalog, event: Event, now: Time) -> Result<Step, Refusal> {
        let mut stepper = Stepper::new(self, catalog, now);
        stepper.handle(event)?;
        Ok(stepper.step)
    }

    /// Appends the state to `bytes`. It is the only stored thing that holds sensitive values, so a store overwrites it.
    pub fn write_snapshot(&self, bytes: &mut Vec<u8>) {
        rmp_serde::encode::write_named(bytes, &self.state)
            .expect("the state is plain data, and a Vec takes every write");
    }

    /// Reads a snapshot. The history is empty until [`Conversation::restore_history`].
    pub fn from_snapshot(id: impl Into<Text>, bytes: &[u8]) -> Result<Conversation, SnapshotError> {
        let state =
            rmp_serde::from_slice(bytes).map_err(|error| SnapshotError(error.to_string()))?;
        Ok(Conversation { id: id.into(), state, history: History::default() })
    }

    /// How many of the log's newest [`crate::Fact::history_entry`]s make up the history window.
    pub fn history_len(&self) -> usize {
        self.state.window.len()
    }

    /// Gives back the history: at least the newest `history_len` entries, oldest first.
    pub fn restore_history(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.history = History::restore(entries, &mut self.state.window);
    }

    /// The history window, oldest first.
    pub fn history(&self) -> impl Iterator<Item = &Entry> {
        self.history.entries()
    }

    /// The project versions that the catalog must hold for the next step.
    pub fn versions(&self) -> impl Iterator<Item = VersionId> {
        self.state.session.versions()
    }

    /// When the next [`Event::Tick`] is due.
    pub fn wake_at(&self) -> Option<Time> {
        self.state.wake_at()
    }

    /// Whether a model, a tool or a tool flow is at work. After a load, such a conversation needs [`Event::Resume`].
    pub fn is_working(&self) -> bool {
        self.state.session.is_working() || !self.state.unwatched.is_empty()
    }

    /// Whether the result of this token is still wanted. A tool flow whose token is not should stop.
    pub fn awaits(&self, token: Token) -> bool {
        self.state.session.work.as_ref().is_some_and(|work| work.awaits(token))
    }

    /// The customer, and what their channel can do.
    pub fn channel(&self) -> &Channel {
        self.state.channel()
    }

    /// Who answers the next message.
    pub fn owner(&self, catalog: &Catalog) -> Owner {
        self.state.owner(catalog.current())
    }

    /// The state of the current execution, or else of the session's last.
    pub fn status(&self) -> Option<Status> {
        self.state.status()
    }

    /// The handover, while a human is the owner.
    pub fn handover(&self) -> Option<&Handover> {
        self.state.session.handover.as_deref()
    }

    /// The confirmations that wait.
    pub fn gates(&self) -> impl Iterator<Item = &GateView> {
        self.state.session.gates().map(|gate| &gate.view)
    }

    /// Where it stands at `now`, with sensitive values masked.
    pub fn view(&self, catalog: &Catalog, now: Time) -> View {
        if self.state.expiry().is_some_and(|expiry| expiry <= now) {
            // Most sessions expire without a wake-up, when they are next written to.
            let mut expired = self.clone();
            Stepper::new(&mut expired, catalog, now).expire();
            return expired.view(catalog, now);
        }
        let session = &self.state.session;
        let frame = session.execution.as_ref().map(|execution| &execution.frame);
        View {
            owner: self.owner(catalog),
            flow: frame.map(|frame| frame.flow.clone()),
            node: frame.map(|frame| frame.node.clone()),
            status: self.status(),
            transfers: session.hops,
            variables: self.state.masked_variables(),
            gates: self.gates().cloned().collect(),
            handover: self.handover().cloned(),
            execution: self.state.ending.as_deref().cloned(),
            last_seq: self.state.seq,
        }
    }

    /// A variable's real value, sensitive or not.
    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.state.variables.get(name)
    }
}
