//! The limits that a project can set.

use std::time::Duration;

/// What keeps a conversation from running away.
#[derive(Clone, Debug, PartialEq)]
pub struct Limits {
    /// Hops in a session.
    pub transfers: u32,
    /// Tool flow runs since the customer last wrote.
    pub tool_flow_calls: u32,
    /// One agent's model calls in a turn.
    pub max_steps: u32,
    /// Model calls in a turn, over all hops.
    pub model_calls: u32,
    /// Nodes entered in a turn.
    pub node_steps: u32,
    /// Messages in the history window.
    pub history: usize,
    /// Shared history and arguments together, as UTF-8 JSON; also a tool's result as a model reads it.
    pub transfer_bytes: usize,
    /// Messages that are shared in a transfer.
    pub transfer_messages: usize,
    /// One message, and its data.
    pub message_bytes: usize,
    /// The silence that ends a session.
    pub session_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            transfers: 20,
            tool_flow_calls: 4,
            max_steps: 10,
            model_calls: 30,
            node_steps: 1_000,
            history: 50,
            transfer_bytes: 32_768,
            transfer_messages: 50,
            message_bytes: 65_536,
            session_timeout: Duration::from_secs(24 * 60 * 60),
        }
    }
}
