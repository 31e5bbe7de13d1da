//! Things by the time at which they are due.

use std::collections::{BTreeMap, BTreeSet};

use turnwise_engine::Time;

#[derive(Default)]
pub(super) struct Schedule<K> {
    times: BTreeMap<K, Time>,
    order: BTreeSet<(Time, K)>,
}

impl<K: Clone + Ord> Schedule<K> {
    pub fn set(&mut self, key: &K, time: Option<Time>) {
        let old = match time {
            Some(time) => self.times.insert(key.clone(), time),
            None => self.times.remove(key),
        };
        if old != time {
            old.map(|old| self.order.remove(&(old, key.clone())));
            self.order.extend(time.map(|time| (time, key.clone())));
        }
    }

    pub fn contains(&self, key: &K) -> bool {
        self.times.contains_key(key)
    }

    pub fn earliest(&self) -> Option<Time> {
        self.order.first().map(|(time, _)| *time)
    }

    /// Moves up to `limit` that are due at `now` to `again`, and names them.
    pub fn claim(&mut self, now: Time, again: Time, limit: usize) -> Vec<K> {
        let due = self.order.iter().take_while(|(time, _)| *time <= now).take(limit);
        let due: Vec<K> = due.map(|(_, key)| key.clone()).collect();
        for key in &due {
            self.set(key, Some(again));
        }
        due
    }
}
