//! Implementations of the [`Model`](turnwise_actors::Model) port.

mod openai;
mod scripted;

pub use openai::OpenAi;
pub use scripted::{ScriptEntry, ScriptFault, ScriptedFailure, ScriptedModel};
