//! The handle.
#![allow(unused_variables)]

use std::{collections::BTreeMap, path::Path, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_engine::{
    model::{Entry, Purpose},
    *,
};

use crate::{
    Error, Ports, Settings,
    store::{Cursor, Filter, Lane, Position},
};

/// A running engine. Cloning it is cheap.
#[derive(Clone)]
pub struct Turnwise {}

/// How a turn ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// The replies, in order.
    pub messages: Vec<Message>,
    /// Who answers the next message.
    pub owner: Owner,
    /// The node that waits.
    pub node: Option<Name>,
    /// The state of the current execution, or else of the session's last.
    pub status: Option<Status>,
    /// What the gateway is to do with the call.
    pub call_control: Option<CallControl>,
}

/// An input is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// Its id had been seen before, so it took no effect.
    pub duplicate: bool,
}

/// A part of something long.
#[derive(Clone, Debug, PartialEq)]
pub struct Page<T, C> {
    /// This part.
    pub items: Vec<T>,
    /// What to pass as `after` for the next part. `None` at the end.
    pub next: Option<C>,
}

/// One stored step of a conversation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recorded {
    /// Its place in the log, from 1.
    pub position: Position,
    /// When it was taken.
    pub at: Time,
    /// What happened, with sensitive values masked.
    pub facts: Vec<Fact>,
}

/// One row of a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The conversation's id.
    pub id: Text,
    /// When its last step was taken.
    pub updated_at: Time,
    /// Since when it has had this owner, status and queue.
    pub since: Time,
    /// Its last step's place in the log.
    pub position: Position,
    /// Where it stands.
    pub view: View,
}

/// What a model was shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownRequest {
    /// The agent, or `flow.node`.
    pub agent: Name,
    /// What for.
    pub purpose: Purpose,
    /// The history.
    pub history: Vec<Entry>,
}

/// How flows are used.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures {
    /// How often each (flow, node, exit) was taken.
    pub exits: BTreeMap<(Name, Name, Name), u64>,
    /// How many executions ended at each (flow, node), with each status.
    pub endings: BTreeMap<(Name, Name, Name), u64>,
}

/// What a subscriber hears.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// A step was stored. Each comes once, in order.
    Step(Arc<Recorded>),
    /// A fragment of a reply that is being written. It is not stored, and may be dropped.
    Preview(Text),
    /// The fragments since the last step are void.
    PreviewReset,
}

/// Follows one conversation.
pub struct Subscription {}

impl Subscription {
    /// Waits for the next update. It is cancel safe. Fails with `NotFound` once erased, and `Stopped` at shutdown.
    pub async fn next(&mut self) -> Result<Update, Error> {
        todo!()
    }
}

/// An outbox entry that this process has claimed.
#[derive(Clone, Debug, PartialEq)]
pub struct Delivery {
    /// The conversation's id.
    pub conversation: Text,
    /// Whom it is for.
    pub lane: Lane,
    /// The same for every attempt at this delivery, and for no other.
    pub key: Text,
    /// When its step was taken.
    pub at: Time,
    /// The conversation's channel at that time.
    pub channel: Channel,
    /// What to deliver.
    pub fact: Fact,
    /// How many attempts have failed.
    pub attempts: u32,
    /// The deliverer's own count, such as of the parts of a long message that are sent. Retries keep it.
    pub progress: u32,
}

/// What waits to be delivered.
#[derive(Clone)]
pub struct Outbox {}

impl Outbox {
    /// Waits until something is due, and claims up to `limit` entries for `lease`: at most one of each conversation
    /// and lane. It outlasts a store that is away, and fails only with `Stopped`.
    pub async fn claim(&self, limit: usize, lease: Duration) -> Result<Vec<Delivery>, Error> {
        todo!()
    }
    /// It was delivered, or is given up. The next of its conversation and lane becomes due.
    pub async fn finish(&self, delivery: &Delivery) -> Result<(), Error> {
        todo!()
    }
    /// The attempt failed: counts it, keeps `progress`, and offers the entry again after `delay`.
    pub async fn retry(&self, delivery: &Delivery, delay: Duration) -> Result<(), Error> {
        todo!()
    }
    /// Keeps `progress`, and renews the claim for `lease`.
    pub async fn extend(&self, delivery: &Delivery, lease: Duration) -> Result<(), Error> {
        todo!()
    }
}

