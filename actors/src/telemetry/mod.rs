//! Metrics and spans. Neither ever holds what a customer wrote, or a conversation's id.

mod metrics;
mod spans;
mod tally;

pub(crate) use self::{
    metrics::Metrics,
    spans::{Turn, call_span, tool_flow_span},
};
pub use tally::Figures;

/// What logs and spans show in place of a conversation's id, which may hold a phone number. It is a pseudonym: whoever
/// has the id can work it out.
pub fn conversation_hash(conversation: &str) -> String {
    format!("{:016x}", crate::log::stable_hash(conversation.as_bytes()))
}
