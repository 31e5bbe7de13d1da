//! The runtime of Turnwise, on ractor.
//!
//! [`Turnwise`] is the handle. Behind it, each live conversation has a session actor that steps the engine, commits
//! to the [`Store`](store::Store), and only then acts. Node actors call the [`Model`], the [`Tool`]s and the
//! [`Router`], and a tool-flow actor runs a flow for an agent.

mod error;
mod handle;
mod ports;
mod settings;

pub use error::Error;
pub use handle::{
    Answer, Delivery, Figures, Outbox, Page, Receipt, Recorded, ShownRequest, Subscription,
    Summary, Turnwise, Update,
};
pub use ports::{Clock, ManualClock, Model, Ports, Preview, Router, SystemClock, Tool, store};
pub use settings::{OutboxPolicy, Settings};
