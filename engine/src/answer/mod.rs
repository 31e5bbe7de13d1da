//! Reads answers as people type them. What could mean two things is not read at all.

mod date;
mod number;
mod question;
mod text;
mod time;
mod unit;

pub(crate) use question::Question;
use serde_json::Value;
pub(crate) use text::fold;

use crate::{
    Project, Text, Time,
    project::{Phrase, Schema},
};

/// The longest answer that is read as anything but text, in bytes.
const MAX_TYPED_BYTES: usize = 256;

/// What the meaning of an answer depends on.
pub(crate) struct Setting<'a> {
    pub language: Option<&'a str>,
    pub now: Time,
    pub project: &'a Project,
    pub question: &'a Question,
}

/// The readings that a schema calls for, worked out once.
#[derive(Default)]
pub(crate) struct Reader {
    /// The listed values, each with its folded spelling.
    choices: Vec<(Text, Value)>,
    boolean: bool,
    number: bool,
    text: bool,
    calendar: Vec<time::Format>,
    /// Whether a text must fit a pattern or a format, so that other spellings are worth a try.
    coded: bool,
}

impl Reader {
    pub fn for_schema(schema: &Value) -> Reader {
        let mut reader = Reader::default();
        reader.learn(schema);
        reader.text |= !reader.boolean && !reader.number;
        reader
    }

    fn learn(&mut self, schema: &Value) {
        let list = |key: &str| {
            schema[key].as_array().map_or(std::slice::from_ref(&schema[key]), Vec::as_slice)
        };
        for name in list("type").iter().filter_map(Value::as_str) {
            self.boolean |= name == "boolean";
            self.number |= name == "number" || name == "integer";
            self.text |= name == "string";
        }
        for choice in list("enum").iter().chain(schema.get("const")) {
            self.boolean |= choice.is_boolean();
            self.number |= choice.is_number();
            self.choices
                .extend(choice.as_str().and_then(spelling).map(|folded| (folded, choice.clone())));
        }
        self.calendar.extend(schema["format"].as_str().and_then(time::Format::named));
        self.coded |= schema.get("pattern").or(schema.get("format")).is_some();
        let variants =
            ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array());
        variants.flatten().for_each(|variant| self.learn(variant));
    }

    pub fn read(&self, answer: &str, schema: &Schema, setting: &Setting) -> Option<Value> {
        let answer = text::trim(answer);
        if answer.is_empty() {
            return None;
        }
        let fit = |value: Value| schema.accepts(&value).then_some(value);
        let typed = (self.number || self.boolean) && answer.len() <= MAX_TYPED_BYTES;
        if let Some(value) = typed.then(|| self.typed(answer, setting)).flatten().and_then(fit) {
            return Some(value);
        }
        let verbatim =
            (self.text || !self.choices.is_empty()).then(|| fit(answer.into())).flatten();
        if verbatim.is_some() || answer.len() > MAX_TYPED_BYTES {
            return verbatim;
        }
        let plain = text::plain(answer);
        (self.choice(answer, setting).and_then(fit))
            .or_else(|| {
                self.calendar.iter().find_map(|format| fit(format.read(&plain, setting)?.into()))
            })
            .or_else(|| {
                text::respellings(&plain).filter(|_| self.coded).find_map(|code| fit(code.into()))
            })
    }

    fn typed(&self, answer: &str, setting: &Setting) -> Option<Value> {
        let number = || {
            let answer = text::plain(answer);
            let answer = answer.trim_end_matches(['.', '!', ' ']);
            let read = |amount: &str| number::read(amount, setting.language);
            read(answer).or_else(|| read(&setting.question.units.strip(answer)?))
        };
        self.number
            .then(number)
            .flatten()
            .or_else(|| self.boolean.then(|| truth(answer, setting)).flatten().map(Value::from))
    }

    /// The one listed value that the answer spells. `yep` spells a listed `yes`.
    fn choice(&self, answer: &str, setting: &Setting) -> Option<Value> {
        let only = |matches: &dyn Fn(&Text) -> bool| {
            let mut found = self.choices.iter().filter(|(folded, _)| matches(folded));
            found.next().filter(|_| found.next().is_none()).map(|(_, value)| value.clone())
        };
        let answer = spelling(answer)?;
        only(&|choice| *choice == answer).or_else(|| {
            let meant = truth(&answer, setting)?;
            only(&|choice| truth(choice, setting) == Some(meant))
        })
    }
}

/// `store_credit`, `Store-Credit` and `store credit` are spelled alike.
fn spelling(text: &str) -> Option<Text> {
    let joins = |at: usize| {
        text[..at].ends_with(char::is_alphabetic) && text[at + 1..].starts_with(char::is_alphabetic)
    };
    let spaced = text
        .char_indices()
        .map(|(at, c)| if matches!(c, '_' | '-') && joins(at) { ' ' } else { c });
    fold(&spaced.collect::<String>(), MAX_TYPED_BYTES)
}

fn truth(answer: &str, setting: &Setting) -> Option<bool> {
    match setting.project.lines.phrase(answer, setting.language) {
        Some(Phrase::Yes) => Some(true),
        Some(Phrase::No) => Some(false),
        _ => fold(answer, "false".len())?.parse().ok(),
    }
}
