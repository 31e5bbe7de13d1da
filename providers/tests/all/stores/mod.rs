//! The stores, through their port.

mod conformance;
mod locations;
#[cfg(feature = "postgres")]
mod postgres;
mod sqlite;

use std::sync::Arc;

use turnwise_actors::store::*;
use turnwise_engine::{Owner, Seq, Status, Text, Time};

/// Builds one conversation's commits.
#[derive(Clone)]
struct Author {
    id: Text,
    incarnation: i64,
    position: Position,
    at: Time,
    last_seq: Seq,
    record: Option<Vec<u8>>,
    rewrites: Vec<(Position, Vec<u8>)>,
    snapshot: Vec<u8>,
    outbox: Vec<(Lane, Vec<u8>)>,
    inbox_entry: Option<u64>,
    working: bool,
    wake_at: Option<Time>,
    listing: Listing,
    reindex: bool,
}

impl Author {
    fn new(id: &str) -> Author {
        let listing = Listing {
            owner: Owner::Flow("menu".into()),
            status: Some(Status::Waiting),
            queue: None,
            awaits_approval: false,
            since: Time(1),
        };
        Author {
            id: id.into(),
            incarnation: 7,
            position: 0,
            at: Time(1_000),
            last_seq: Seq(0),
            record: None,
            rewrites: Vec::new(),
            snapshot: b"state".into(),
            outbox: Vec::new(),
            inbox_entry: None,
            working: false,
            wake_at: None,
            listing,
            reindex: true,
        }
    }

    /// What the record at `position` holds, unless one was set.
    fn record_at(&self, position: Position) -> Vec<u8> {
        format!("{} {position}", self.id).into()
    }

    /// Hands the next commit to the store, and does not wait for it.
    fn queue(&mut self, store: &dyn Store) -> Committing {
        self.position += 1;
        let block = self.position.to_string();
        store.commit(Commit {
            conversation: &self.id,
            incarnation: self.incarnation,
            position: self.position,
            at: self.at,
            last_seq: self.last_seq,
            record: &self.record.take().unwrap_or_else(|| self.record_at(self.position)),
            rewrites: &std::mem::take(&mut self.rewrites),
            snapshot: &self.snapshot,
            id_block: self.position.is_multiple_of(IdBlock::RECORDS).then_some(block.as_bytes()),
            outbox: &std::mem::take(&mut self.outbox),
            inbox_entry: self.inbox_entry.take(),
            working: self.working,
            wake_at: self.wake_at,
            listing: &self.listing,
            reindex: self.reindex,
        })
    }

    async fn try_commit(&mut self, store: &dyn Store) -> Result<()> {
        let outcome = self.queue(store).outcome().await;
        self.position -= Position::from(outcome.is_err());
        outcome
    }

    async fn commit(&mut self, store: &dyn Store) {
        self.try_commit(store).await.unwrap();
    }
}

/// Begins a conversation with one commit.
async fn begin(store: &dyn Store, id: &str, set_up: impl FnOnce(&mut Author)) -> Author {
    let mut author = Author::new(id);
    set_up(&mut author);
    author.commit(store).await;
    author
}

async fn all_commit(commits: Vec<Committing>) {
    for commit in commits {
        commit.outcome().await.unwrap();
    }
}

async fn load(store: &dyn Store, id: &str) -> Option<Loaded> {
    store.load(id, 1_000, Time(0)).await.unwrap()
}

/// Claims what is due at `now`, until 1,000 later.
async fn due(store: &dyn Store, now: i64) -> Vec<Text> {
    store.claim_due(Time(now), Time(now + 1_000), 100).await.unwrap().conversations
}

fn no_hints() -> Hints {
    Arc::new(|_| {})
}

fn message<T>(outcome: Result<T>) -> String {
    outcome.map(drop).unwrap_err().to_string()
}
