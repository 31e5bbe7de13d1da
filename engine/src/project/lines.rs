//! Messages for the customer, and the engine's own lines and words.

use serde_json::Value;

use crate::{
    Button, Text,
    template::{Scope, TemplateError},
};

/// A message whose text and labels may be given by language.
pub(crate) struct MessageTemplate {}

/// A message that is ready to send.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rendered {
    pub text: Text,
    pub buttons: Vec<Button>,
    pub channel: Option<Box<Value>>,
}

impl MessageTemplate {
    pub fn render(
        &self,
        _scope: &dyn Scope,
        _language: Option<&str>,
    ) -> Result<Rendered, TemplateError> {
        todo!()
    }
}

/// The project's `messages`, over the defaults. A line that is set to an empty text is not sent.
pub(crate) struct Lines {
    pub error: MessageTemplate,
    /// Sent before the question is repeated, when an `ask` has no `retry`.
    pub invalid_answer: MessageTemplate,
    pub stale_button: MessageTemplate,
    pub handover: MessageTemplate,
    /// The question of a confirmation that has no `text`.
    pub confirm: MessageTemplate,
    /// An execution was cancelled, and the turn has said nothing else.
    pub cancelled: MessageTemplate,
    /// A confirmation went unanswered.
    pub timed_out: MessageTemplate,
    /// The customer writes while a `wait` node or an operator's approval is pending.
    pub waiting: MessageTemplate,
    /// An earlier answer was corrected.
    pub corrected: MessageTemplate,
    /// An earlier answer can no longer be corrected.
    pub correction_refused: MessageTemplate,
    /// Stands above the buttons that offer several flows or agents.
    pub which_one: MessageTemplate,
}

/// The lists of words in `messages`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phrase {
    Yes,
    No,
    Repeat,
    Cancel,
    Human,
}

impl Lines {
    /// The list that holds this whole message, whatever its case, spacing and closing `.` or `!`.
    pub fn phrase(&self, _text: &str, _language: Option<&str>) -> Option<Phrase> {
        todo!()
    }

    /// The list's first word, as a button shows it.
    pub fn label(&self, _phrase: Phrase, _language: Option<&str>) -> Text {
        todo!()
    }
}
