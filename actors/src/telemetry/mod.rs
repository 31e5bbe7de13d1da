//! Metrics and spans. Neither ever holds what a customer wrote, or a conversation's id.

mod metrics;
mod spans;
mod tally;

use std::{
    hash::{BuildHasher, RandomState},
    sync::LazyLock,
};

pub(crate) use self::{
    metrics::Metrics,
    spans::{Turn, call_span, tool_flow_span},
};
pub use tally::Figures;

/// What logs and spans show in place of a conversation's id. An id may hold a phone number, and a plain hash of one is
/// undone by trying them all, so this one has a key that never leaves the process.
pub fn conversation_hash(conversation: &str) -> String {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    format!("{:016x}", KEY.hash_one(conversation))
}
