//! The history window.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Role, model::Entry};

/// Tool exchanges and notes do not count as messages, but may not crowd the window without end.
const ENTRIES_PER_MESSAGE: usize = 4;
/// However small the window, it holds what one turn's model calls need to see.
const MIN_ENTRIES: usize = 64;

/// Where the window lies among all the entries that the conversation has had, which are numbered from 0.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::conversation) struct Window {
    pub from: u64,
    /// Where requests to models begin. It moves by half a window at a time, so that prompt caches keep their prefix.
    pub block: u64,
    pub to: u64,
}

impl Window {
    pub fn len(&self) -> usize {
        usize::try_from(self.to - self.from).unwrap_or(usize::MAX)
    }
}

/// The entries themselves. They are stored as facts, and never in a snapshot.
#[derive(Clone, Debug, Default)]
pub(in crate::conversation) struct History {
    entries: VecDeque<Entry>,
    /// How many of the oldest have left the window. They are out of the cache, so dropping several at once is cheaper.
    left: usize,
    messages: usize,
}

fn is_message(entry: &Entry) -> bool {
    matches!(entry, Entry::Said(..) | Entry::Start(_))
}

impl History {
    pub fn restore(entries: impl IntoIterator<Item = Entry>, window: &mut Window) -> History {
        let mut entries: VecDeque<Entry> = entries.into_iter().collect();
        entries.drain(..entries.len().saturating_sub(window.len()));
        entries.shrink_to_fit();
        window.from = window.to - entries.len() as u64;
        let messages = entries.iter().filter(|entry| is_message(entry)).count();
        History { entries, left: 0, messages }
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator {
        self.entries.range(self.left..)
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.entries.iter_mut()
    }

    /// The entries with their numbers.
    pub fn numbered(&self, window: Window) -> impl DoubleEndedIterator<Item = (u64, &Entry)> {
        self.entries().enumerate().map(move |(index, entry)| (window.from + index as u64, entry))
    }

    fn len(&self) -> usize {
        self.entries.len() - self.left
    }

    #[inline]
    pub fn push(&mut self, entry: Entry, window: &mut Window, limit: usize) {
        if self.entries.len() == self.entries.capacity() {
            self.entries.drain(..std::mem::take(&mut self.left));
        }
        self.messages += usize::from(is_message(&entry));
        self.entries.push_back(entry);
        window.to += 1;
        let most_entries = limit.saturating_mul(ENTRIES_PER_MESSAGE).max(MIN_ENTRIES);
        while (self.messages > limit || self.len() > most_entries) && self.len() > 1 {
            let all_are_messages = self.messages == self.len();
            self.messages -= usize::from(all_are_messages || is_message(&self.entries[self.left]));
            self.left += 1;
            window.from += 1;
        }
        if window.block < window.from {
            window.block = window.from + self.len() as u64 / 2;
        }
    }

    pub fn clear(&mut self, window: &mut Window) {
        *self = History::default();
        *window = Window { from: window.to, block: window.to, to: window.to };
    }

    /// Where a model's view begins: at the block, or earlier if that would cut off what the customer last wrote.
    pub fn model_start(&self, window: Window) -> u64 {
        let mut newest_first = self.numbered(window).rev();
        let last_written =
            newest_first.find(|(_, entry)| matches!(entry, Entry::Said(Role::Customer, _)));
        last_written.map_or(window.block, |(number, _)| number.min(window.block))
    }
}
