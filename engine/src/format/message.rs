//! What customers read, and the words that the engine listens for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Map,
    section::{from_text, optional, section},
};

/// A template, or one for each language. The `language` variable chooses, and the first serves otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Localized {
    /// The same in every language.
    One(String),
    /// By language code.
    ByLanguage(#[schemars(schema_with = "by_language::<String>")] Map<String>),
}

impl Localized {
    /// The text that serves when the language is unset.
    pub(crate) fn fallback(&self) -> &str {
        match self {
            Localized::ByLanguage(texts) if let Some(text) = texts.get("default") => text,
            _ => self.texts().next().unwrap_or_default(),
        }
    }

    pub(crate) fn languages(&self) -> impl Iterator<Item = &str> {
        let texts = match self {
            Localized::One(_) => None,
            Localized::ByLanguage(texts) => Some(texts),
        };
        texts.into_iter().flat_map(Map::keys).map(|language| language.as_str())
    }

    /// Its text in each language.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        let (one, many) = match self {
            Localized::One(text) => (Some(text), None),
            Localized::ByLanguage(texts) => (None, Some(texts.values())),
        };
        one.into_iter().chain(many.into_iter().flatten()).map(String::as_str)
    }
}

fn by_language<T: JsonSchema>(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({
        "type": "object",
        "minProperties": 1,
        "propertyNames": {
            "title": "a language code, such as `en` or `pt-BR`",
            "pattern": "^(default|[a-zA-Z]{2,3}([-_][a-zA-Z0-9]{2,4})*)$",
        },
        "additionalProperties": generator.subschema_for::<T>(),
    })
}

/// A message for the customer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Message {
    /// Text with more.
    Full(Box<FullMessage>),
    /// Text alone.
    Text(Localized),
}

section! {
    /// A message with buttons, or in a channel's own form.
    pub struct FullMessage {
        optional {
            /// What it says.
            text: Option<Localized>,
            /// What the customer can press.
            buttons: Option<Buttons>,
            /// Passed to the channel in its own form, such as a WhatsApp template. Its texts are templates.
            channel: Option<Value>,
        }
    }
}

impl From<FullMessage> for Message {
    fn from(message: FullMessage) -> Message {
        Message::Full(Box::new(message))
    }
}

/// The buttons of a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Buttons {
    /// One `{{ expression }}` that gives a list of labels, or of `{id, label}`.
    Expression(String),
    /// The buttons themselves.
    List(Vec<Button>),
}

impl<B: Into<Button>, const N: usize> From<[B; N]> for Buttons {
    fn from(buttons: [B; N]) -> Buttons {
        Buttons::List(buttons.into_iter().map(Into::into).collect())
    }
}

/// One button.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Button {
    /// A label, and the id that a press stores.
    Named(NamedButton),
    /// A label that is also the id. Of several languages, the first gives the id.
    Label(Localized),
}

section! {
    /// A button whose id differs from its label.
    pub struct NamedButton {
        required {
            /// What a press stores.
            id: String,
            /// What it shows.
            label: Localized,
        }
        optional {}
    }
}

impl From<NamedButton> for Button {
    fn from(button: NamedButton) -> Button {
        Button::Named(button)
    }
}

from_text! {
    Localized => Localized::One,
    Message => |text| Message::Text(Localized::One(text)),
    Buttons => Buttons::Expression,
    Button => |label| Button::Label(Localized::One(label)),
}

/// Whole messages that mean one thing. The first is what a button shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Words {
    /// A single one.
    One(String),
    /// The same in every language.
    List(Vec<String>),
    /// By language code.
    ByLanguage(#[schemars(schema_with = "by_language::<Words>")] Map<Words>),
}

impl<const N: usize> From<[&str; N]> for Words {
    fn from(words: [&str; N]) -> Words {
        Words::List(words.map(String::from).into())
    }
}

optional!(Words);

section! {
    /// The engine's own lines and words. A line that is set to an empty text is not sent.
    pub struct Messages {
        optional {
            /// A turn failed, and no way out was wired for that.
            error: Option<Message>,
            /// An answer did not fit, and its `ask` has no `retry`.
            invalid_answer: Option<Message>,
            /// A button of an earlier message was pressed.
            stale_button: Option<Message>,
            /// A person is about to take over.
            handover: Option<Message>,
            /// The question of a confirmation that has no `text`.
            confirm: Option<Message>,
            /// A flow was cancelled, and nothing else was said.
            cancelled: Option<Message>,
            /// A confirmation went unanswered.
            timed_out: Option<Message>,
            /// The customer wrote during a `wait`, or before an operator's approval.
            waiting: Option<Message>,
            /// An earlier answer was corrected.
            corrected: Option<Message>,
            /// An earlier answer can no longer be corrected.
            correction_refused: Option<Message>,
            /// Stands above the buttons that offer several flows or agents.
            which_one: Option<Message>,
            /// Stands above the button that offers the only flow or agent that may fit.
            did_you_mean: Option<Message>,
            /// What approves a confirmation, and means true.
            yes: Option<Words>,
            /// What means false.
            no: Option<Words>,
            /// What asks for the question again.
            repeat: Option<Words>,
            /// What cancels a flow at a question.
            cancel: Option<Words>,
            /// What asks for a person at a question.
            human: Option<Words>,
        }
    }
}
