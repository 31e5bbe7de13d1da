//! Implementations of the [`Model`](turnwise_actors::Model) port.

mod scripted;

pub use scripted::{ScriptEntry, ScriptFault, ScriptedFailure, ScriptedModel};
