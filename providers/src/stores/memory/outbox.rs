//! The memory store's outbox.

use std::collections::{BTreeMap, BTreeSet};

use turnwise_actors::store::{Lane, OutboxEntry, OutboxId};
use turnwise_engine::{Text, Time};

use super::schedule::Schedule;
use crate::stores::AT_ONCE;

#[derive(Default)]
pub(super) struct Outbox {
    last_id: OutboxId,
    entries: BTreeMap<OutboxId, OutboxEntry>,
    lanes: BTreeSet<(Text, Lane, OutboxId)>,
    /// Holds the oldest entry of each lane.
    due: Schedule<OutboxId>,
}

impl Outbox {
    pub fn push(&mut self, conversation: &Text, lane: Lane, bytes: Vec<u8>) {
        self.last_id += 1;
        let id = self.last_id;
        if self.oldest(conversation, lane).is_none() {
            self.due.set(&id, Some(AT_ONCE));
        }
        let conversation = conversation.clone();
        self.lanes.insert((conversation.clone(), lane, id));
        self.entries
            .insert(id, OutboxEntry { id, conversation, lane, bytes, attempts: 0, progress: 0 });
    }

    pub fn claim(&mut self, now: Time, again: Time, limit: usize) -> Vec<OutboxEntry> {
        self.due.claim(now, again, limit).iter().map(|id| self.entries[id].clone()).collect()
    }

    pub fn end_claims(&mut self) {
        self.due.claim(Time(i64::MAX), AT_ONCE, usize::MAX);
    }

    pub fn postpone(&mut self, id: OutboxId, until: Time, attempts: u32, progress: u32) {
        if let Some(entry) = self.entries.get_mut(&id).filter(|_| self.due.contains(&id)) {
            (entry.attempts, entry.progress) = (attempts, progress);
            self.due.set(&id, Some(until));
        }
    }

    pub fn finish(&mut self, id: OutboxId) {
        let Some(OutboxEntry { conversation, lane, .. }) = self.entries.remove(&id) else { return };
        self.lanes.remove(&(conversation.clone(), lane, id));
        self.due.set(&id, None);
        if let Some(next) = self.oldest(&conversation, lane).filter(|&next| next > id) {
            self.due.set(&next, Some(AT_ONCE));
        }
    }

    /// Any entry of this conversation.
    pub fn any_of(&self, conversation: &Text) -> Option<OutboxId> {
        self.oldest(conversation, Lane::Customer)
            .or_else(|| self.oldest(conversation, Lane::Business))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    fn oldest(&self, conversation: &Text, lane: Lane) -> Option<OutboxId> {
        let place = |id| (conversation.clone(), lane, id);
        self.lanes.range(place(0)..=place(OutboxId::MAX)).next().map(|(_, _, id)| *id)
    }
}
