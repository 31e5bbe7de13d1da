//! Knows a fresh input id without asking the store.
//!
//! A session keeps a 32-bit fingerprint of each recent id, with the place of its record. A match is only a suspicion,
//! which that record settles. The fingerprints of every run of records are stored as one block.

use std::time::Duration;

use turnwise_engine::Time;

use super::{Recorded, Taken};
use crate::store::{IdBlock, Position};

const RUN: usize = IdBlock::RECORDS as usize;
/// Channels redeliver for up to seven days.
const REMEMBERED_FOR: Duration = Duration::from_secs(8 * 24 * 60 * 60);

/// FNV-1a. It is stored, so it must never change.
fn stable_hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Never zero, which stands for a record without an id.
pub(crate) fn fingerprint(id: &str) -> u32 {
    let hash = stable_hash(id.as_bytes());
    ((hash >> 32) as u32 ^ hash as u32).max(1)
}

#[derive(Default)]
pub(crate) struct InputIds {
    /// Those of the whole runs. Equal fingerprints take consecutive keys.
    positions: foldhash::HashMap<u32, u32>,
    /// The fingerprints of the run that has no block yet.
    run: [u32; RUN],
    /// The place of the record before that run.
    before_run: Position,
}

impl InputIds {
    /// The time of the oldest block that is needed.
    pub fn horizon(now: Time) -> Time {
        Time(now.0.saturating_sub(REMEMBERED_FOR.as_millis() as i64))
    }

    /// `newest` must reach back to the last block.
    pub fn restore(blocks: &[IdBlock], newest: &[Recorded]) -> InputIds {
        let mut ids = InputIds::default();
        for block in blocks {
            let first = block.position + 1 - IdBlock::RECORDS;
            for (position, print) in (first..).zip(block.bytes.as_chunks::<4>().0) {
                ids.add(position, u32::from_le_bytes(*print));
            }
        }
        let head = newest.last().map_or(0, |step| step.position);
        for step in newest.iter().filter(|step| step.position > head - head % IdBlock::RECORDS) {
            ids.add(step.position, step.input.as_ref().map_or(0, |Taken(id, _)| fingerprint(id)));
        }
        ids
    }

    /// Notes a stored record, whether or not it has an id.
    pub fn add(&mut self, position: Position, print: u32) {
        let place = (position - 1) % IdBlock::RECORDS;
        self.before_run = position - 1 - place;
        self.run[place as usize] = print;
        // The map is out of the cache, so it is written a run at a time.
        if position.is_multiple_of(IdBlock::RECORDS) {
            let run = (self.before_run as u32 + 1..).zip(std::mem::take(&mut self.run));
            for (position, mut key) in run.filter(|(_, print)| *print != 0) {
                while *self.positions.entry(key).or_insert(position) != position {
                    key = key.wrapping_add(1);
                }
            }
        }
    }

    /// The places of the records that may have an id with this fingerprint.
    pub fn suspects(&self, print: u32) -> impl Iterator<Item = Position> {
        let older = (0..).map_while(move |step| self.positions.get(&print.wrapping_add(step)));
        let run = if self.run.contains(&print) { &self.run[..] } else { &[] };
        let newer = (self.before_run + 1..).zip(run).filter(move |(_, it)| **it == print);
        older.map(|at| Position::from(*at)).chain(newer.map(|(at, _)| at))
    }

    /// The block to commit with a record, if that record ends a run.
    pub fn block(&self, position: Position, print: u32) -> Option<Vec<u8>> {
        let ends_run = position.is_multiple_of(IdBlock::RECORDS);
        ends_run.then(|| {
            self.run[..RUN - 1]
                .iter()
                .chain([&print])
                .flat_map(|print| print.to_le_bytes())
                .collect()
        })
    }
}
