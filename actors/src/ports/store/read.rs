//! What a store gives back of a conversation.

use turnwise_engine::{Seq, Text, Time};

use super::Listing;

/// A record's place in its conversation's log, from 1 and without gaps.
pub type Position = u64;

/// What the last commit left of a conversation.
#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    /// As it was committed.
    pub incarnation: i64,
    /// The last record's place.
    pub position: Position,
    /// The last record's time.
    pub at: Time,
    /// The transcript's last message.
    pub last_seq: Seq,
    /// The conversation's state.
    pub snapshot: Vec<u8>,
    /// What lists search by.
    pub listing: Listing,
}

/// One step of a conversation's log.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Its place.
    pub position: Position,
    /// When the step was taken.
    pub at: Time,
    /// What was committed as [`super::Commit::record`].
    pub bytes: Vec<u8>,
}

/// The input ids of a run of records, by which redelivered inputs are known without an index.
#[derive(Clone, Debug, PartialEq)]
pub struct IdBlock {
    /// The place of the commit that wrote it.
    pub position: Position,
    /// What was committed as [`super::Commit::id_block`].
    pub bytes: Vec<u8>,
}

impl IdBlock {
    /// A commit has a block exactly when its position is a multiple of this.
    pub const RECORDS: u64 = 32;
}

/// What a session needs to come back into memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    /// The head.
    pub head: Head,
    /// The newest records, oldest first.
    pub records: Vec<Record>,
    /// The id blocks, oldest first. Older ones than were asked for do no harm.
    pub id_blocks: Vec<IdBlock>,
    /// Another replica is the holder, and its lease has not run out.
    pub held_elsewhere: bool,
    /// The inbox is not empty.
    pub has_inbox: bool,
}

/// Where a read of the log begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// At this place, which is at least 1.
    At(Position),
    /// At the first record whose [`super::Commit::last_seq`] is greater than this.
    AfterMessage(Seq),
}

/// The wake-ups that were claimed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Due {
    /// Whose they are.
    pub conversations: Vec<Text>,
    /// The earliest wake-up that is stored after this claim.
    pub next: Option<Time>,
}

/// An input that reached a replica other than the holder.
#[derive(Clone, Debug, PartialEq)]
pub struct InboxEntry {
    /// Names it within the store.
    pub id: u64,
    /// What was pushed.
    pub input: Vec<u8>,
}
