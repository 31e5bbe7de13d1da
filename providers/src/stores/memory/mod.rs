//! A store that lasts as long as its process.

mod outbox;
mod schedule;

use std::{collections::BTreeMap, path::Path};

use async_trait::async_trait;
use dashmap::{DashMap, Entry};
use foldhash::fast::RandomState;
use outbox::Outbox;
use parking_lot::Mutex;
use schedule::Schedule;
use turnwise_actors::store::*;
use turnwise_engine::{Seq, Text, Time, VersionId};

use super::AT_ONCE;

/// Keeps conversations in memory, for tests and trials. Lists and retention look at every conversation.
#[derive(Default)]
pub struct MemoryStore {
    // Lock a conversation before any of the mutexes, never after.
    conversations: DashMap<Text, Kept, RandomState>,
    wake_ups: Mutex<Schedule<Text>>,
    outbox: Mutex<Outbox>,
    versions: Mutex<BTreeMap<VersionId, Vec<u8>>>,
    counts: Mutex<BTreeMap<String, u64>>,
}

struct Kept {
    head: Head,
    working: bool,
    log: Vec<Logged>,
    id_blocks: Vec<(Time, IdBlock)>,
}

struct Logged {
    at: Time,
    last_seq: Seq,
    bytes: Box<[u8]>,
}

impl Kept {
    fn before(first: &Commit) -> Kept {
        let head = Head {
            incarnation: first.incarnation,
            position: 0,
            at: first.at,
            last_seq: Seq(0),
            snapshot: Vec::new(),
            listing: first.listing.clone(),
        };
        Kept { head, working: false, log: Vec::new(), id_blocks: Vec::new() }
    }

    fn append(&mut self, commit: &Commit) {
        let Commit { position, at, last_seq, .. } = *commit;
        (self.head.position, self.head.at, self.head.last_seq) = (position, at, last_seq);
        commit.snapshot.clone_into(&mut self.head.snapshot);
        self.log.push(Logged { at, last_seq, bytes: commit.record.into() });
        for (position, bytes) in commit.rewrites {
            self.log[*position as usize - 1].bytes = bytes[..].into();
        }
        if let Some(bytes) = commit.id_block {
            self.id_blocks.push((at, IdBlock { position, bytes: bytes.into() }));
        }
    }

    fn records(&self, skip: usize, limit: usize) -> Vec<Record> {
        let logged = self.log.get(skip..).unwrap_or_default().iter().take(limit);
        logged
            .zip(skip as Position..)
            .map(|(it, before)| Record {
                position: before + 1,
                at: it.at,
                bytes: it.bytes.to_vec(),
            })
            .collect()
    }
}

impl MemoryStore {
    /// An empty store.
    pub fn new() -> MemoryStore {
        MemoryStore::default()
    }

    fn write(&self, commit: &Commit) -> Result<()> {
        let id = commit.conversation;
        let mut kept = match self.conversations.get_mut(id) {
            Some(kept) => kept,
            None if commit.position == 1 => {
                self.conversations.entry(id.clone()).or_insert_with(|| Kept::before(commit))
            }
            None => return Err(StoreError::Conflict),
        };
        if (kept.head.incarnation, kept.head.position + 1) != (commit.incarnation, commit.position)
        {
            return Err(StoreError::Conflict);
        }
        kept.append(commit);
        if commit.reindex || commit.position == 1 {
            kept.working = commit.working;
            kept.head.listing.clone_from(commit.listing);
            self.wake_ups.lock().set(id, commit.wake_at);
        }
        for (lane, bytes) in commit.outbox {
            self.outbox.lock().push(id, *lane, bytes.clone());
        }
        Ok(())
    }

    fn erase_if(&self, id: &Text, doomed: impl Fn(&Kept) -> bool) -> bool {
        let Entry::Occupied(kept) = self.conversations.entry(id.clone()) else { return false };
        if !doomed(kept.get()) {
            return false;
        }
        self.wake_ups.lock().set(id, None);
        let mut outbox = self.outbox.lock();
        while let Some(entry) = outbox.any_of(id) {
            outbox.finish(entry);
        }
        kept.remove();
        true
    }
}

#[async_trait]
impl Store for MemoryStore {
    async fn start(&self, _: Hints) -> Result<()> {
        for kept in self.conversations.iter().filter(|kept| kept.working) {
            self.wake_ups.lock().set(kept.key(), Some(AT_ONCE));
        }
        self.outbox.lock().end_claims();
        Ok(())
    }

    fn commit(&self, commit: Commit<'_>) -> Committing {
        Committing::Done(self.write(&commit))
    }

