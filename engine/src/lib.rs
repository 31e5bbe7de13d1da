//! The rules of Turnwise. Synchronous and pure: no runtime, clock, randomness or I/O.
//!
//! A [`Project`] is compiled once. [`Conversation::step`] then takes an [`Event`] and the time, and gives back a
//! [`Step`]: the [`Fact`]s to store, and the [`Effect`]s to start once they are stored.

mod answer;
pub mod check;
mod compile;
mod conversation;
mod event;
mod fact;
pub mod format;
mod input;
pub mod load;
pub mod model;
pub mod outline;
pub mod project;
pub mod routing;
pub mod template;
pub mod tool;
mod values;
mod view;

pub use conversation::{
    Catalog, Checkpoint, Conversation, Redaction, SnapshotError, ToolFlow, ToolFlowStep, ToolResult,
};
pub use event::{Effect, Event, Refusal, Step};
pub use fact::{Button, Cause, Decided, Fact, Message, OwnerChange, Role, TurnEnd};
pub use input::{Channel, Content, Input, OperatorAction};
pub use project::Project;
pub use values::{GateId, MASK, Name, Object, Seq, Text, Ticket, Time, Token, VersionId};
pub use view::{Approver, CallControl, Ending, GateView, Handover, Owner, Status, View};
