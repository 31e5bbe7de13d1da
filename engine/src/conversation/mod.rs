//! One conversation, and the rules that move it.

use std::sync::Arc;

use crate::{model::Entry, *};

/// The project versions that a step may need.
#[derive(Clone, Debug)]
pub struct Catalog {
    current: Arc<Project>,
    older: Vec<Arc<Project>>,
}

impl Catalog {
    /// New executions begin on `current`.
    pub fn new(current: Arc<Project>) -> Catalog {
        Catalog { current, older: Vec::new() }
    }

    /// Adds a version that running executions may still be on.
    pub fn add(&mut self, project: Arc<Project>) {
        if self.get(project.version()).is_none() {
            self.older.push(project);
        }
    }

    /// The version that new executions begin on.
    pub fn current(&self) -> &Arc<Project> {
        &self.current
    }

    /// The version with this id.
    pub fn get(&self, version: VersionId) -> Option<&Arc<Project>> {
        std::iter::once(&self.current)
            .chain(&self.older)
            .find(|project| project.version() == version)
    }
}

/// Stored bytes could not be read.
#[derive(Debug, thiserror::Error)]
#[error("stored data could not be read: {0}")]
pub struct SnapshotError(pub String);

/// All that the engine knows of one conversation: a small state, and the history window.
#[derive(Clone, Debug)]
pub struct Conversation {}

impl Conversation {
    /// A conversation that nothing has happened to yet.
    pub fn new(_id: impl Into<Text>, _now: Time) -> Conversation {
        todo!()
    }
    /// Applies one event. Only an input can be refused.
    pub fn step(&mut self, _catalog: &Catalog, _event: Event, _now: Time) -> Result<Step, Refusal> {
        todo!()
    }
    /// Appends the state to `bytes`. It is the only stored thing that holds sensitive values, so a store overwrites it.
    pub fn write_snapshot(&self, _bytes: &mut Vec<u8>) {
        todo!()
    }
    /// Reads a snapshot. The history is empty until [`Conversation::restore_history`].
    pub fn from_snapshot(
        _id: impl Into<Text>,
        _bytes: &[u8],
    ) -> Result<Conversation, SnapshotError> {
        todo!()
    }
    /// How many of the log's newest [`Fact::history_entry`]s make up the history window.
    pub fn history_len(&self) -> usize {
        todo!()
    }
    /// Gives back the history: at least the newest `history_len` entries, oldest first.
    pub fn restore_history(&mut self, _entries: impl IntoIterator<Item = Entry>) {
        todo!()
    }
    /// The history window, oldest first.
    pub fn history(&self) -> impl Iterator<Item = &Entry> {
        [].iter()
    }
    /// The project versions that the catalog must hold for the next step.
    pub fn versions(&self) -> impl Iterator<Item = VersionId> {
        [].into_iter()
    }
    /// When the next [`Event::Tick`] is due.
    pub fn wake_at(&self) -> Option<Time> {
        todo!()
    }
    /// Whether a model, a tool or a tool flow is at work. After a load, such a conversation needs [`Event::Resume`].
    pub fn is_working(&self) -> bool {
        todo!()
    }
    /// Whether the result of this token is still wanted. A tool flow whose token is not should stop.
    pub fn awaits(&self, _token: Token) -> bool {
        todo!()
    }
    /// The customer, and what their channel can do.
    pub fn channel(&self) -> &Channel {
        todo!()
    }
    /// Who answers the next message.
    pub fn owner(&self, _catalog: &Catalog) -> Owner {
        todo!()
    }
    /// The state of the current execution, or else of the session's last.
    pub fn status(&self) -> Option<Status> {
        todo!()
    }
    /// The handover, while a human is the owner.
    pub fn handover(&self) -> Option<&Handover> {
        todo!()
    }
    /// The confirmations that wait.
    pub fn gates(&self) -> impl Iterator<Item = &GateView> {
        [].iter()
    }
    /// Where it stands at `now`, with sensitive values masked.
    pub fn view(&self, _catalog: &Catalog, _now: Time) -> View {
        todo!()
    }
    /// A variable's real value, sensitive or not.
    pub fn variable(&self, _name: &str) -> Option<&serde_json::Value> {
        todo!()
    }
}

/// A tool flow under way. It runs on the same interpreter as its conversation, apart from it.
#[derive(Clone, Debug)]
pub struct ToolFlow {}

/// What a tool flow's step led to.
#[derive(Debug)]
pub enum ToolFlowStep {
    /// The event was stale.
    Ignored,
    /// Send the checkpoint to the conversation. Once that step is stored, and if the conversation still
    /// [awaits](Conversation::awaits) the tool flow, start the effects. Their results go to the tool flow.
    Acting(Box<Checkpoint>, Vec<Effect>),
    /// Send the result to the conversation.
    Finished(Box<ToolResult>),
}

impl ToolFlow {
    /// The token under which the conversation waits for it.
    pub fn token(&self) -> Token {
        todo!()
    }
    /// The flow's name.
    pub fn flow(&self) -> &str {
        todo!()
    }
    /// Applies [`Event::Resume`], which starts it or goes on after a crash, or the result of one of its effects.
    pub fn step(&mut self, _event: Event, _now: Time) -> ToolFlowStep {
        todo!()
    }
    /// The result to send when running it panicked.
    pub fn crashed(_token: Token) -> Box<ToolResult> {
        todo!()
    }
}

/// Where a tool flow stands before it acts on the outside, and what it has done since its last checkpoint.
#[derive(Debug)]
pub struct Checkpoint {}

/// A tool flow's answer.
#[derive(Debug)]
pub struct ToolResult {}