    async fn load(&self, id: &str, records: usize, ids_since: Time) -> Result<Option<Loaded>> {
        Ok(self.conversations.get(id).map(|kept| {
            let stale = kept.id_blocks.partition_point(|(at, _)| *at < ids_since);
            Loaded {
                head: kept.head.clone(),
                records: kept.records(kept.log.len().saturating_sub(records), records),
                id_blocks: kept.id_blocks[stale..].iter().map(|(_, it)| it.clone()).collect(),
                held_elsewhere: false,
                has_inbox: false,
            }
        }))
    }

    async fn read(&self, id: &str, start: Start, limit: usize) -> Result<Vec<Record>> {
        let Some(kept) = self.conversations.get(id) else { return Ok(Vec::new()) };
        let skip = match start {
            Start::At(position) => position.saturating_sub(1).try_into().unwrap_or(usize::MAX),
            Start::AfterMessage(seq) => kept.log.partition_point(|it| it.last_seq <= seq),
        };
        Ok(kept.records(skip, limit))
    }

    async fn claim_due(&self, now: Time, again: Time, limit: usize) -> Result<Due> {
        let mut wake_ups = self.wake_ups.lock();
        Ok(Due { conversations: wake_ups.claim(now, again, limit), next: wake_ups.earliest() })
    }

    async fn set_wake(&self, id: &str, position: Position, wake_at: Option<Time>) -> Result<()> {
        if let Some(kept) = self.conversations.get(id).filter(|it| it.head.position == position) {
            self.wake_ups.lock().set(kept.key(), wake_at);
        }
        Ok(())
    }

    async fn list(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Vec<Listed>> {
        let order = |a: &Cursor, b: &Cursor| if filter.newest_first { b.cmp(a) } else { a.cmp(b) };
        let mut found: Vec<Cursor> = (self.conversations.iter())
            .filter(|kept| filter.admits(&kept.head.listing))
            .map(|kept| Cursor { since: kept.head.listing.since, conversation: kept.key().clone() })
            .filter(|place| after.is_none_or(|after| order(after, place).is_lt()))
            .collect();
        found.sort_unstable_by(order);
        let listed = found.into_iter().filter_map(|Cursor { conversation, since }| {
            let head = self.conversations.get(&conversation)?.head.clone();
            (head.listing.since == since).then_some(Listed { conversation, head })
        });
        Ok(listed.take(limit).collect())
    }

    async fn claim_outbox(&self, now: Time, again: Time, limit: usize) -> Result<Vec<OutboxEntry>> {
        Ok(self.outbox.lock().claim(now, again, limit))
    }

    async fn postpone_outbox(
        &self,
        id: OutboxId,
        until: Time,
        attempts: u32,
        progress: u32,
    ) -> Result<()> {
        self.outbox.lock().postpone(id, until, attempts, progress);
        Ok(())
    }

    async fn finish_outbox(&self, id: OutboxId) -> Result<()> {
        self.outbox.lock().finish(id);
        Ok(())
    }

    async fn outbox_len(&self) -> Result<u64> {
        Ok(self.outbox.lock().len() as u64)
    }

    async fn put_version(&self, version: VersionId, project: &[u8]) -> Result<()> {
        self.versions.lock().entry(version).or_insert_with(|| project.into());
        Ok(())
    }

    async fn version(&self, version: VersionId) -> Result<Option<Vec<u8>>> {
        Ok(self.versions.lock().get(&version).cloned())
    }

    async fn add_counts(&self, counts: &[(String, u64)]) -> Result<()> {
        let mut totals = self.counts.lock();
        for (name, count) in counts {
            *totals.entry(name.clone()).or_default() += count;
        }
        Ok(())
    }

    async fn counts(&self) -> Result<Vec<(String, u64)>> {
        Ok(self.counts.lock().clone().into_iter().collect())
    }

    async fn erase(&self, id: &str) -> Result<bool> {
        Ok(self.erase_if(&id.into(), |_| true))
    }

    async fn erase_older(&self, before: Time, limit: usize) -> Result<Vec<Text>> {
        let old = self.conversations.iter().filter(|kept| kept.head.at < before);
        let old: Vec<Text> = old.map(|kept| kept.key().clone()).collect();
        let erased = old.into_iter().filter(|id| {
            self.erase_if(id, |kept| {
                kept.head.at < before
                    && !kept.working
                    && !kept.head.listing.needs_person()
                    && !self.wake_ups.lock().contains(id)
                    && self.outbox.lock().any_of(id).is_none()
            })
        });
        Ok(erased.take(limit).collect())
    }

    async fn backup(&self, _: &Path) -> Result<()> {
        Err(StoreError::Unusable("the memory store cannot be backed up; use a SQLite file".into()))
    }

    async fn health(&self) -> Result<()> {
        Ok(())
    }

    async fn close(&self) -> Result<()> {
        Ok(())
    }
}
