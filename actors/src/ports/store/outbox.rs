//! What waits to be delivered.

use turnwise_engine::Text;

/// Names an outbox entry within its store. It is never used again.
pub type OutboxId = u64;

/// Whom an entry is for. Each lane of a conversation keeps its own order, so that one cannot hold up the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lane {
    /// A reply, for the customer's channel.
    Customer,
    /// An announcement, such as of a waiting customer, for the business.
    Business,
}

/// An entry that was claimed.
#[derive(Clone, Debug, PartialEq)]
pub struct OutboxEntry {
    /// Its id.
    pub id: OutboxId,
    /// The conversation's id.
    pub conversation: Text,
    /// Its lane.
    pub lane: Lane,
    /// What was committed.
    pub bytes: Vec<u8>,
    /// As last postponed, and zero at first.
    pub attempts: u32,
    /// As last postponed, and zero at first.
    pub progress: u32,
}
