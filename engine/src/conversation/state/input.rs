//! Inputs as the session keeps them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Name, Seq, Text, Time, routing::Intent, values::is_default};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::conversation) enum Stimulus {
    Text(Text),
    Button {
        id: Text,
        label: Text,
        of: Option<Seq>,
    },
    Event(Name),
    /// A `start_message`.
    Start(Text),
}

/// An input that has been stored, and not yet acted on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct Arrived {
    pub what: Stimulus,
    pub data: Option<Box<Value>>,
    /// A customer message's place in the transcript.
    pub seq: Seq,
    pub written_at: Time,
}

/// What templates read as `input`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct Current {
    pub what: Stimulus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Box<Value>>,
    /// Nothing has consumed it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fresh: bool,
    /// It answers an `ask` into a sensitive variable.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub routed: bool,
    /// The local router's short list, once it has been asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guesses: Option<Vec<(Intent, f32)>>,
}

/// Meanings of a message that the customer has been asked to choose between.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct Choices {
    pub message: Current,
    pub intents: Vec<Intent>,
}

/// What is kept of the latest page.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct Page {
    /// Empty unless some agent node sees it.
    pub text: Text,
    /// The `css` selectors that match it.
    pub matches: Vec<Name>,
}

impl Stimulus {
    pub fn text(&self) -> Option<&Text> {
        match self {
            Stimulus::Text(text) | Stimulus::Start(text) | Stimulus::Button { label: text, .. } => {
                Some(text)
            }
            Stimulus::Event(_) => None,
        }
    }

    pub fn is_from_customer(&self) -> bool {
        matches!(self, Stimulus::Text(_) | Stimulus::Button { .. })
    }
}

impl Current {
    pub fn new(what: Stimulus, data: Option<Box<Value>>) -> Current {
        let fresh = !matches!(what, Stimulus::Start(_));
        Current { what, data, fresh, secret: false, routed: false, guesses: None }
    }

    /// The customer's words, while nothing has consumed them.
    pub fn fresh_text(&self) -> Option<&Text> {
        match &self.what {
            Stimulus::Text(text) if self.fresh => Some(text),
            _ => None,
        }
    }
}
