//! What an embedder can tune.

use std::{sync::Arc, time::Duration};

use turnwise_engine::{Fact, Project};

use crate::store::Lane;

/// Picks the facts that go into the outbox, given the current project, the conversation's id and the fact. It runs
/// inside every step, so it must be quick. A customer's own messages are never put to it.
pub type OutboxPolicy = Arc<dyn Fn(&Project, &str, &Fact) -> Option<Lane> + Send + Sync>;

/// The runtime's limits and habits.
#[derive(Clone)]
pub struct Settings {
    /// Inputs whose turn has not ended, over all conversations. One more is [`crate::Error::Overloaded`].
    pub max_inputs: usize,
    /// The same within one conversation. One more is [`crate::Error::Busy`].
    pub max_inputs_per_conversation: usize,
    /// Sessions that stay in memory between turns. Those beyond it leave as soon as their turn ends.
    pub max_sessions: usize,
    /// A session leaves memory after between one and two of these without work.
    pub idle: Duration,
    /// Erase a conversation that has been still for this long, with nothing pending. `None` keeps it for good.
    pub retention: Option<Duration>,
    /// How long a clean shutdown waits for running turns. What is left goes on after the next start.
    pub shutdown_grace: Duration,
    /// What goes into the outbox. With `None`, replies reach only callers and subscribers.
    pub outbox: Option<OutboxPolicy>,
    /// Whether this runtime wakes conversations for their timers and their unfinished turns. Turn it off in a process
    /// that shares a store and must leave other conversations alone.
    pub wake_ups: bool,
    /// Whether this runtime reports to the process's `metrics` recorder.
    pub metrics: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            max_inputs: 32_768,
            max_inputs_per_conversation: 64,
            max_sessions: 131_072,
            idle: Duration::from_secs(120),
            retention: None,
            shutdown_grace: Duration::from_secs(20),
            outbox: None,
            wake_ups: true,
            metrics: true,
        }
    }
}
