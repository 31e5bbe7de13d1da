//! What goes into a step, and what comes out of it.

use crate::{
    Checkpoint, Fact, GateId, Input, Name, Redaction, Ticket, Token, ToolFlow, ToolResult,
    model::{Decision, ModelError, ModelRequest},
    routing::{Guess, RouterRequest},
    tool::{ToolError, ToolRequest},
};

/// Something that happened to a conversation.
#[derive(Debug)]
pub enum Event {
    /// Somebody sent an input.
    Input(Input),
    /// A model call ended.
    Model(Token, Result<Box<Decision>, ModelError>),
    /// A tool call ended.
    Tool(Token, Result<serde_json::Value, ToolError>),
    /// The local router answered. `None` says that there is none, or that it failed.
    Router(Token, Option<Guess>),
    /// A tool flow is about to act on the outside, and waits until this step is stored.
    Checkpoint(Box<Checkpoint>),
    /// A tool flow ended.
    ToolResult(Box<ToolResult>),
    /// Time passed: whatever is due fires.
    Tick,
    /// The conversation was loaded, and the work that it had under way is lost: start it again, or give it up.
    Resume,
    /// Stepping an event panicked, and the conversation was loaded again. The event is set aside, the customer is
    /// told, and the session ends. When the event was an input, the step has a ticket for it.
    Crashed {
        /// Whether the event was an input.
        on_input: bool,
    },
}

/// What one event led to. Store the facts and the conversation's snapshot together, and only then start the effects.
#[derive(Debug, Default)]
pub struct Step {
    /// The ticket of the input, if the event was one. The [`crate::TurnEnd`] that lists it answers it.
    pub ticket: Option<Ticket>,
    /// What happened, in order, with sensitive values masked.
    pub facts: Vec<Fact>,
    /// The outside work to start.
    pub effects: Vec<Effect>,
    /// False when the event was stale or nothing was due, so that there is nothing to store.
    pub changed: bool,
    /// Set when a sensitive variable got a value, which earlier facts may hold in the clear: the customer typed it
    /// unasked, or a tool returned it. Apply it to the session's stored facts, and rewrite them in this commit.
    pub redaction: Option<Redaction>,
}

/// Outside work. Its result comes back as an [`Event`] with the same token.
#[derive(Debug)]
pub enum Effect {
    /// Ask a model, and answer with [`Event::Model`].
    AskModel(Token, Box<ModelRequest>),
    /// Call an `http`, `native` or `mcp` tool once, within its timeout, and answer with [`Event::Tool`].
    CallTool(Token, Box<ToolRequest>),
    /// Ask the local router, and answer with [`Event::Router`].
    AskRouter(Token, Box<RouterRequest>),
    /// Run a tool flow, beginning with [`Event::Resume`].
    RunToolFlow(Box<ToolFlow>),
    /// Nobody waits for this model call any more.
    CancelModel(Token),
}

/// Why an input was not taken. The conversation is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    /// Past a limit of size.
    #[error("the {what} has {bytes} bytes, and the limit is {limit}")]
    TooLarge {
        /// The part that is too large.
        what: &'static str,
        /// Its size.
        bytes: usize,
        /// The most that is taken.
        limit: usize,
    },
    /// Malformed in itself.
    #[error("{0}")]
    Invalid(String),
    /// Too much is already waiting.
    #[error(
        "too many inputs are waiting in this conversation; send it again when the turn has ended"
    )]
    Backlog,
    /// There is no such confirmation for an operator to settle.
    #[error("no such confirmation is waiting for an operator; it may have been settled already")]
    NoGate,
    /// The action could mean any of these confirmations.
    #[error("several confirmations are waiting; name one as `gate`")]
    SeveralGates(Vec<GateId>),
    /// Released without being held.
    #[error("no human has this conversation")]
    NotHeld,
    /// Another operator has the conversation.
    #[error("{0} has this conversation; it must be released first")]
    HeldBy(Name),
}
