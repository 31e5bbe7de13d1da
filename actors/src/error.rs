//! Why the handle did not do what it was asked.

use serde::{Deserialize, Serialize};
use turnwise_engine::Refusal;

use crate::store::StoreError;

/// Why the handle did not do what it was asked. Each kind names the HTTP status that suits it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Error {
    /// The input or the conversation's id is malformed (400).
    #[error("{0}")]
    Invalid(String),
    /// Nothing is stored of this conversation (404).
    #[error("there is no such conversation")]
    NotFound,
    /// The action does not fit where the conversation stands, such as an approval that is settled already (409).
    #[error("{0}")]
    Conflict(String),
    /// The input is past a limit of size (413).
    #[error("{0}")]
    TooLarge(String),
    /// Too many inputs wait in this one conversation (429).
    #[error(
        "too many inputs are waiting in this conversation; send it again when the turn has ended"
    )]
    Busy,
    /// Too many inputs are under way in this process (503).
    #[error("too many inputs are under way; send it again in a moment")]
    Overloaded,
    /// The store is full or away (503). An input is not acknowledged: send it again with the same id.
    #[error("{0}")]
    Unavailable(String),
    /// The runtime is stopping or has stopped (503).
    #[error("Turnwise is shutting down; send it again, with the same id, once it is back")]
    Stopped,
    /// The project, a provider or the store cannot be used as it is set up.
    #[error("{0}")]
    Setup(String),
    /// Stored data is damaged, or Turnwise has a bug (500).
    #[error("{0}")]
    Internal(String),
}

impl Error {
    /// Whether the same call may succeed later.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Error::Busy | Error::Overloaded | Error::Unavailable(_) | Error::Stopped)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Error {
        let message = refusal.to_string();
        match refusal {
            Refusal::TooLarge { .. } => Error::TooLarge(message),
            Refusal::Invalid(_) | Refusal::SeveralGates(_) => Error::Invalid(message),
            Refusal::Backlog => Error::Busy,
            Refusal::NoGate | Refusal::NotHeld | Refusal::HeldBy(_) => Error::Conflict(message),
        }
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Error {
        match error {
            StoreError::Unusable(message) => Error::Setup(message),
            StoreError::Conflict | StoreError::Unavailable(_) => {
                Error::Unavailable(error.to_string())
            }
        }
    }
}

impl From<turnwise_engine::SnapshotError> for Error {
    fn from(error: turnwise_engine::SnapshotError) -> Error {
        Error::Internal(error.to_string())
    }
}
