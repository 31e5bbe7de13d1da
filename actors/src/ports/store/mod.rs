//! The port to storage.
//!
//! A conversation is a [`Head`] that every commit overwrites, a log of [`Record`]s that only grows, and now and then
//! a block of input ids. The runtime encodes all three, so a store keeps bytes and a few columns to search by.
//!
//! # Replicas
//!
//! Safety rests on one check: a commit goes through only if it is the next of its conversation. So any replica may
//! write to a conversation that is at rest, and a stale one gets [`StoreError::Conflict`] and loads it again. A commit
//! with [`Commit::working`] makes its replica the *holder*, until a commit without. Each replica has one lease, which
//! its store renews by the database's clock. While the holder's lease lasts, other replicas leave the conversation
//! alone, and put their inputs into its inbox.

mod commit;
mod list;
mod outbox;
mod read;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
pub use commit::{Commit, Committing};
pub use list::{Cursor, Filter, Listed, Listing};
pub use outbox::{Lane, OutboxEntry, OutboxId};
pub use read::{Due, Head, IdBlock, InboxEntry, Loaded, Position, Record, Start};
use turnwise_engine::{Text, Time, VersionId};

/// Why a store did not do what it was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// The commit was not the next of its conversation, and nothing of it was written.
    #[error("the conversation was changed elsewhere; send the input again")]
    Conflict,
    /// The store is full, away or closed. A write may have gone through all the same.
    #[error("the store is unavailable: {0}")]
    Unavailable(String),
    /// Waiting will not help. The text says what to do.
    #[error("{0}")]
    Unusable(String),
}

/// What a store's calls return.
pub type Result<T> = std::result::Result<T, StoreError>;

/// News from another replica. It only saves waiting for the next poll, so it may be late, repeated or lost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    /// This conversation has new records, or was erased.
    Changed(Text),
    /// This conversation's inbox has a new entry.
    Inbox(Text),
}

/// Takes [`Hint`]s. It returns at once.
pub type Hints = Arc<dyn Fn(Hint) + Send + Sync>;

/// Keeps conversations. A read sees every write that has been acknowledged, and none that could still be lost.
#[async_trait]
pub trait Store: Send + Sync + 'static {
    /// A runtime begins on this store. Whatever an earlier one left [working](Commit::working) becomes due, and its
    /// claims on the outbox end. A shared store takes a new lease here, and leaves other live replicas' work alone.
    async fn start(&self, hints: Hints) -> Result<()>;

    /// Writes one step, all or nothing. A store that writes in the background groups whatever is waiting into one
    /// transaction, and never waits for more. A conflict fails no other commit of the group.
    fn commit(&self, commit: Commit<'_>) -> Committing;

    /// The head, the newest `records` records and the id blocks written since `ids_since`, as of one moment.
    async fn load(
        &self,
        conversation: &str,
        records: usize,
        ids_since: Time,
    ) -> Result<Option<Loaded>>;

    /// Up to `limit` consecutive records, oldest first, in a time that does not grow with the log. Fewer than `limit`
    /// means that the log ends there. An unknown conversation has none.
    async fn read(&self, conversation: &str, start: Start, limit: usize) -> Result<Vec<Record>>;

    /// Claims up to `limit` conversations whose wake-up is at or before `now`, earliest first, by moving it to
    /// `again`. In a shared store, those that are working or have an inbox entry, and have no live holder, are due too.
    async fn claim_due(&self, now: Time, again: Time, limit: usize) -> Result<Due>;

    /// Sets a conversation's wake-up, unless its head has moved on from `position`.
    async fn set_wake(
        &self,
        conversation: &str,
        position: Position,
        wake_at: Option<Time>,
    ) -> Result<()>;

    /// Up to `limit` conversations that pass the filter, ordered by ([`Listing::since`], id), past `after`.
    async fn list(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Vec<Listed>>;

    /// Claims up to `limit` outbox entries, by moving their time to `again`. Only the oldest entry of each
    /// conversation and lane can be claimed, and only when its time is at or before `now`. A new entry is due at once.
    async fn claim_outbox(&self, now: Time, again: Time, limit: usize) -> Result<Vec<OutboxEntry>>;

    /// Sets an entry's time, attempts and progress, if it is still there.
    async fn postpone_outbox(
        &self,
        id: OutboxId,
        until: Time,
        attempts: u32,
        progress: u32,
    ) -> Result<()>;

    /// Removes an entry, if it is still there.
    async fn finish_outbox(&self, id: OutboxId) -> Result<()>;

    /// How many entries the outbox holds.
    async fn outbox_len(&self) -> Result<u64>;

    /// Keeps a project version, unless it is there already.
    async fn put_version(&self, version: VersionId, project: &[u8]) -> Result<()>;

    /// A project version that was put.
    async fn version(&self, version: VersionId) -> Result<Option<Vec<u8>>>;

    /// Adds to named counters, which begin at zero. Each name is there once.
    async fn add_counts(&self, counts: &[(String, u64)]) -> Result<()>;

    /// Every counter.
    async fn counts(&self) -> Result<Vec<(String, u64)>>;

    /// Removes all that is kept of a conversation, its outbox and inbox included, and says whether there was any.
    /// After [`Store::close`], none of its bytes are in the store's files.
    async fn erase(&self, conversation: &str) -> Result<bool>;

    /// Erases up to `limit` conversations whose last record is older than `before`, and names them. It spares those
    /// that are working, [need a person](Listing::needs_person), or have a wake-up, an outbox entry or an inbox entry.
    async fn erase_older(&self, before: Time, limit: usize) -> Result<Vec<Text>>;

    /// Writes a consistent copy to a new file, while commits go on.
    async fn backup(&self, to: &Path) -> Result<()>;

    /// Whether a commit would go through now.
    async fn health(&self) -> Result<()>;

    /// Finishes waiting writes, gives up the lease or the lock, and tidies the files.
    async fn close(&self) -> Result<()>;

    /// Whether other processes write to it too. Only such a store needs the two methods below.
    fn is_shared(&self) -> bool {
        false
    }

    /// Appends an input to the inbox of a conversation that is working, and sends [`Hint::Inbox`]. If it is not
    /// working, nothing is written and the answer is false. The check and the write exclude a concurrent commit.
    async fn push_inbox(&self, _conversation: &str, _input: &[u8]) -> Result<bool> {
        Ok(false)
    }

    /// A conversation's inbox, oldest first. Entries leave it through [`Commit::inbox_entry`].
    async fn inbox(&self, _conversation: &str) -> Result<Vec<InboxEntry>> {
        Ok(Vec::new())
    }
}
