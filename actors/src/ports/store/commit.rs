//! One step, on its way into a store.

use tokio::sync::oneshot;
use turnwise_engine::{Seq, Text, Time};

use super::{Lane, Listing, Position, Result, StoreError};

/// All that one step writes. It is borrowed, so that a store copies it once, to where it wants it.
#[derive(Clone, Copy, Debug)]
pub struct Commit<'a> {
    /// The conversation's id.
    pub conversation: &'a Text,
    /// Tells this conversation from an erased one of the same id. It must equal the head's, where there is one.
    pub incarnation: i64,
    /// The new record's place. The head must be at the place before, or absent when this is 1.
    pub position: Position,
    /// When the step was taken.
    pub at: Time,
    /// The transcript's last message after the step.
    pub last_seq: Seq,
    /// The record to append.
    pub record: &'a [u8],
    /// Earlier records whose bytes are to be replaced, because they hold a value that has turned out to be sensitive.
    /// It is rare, and may be slow. As with an erasure, the old bytes must not stay in the store's files.
    pub rewrites: &'a [(Position, Vec<u8>)],
    /// Replaces the head's snapshot. It may hold sensitive values, so the old one must not be kept.
    pub snapshot: &'a [u8],
    /// The input ids of the records up to this one, on every [`super::IdBlock::RECORDS`]th position.
    pub id_block: Option<&'a [u8]>,
    /// Entries to append to the outbox, in order.
    pub outbox: &'a [(Lane, Vec<u8>)],
    /// The inbox entry that this step takes, to be removed.
    pub inbox_entry: Option<u64>,
    /// Whether work is under way that another runtime must pick up if this one dies.
    pub working: bool,
    /// When the conversation is next due.
    pub wake_at: Option<Time>,
    /// What lists search by.
    pub listing: &'a Listing,
    /// False when `working`, `wake_at` and `listing` are as in the last commit, so that their indexes can be left
    /// alone. That is the usual case: a wake-up that only moves later is left where it was.
    pub reindex: bool,
}

/// The outcome of a commit, now or later.
#[derive(Debug)]
pub enum Committing {
    /// It is known already.
    Done(Result<()>),
    /// It is sent once the commit is durable, or has failed.
    Queued(oneshot::Receiver<Result<()>>),
}

impl Committing {
    /// Waits for the outcome.
    pub async fn outcome(self) -> Result<()> {
        match self {
            Committing::Done(outcome) => outcome,
            Committing::Queued(outcome) => outcome
                .await
                .unwrap_or_else(|_| Err(StoreError::Unavailable("its writer has stopped".into()))),
        }
    }
}
