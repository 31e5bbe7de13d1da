//! Messages for the customer, and the engine's own lines and words.

use serde_json::Value;

use super::ByLanguage;
use crate::{
    Button, Text,
    answer::fold,
    template::{Scope, Template, TemplateError, ValueTemplate},
};

/// A message whose text and labels may be given by language.
pub(crate) struct MessageTemplate {
    pub text: ByLanguage<Template>,
    pub buttons: ButtonsTemplate,
    pub channel: Option<Box<ValueTemplate>>,
}

pub(crate) enum ButtonsTemplate {
    List(Vec<ButtonTemplate>),
    Expression(Box<ValueTemplate>),
}

pub(crate) struct ButtonTemplate {
    /// Without one, the label in the fallback language is the id, so that it is the same for every customer.
    pub id: Option<Template>,
    pub label: ByLanguage<Template>,
}

/// A message that is ready to send.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rendered {
    pub text: Text,
    pub buttons: Vec<Button>,
    pub channel: Option<Box<Value>>,
}

impl MessageTemplate {
    #[inline(always)]
    pub fn render(
        &self,
        scope: &dyn Scope,
        language: Option<&str>,
    ) -> Result<Rendered, TemplateError> {
        let buttons = match &self.buttons {
            ButtonsTemplate::List(buttons) if buttons.is_empty() => Vec::new(),
            buttons => buttons.render(scope, language)?,
        };
        Ok(Rendered {
            text: self.text.get(language).render(scope)?,
            buttons,
            channel: self
                .channel
                .as_ref()
                .map(|form| form.render(scope).map(Box::new))
                .transpose()?,
        })
    }
}

impl ButtonsTemplate {
    fn render(
        &self,
        scope: &dyn Scope,
        language: Option<&str>,
    ) -> Result<Vec<Button>, TemplateError> {
        match self {
            ButtonsTemplate::List(buttons) => {
                buttons.iter().map(|button| button.render(scope, language)).collect()
            }
            ButtonsTemplate::Expression(list) => computed_buttons(&list.render(scope)?, scope)
                .ok_or_else(|| {
                    TemplateError(
                        "`buttons` must give a list of labels, or of `{id, label}`".into(),
                    )
                }),
        }
    }
}

impl ButtonTemplate {
    fn render(&self, scope: &dyn Scope, language: Option<&str>) -> Result<Button, TemplateError> {
        let id = self.id.as_ref().unwrap_or(&self.label.fallback).render(scope)?;
        Ok(Button { id, label: self.label.get(language).render(scope)? })
    }
}

fn computed_buttons(list: &Value, scope: &dyn Scope) -> Option<Vec<Button>> {
    let text = |value: &Value| match value {
        Value::String(text) => Some(Text::from(text)),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
        _ => None,
    };
    let button = |item: &Value| {
        let label = text(item.get("label").unwrap_or(item))?;
        let id = item.get("id").map_or(Some(label.clone()), text)?;
        Some(Button { id, label: scope.mask(&label).map_or(label, Text::from) })
    };
    list.as_array()?.iter().map(button).collect()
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
    /// Stands above the button that offers a single guess.
    pub did_you_mean: MessageTemplate,
    /// A list for each [`Phrase`], in its order.
    pub words: [ByLanguage<WordList>; 5],
    /// The bytes of the longest word, folded.
    pub longest_word: usize,
    /// The [`opening`] of every word.
    pub openings: foldhash::HashSet<u64>,
}

#[derive(Default)]
pub(crate) struct WordList {
    pub label: Text,
    pub folded: Vec<Text>,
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

/// The ASCII letters that a text begins with, up to eight, in lower case. Folding an ASCII text leaves them as they are.
pub(crate) fn opening(text: &str) -> Option<u64> {
    let letters = text.bytes().take(8).take_while(u8::is_ascii_alphabetic);
    letters.map(|letter| u64::from(letter.to_ascii_lowercase())).reduce(|all, next| all << 8 | next)
}

impl Lines {
    /// The list that holds this whole message, whatever its case, spacing and closing `.` or `!`.
    pub fn phrase(&self, text: &str, language: Option<&str>) -> Option<Phrase> {
        const PHRASES: [Phrase; 5] =
            [Phrase::Yes, Phrase::No, Phrase::Repeat, Phrase::Cancel, Phrase::Human];
        // Most answers are no phrase, and their first letters show that without the cost of folding.
        if opening(text).is_some_and(|it| !self.openings.contains(&it)) && text.is_ascii() {
            return None;
        }
        let text = fold(text, self.longest_word)?;
        let find = |language| {
            PHRASES
                .into_iter()
                .find(|phrase| self.words[*phrase as usize].get(language).folded.contains(&text))
        };
        find(language).or_else(|| language.and_then(|_| find(None)))
    }

    /// The list's first word, as a button shows it.
    pub fn label(&self, phrase: Phrase, language: Option<&str>) -> Text {
        self.words[phrase as usize].get(language).label.clone()
    }
}
