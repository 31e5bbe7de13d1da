//! Turnwise runs customer conversations. Fixed procedures are flows, open conversation belongs to agents, and control
//! passes between them, and to people, inside one conversation.
//!
//! [`load`] a project, set it up with a [`Builder`], and [`send`](Turnwise::send) it what customers write.

mod builder;
#[cfg(doctest)]
mod manual;
mod project_files;
pub mod scenario;

pub use builder::Builder;
pub use project_files::{LoadError, ProjectFiles, load, read_source};
pub use turnwise_actors::{
    Answer, Briefing, Clock, Delivery, Error, Figures, ManualClock, Model, Outbox, OutboxPolicy,
    Page, Ports, Preview, Receipt, Recorded, Router, Settings, ShownRequest, Subscription, Summary,
    SystemClock, Tool, Turnwise, Update, conversation_hash, store,
};
/// The rules, and all that they speak of. The names that most embedders need are also at this crate's root.
pub use turnwise_engine as engine;
pub use turnwise_engine::{
    Button, CallControl, Channel, Content, Fact, Input, Message, OperatorAction, Owner, Project,
    Role, Seq, Status, Time, View, tool::ToolError,
};
#[cfg(feature = "gateway")]
pub use turnwise_gateway as gateway;
#[cfg(feature = "router")]
pub use turnwise_providers::router;
pub use turnwise_providers::{Environment, models, stores, tools};