impl Turnwise {
    /// Starts the runtime.
    pub async fn start(
        project: Arc<Project>,
        ports: Ports,
        settings: Settings,
    ) -> Result<Turnwise, Error> {
        todo!()
    }
    /// Sends an input, and waits for the end of its turn. Dropping the future does not stop the turn.
    pub async fn send(&self, conversation: &str, input: impl Into<Input>) -> Result<Answer, Error> {
        todo!()
    }
    /// Sends an input, and returns once it is stored.
    pub async fn submit(
        &self,
        conversation: &str,
        input: impl Into<Input>,
    ) -> Result<Receipt, Error> {
        todo!()
    }
    /// Where a conversation stands.
    pub async fn view(&self, conversation: &str) -> Result<View, Error> {
        todo!()
    }
    /// The view, with its times and its place in the log.
    pub async fn summary(&self, conversation: &str) -> Result<Summary, Error> {
        todo!()
    }
    /// A variable's real value, sensitive or not.
    pub async fn variable(&self, conversation: &str, name: &str) -> Result<Option<Value>, Error> {
        todo!()
    }
    /// The history window, oldest first.
    pub async fn history(&self, conversation: &str) -> Result<Vec<Entry>, Error> {
        todo!()
    }
    /// Up to `limit` messages after `after`, each with its time.
    pub async fn transcript(
        &self,
        conversation: &str,
        after: Seq,
        limit: usize,
    ) -> Result<Page<(Time, Message), Seq>, Error> {
        todo!()
    }
    /// Up to `limit` steps after `after`.
    pub async fn steps(
        &self,
        conversation: &str,
        after: Position,
        limit: usize,
    ) -> Result<Page<Recorded, Position>, Error> {
        todo!()
    }
    /// What the models that one step asked were shown.
    pub async fn model_requests(
        &self,
        conversation: &str,
        step: Position,
    ) -> Result<Vec<ShownRequest>, Error> {
        todo!()
    }
    /// Follows a conversation, which need not exist yet, from the step after `after`, or else from now.
    pub async fn subscribe(
        &self,
        conversation: &str,
        after: Option<Position>,
    ) -> Result<Subscription, Error> {
        todo!()
    }
    /// Up to `limit` conversations.
    pub async fn list(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Page<Summary, Cursor>, Error> {
        todo!()
    }
    /// Changes whenever the list of conversations that need a person may have.
    pub fn inbox_changes(&self) -> tokio::sync::watch::Receiver<()> {
        todo!()
    }
    /// How flows are used, over the store's life.
    pub async fn figures(&self) -> Result<Figures, Error> {
        todo!()
    }
    /// What waits to be delivered.
    pub fn outbox(&self) -> Outbox {
        todo!()
    }
    /// The version that new executions begin on.
    pub fn project(&self) -> Arc<Project> {
        todo!()
    }
    /// The time that conversations see.
    pub fn now(&self) -> Time {
        todo!()
    }
    /// Makes this the current version. On an error nothing changes.
    pub async fn reload(&self, project: impl Into<Arc<Project>>) -> Result<(), Error> {
        todo!()
    }
    /// Erases a conversation, and says whether there was one.
    pub async fn erase(&self, conversation: &str) -> Result<bool, Error> {
        todo!()
    }
    /// Writes a consistent copy of the store to a new file.
    pub async fn backup(&self, to: &Path) -> Result<(), Error> {
        todo!()
    }
    /// Whether inputs are being taken.
    pub async fn ready(&self) -> Result<(), Error> {
        todo!()
    }
    /// Fires what is due, waits until no turn is running, and tells when something is next due.
    pub async fn settle(&self) -> Result<Option<Time>, Error> {
        todo!()
    }
    /// Refuses new inputs, lets running turns end, and closes the store.
    pub async fn shutdown(&self) -> Result<(), Error> {
        todo!()
    }
    /// Stops at once, as a crash would, and leaves the store open.
    pub async fn halt(&self) {
        todo!()
    }
    /// Halts, and starts a new runtime on the same project, ports and store.
    pub async fn restart(&self) -> Result<Turnwise, Error> {
        todo!()
    }
}
