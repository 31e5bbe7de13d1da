//! The runtime of Turnwise, on ractor.
//!
//! [`Turnwise`] is the handle. Behind it, each live conversation has a session actor that steps the engine, commits
//! to the [`Store`](store::Store), and only then acts. Node actors call the [`Model`], the [`Tool`]s and the
//! [`Router`], and a tool-flow actor runs a flow for an agent.

mod directory;
mod environment;
mod error;
mod handle;
mod hub;
mod log;
mod node;
mod ports;
mod runtime;
mod session;
mod settings;
mod telemetry;
mod timers;
mod tool_flow;
mod upkeep;
mod versions;

pub use environment::Environment;
pub use error::Error;
pub use handle::{
    Answer, Delivery, Outbox, Page, Receipt, Subscription, Summary, Turnwise, Update,
};
pub use log::{Briefing, Recorded, ShownRequest};
pub use ports::{Clock, ManualClock, Model, Ports, Preview, Router, SystemClock, Tool, store};
pub use settings::{OutboxPolicy, Settings};
pub use telemetry::{Figures, conversation_hash};
