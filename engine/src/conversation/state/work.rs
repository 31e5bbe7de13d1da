//! Work that is under way outside the step.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Gate, State};
use crate::{
    Name, Text, Token, VersionId,
    model::{Entry, Opaque},
    tool::ToolError,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::conversation) enum Work {
    /// The router or a model is to be asked before this step ends.
    Due,
    Classifying(Token),
    Thinking(Token, Thought),
    Calling(Box<Batch>),
}

/// What a model has been asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::conversation) enum Thought {
    Agent,
    /// The data of the selector exit with this label.
    Fill(Name),
    Route,
    Repair,
    /// A summary for a `transfer` node.
    Summary,
}

/// The tool calls of one model reply, or the one of a `call` node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct Batch {
    pub version: VersionId,
    /// `None` for a `call` node.
    pub agent: Option<Name>,
    pub calls: Vec<OpenCall>,
    /// The exit to take if the calls succeed.
    pub exit: Option<ChosenExit>,
    pub opaque: Option<Opaque>,
    /// The customer's message that ended a deferral. It follows the results in the history.
    pub followed_by: Vec<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct ChosenExit {
    pub label: Name,
    pub data: Option<Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct OpenCall {
    pub id: Text,
    pub tool: Name,
    pub args: Value,
    pub state: CallState,
    /// Written by a model, for a tool that shares its history so.
    pub summary: Option<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::conversation) enum CallState {
    /// It needs a confirmation that has not been asked for yet.
    Unconfirmed,
    Gated(Box<Gate>),
    /// It waits for the customer's next message.
    Deferred,
    Ready,
    Summarising(Token),
    Running {
        token: Token,
        key: Text,
        attempts: u32,
    },
    InFlow(Token, Box<SavedFlow>),
    Done(Result<Value, ToolError>),
}

/// A tool flow at its last checkpoint.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct SavedFlow {
    pub state: State,
    pub history: Vec<Entry>,
}

impl Work {
    pub fn is_running(&self) -> bool {
        match self {
            Work::Calling(batch) => batch.calls.iter().any(|call| call.state.token().is_some()),
            Work::Due | Work::Classifying(_) | Work::Thinking(..) => true,
        }
    }

    pub fn awaits(&self, token: Token) -> bool {
        match self {
            Work::Due => false,
            Work::Classifying(awaited) | Work::Thinking(awaited, _) => *awaited == token,
            Work::Calling(batch) => batch.position(token).is_some(),
        }
    }
}

impl Batch {
    pub fn position(&self, token: Token) -> Option<usize> {
        self.calls.iter().position(|call| call.state.token() == Some(token))
    }
}

impl CallState {
    pub fn token(&self) -> Option<Token> {
        match self {
            CallState::Summarising(token)
            | CallState::Running { token, .. }
            | CallState::InFlow(token, _) => Some(*token),
            _ => None,
        }
    }
}
