//! Masks sensitive values wherever they turn up: in a later message, a tool's result, a copy in another variable.

use serde_json::Value;

use super::state::State;
use crate::{MASK, Object, Text};

/// A shorter secret is masked only where it stands alone, so that a PIN of 42 leaves order 1425 readable.
const UNMISTAKABLE_LEN: usize = 6;

impl State {
    /// The texts to hide, in ASCII lower case.
    pub(super) fn secrets(&self) -> Vec<String> {
        let mut secrets = self.session.secrets.clone();
        for stored in self.variables.iter().filter(|stored| stored.sensitive) {
            collect_leaves(&stored.value, &mut secrets);
        }
        let typed = self
            .session
            .input
            .as_ref()
            .filter(|input| input.secret)
            .and_then(|input| input.what.text());
        secrets.extend(typed.map(|text| text.trim().to_ascii_lowercase()));
        secrets.retain(|secret| !secret.is_empty());
        secrets
    }

    pub(super) fn has_secrets(&self) -> bool {
        self.session.holds_secrets || self.variables.iter().any(|stored| stored.sensitive)
    }

    /// `None` when the text holds no secret.
    #[inline(always)]
    pub(super) fn masked(&self, text: &str) -> Option<String> {
        if self.has_secrets() { masked(text, &self.secrets()) } else { None }
    }

    #[inline(always)]
    pub(super) fn mask(&self, text: Text) -> Text {
        self.masked(&text).map_or(text, Text::from)
    }

    pub(super) fn mask_value(&self, value: &mut Value) {
        if self.has_secrets() {
            mask_leaves(value, &self.secrets());
        }
    }

    pub(super) fn masked_value(&self, value: &Value) -> Value {
        let mut value = value.clone();
        self.mask_value(&mut value);
        value
    }

    pub(super) fn masked_variables(&self) -> Object {
        let shown =
            |value, sensitive| if sensitive { MASK.into() } else { self.masked_value(value) };
        self.variables
            .iter()
            .map(|stored| (stored.name.to_string(), shown(&stored.value, stored.sensitive)))
            .collect()
    }
}

fn collect_leaves(value: &Value, leaves: &mut Vec<String>) {
    match value {
        Value::Null => {}
        Value::String(text) => leaves.push(text.trim().to_ascii_lowercase()),
        Value::Array(items) => items.iter().for_each(|item| collect_leaves(item, leaves)),
        Value::Object(fields) => fields.values().for_each(|field| collect_leaves(field, leaves)),
        Value::Number(_) | Value::Bool(_) => leaves.push(value.to_string()),
    }
}

pub(super) fn mask_leaves(value: &mut Value, secrets: &[String]) {
    let replacement = match value {
        Value::Null | Value::Bool(_) => None,
        Value::String(text) => masked(text, secrets),
        Value::Number(number) => masked(&number.to_string(), secrets),
        Value::Array(items) => return items.iter_mut().for_each(|item| mask_leaves(item, secrets)),
        Value::Object(fields) => {
            let mask_field = |(key, mut field): (String, Value)| {
                mask_leaves(&mut field, secrets);
                (masked(&key, secrets).unwrap_or(key), field)
            };
            return *fields = std::mem::take(fields).into_iter().map(mask_field).collect();
        }
    };
    if let Some(text) = replacement {
        *value = text.into();
    }
}

/// `None` when the text holds no secret.
pub(super) fn masked(text: &str, secrets: &[String]) -> Option<String> {
    // ASCII case folding keeps every byte where it is.
    let folded = text.to_ascii_lowercase();
    let mut spans: Vec<_> = secrets
        .iter()
        .flat_map(|secret| folded.match_indices(secret.as_str()))
        .map(|(start, found)| start..start + found.len())
        .filter(|span| span.len() >= UNMISTAKABLE_LEN || stands_alone(folded.as_bytes(), span))
        .collect();
    if spans.is_empty() {
        return None;
    }
    spans.sort_by_key(|span| span.start);
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for span in spans {
        if span.start >= copied {
            result.extend([&text[copied..span.start], MASK]);
        }
        copied = copied.max(span.end);
    }
    Some(result + &text[copied..])
}

fn stands_alone(text: &[u8], span: &std::ops::Range<usize>) -> bool {
    let runs_on = |outside: Option<&u8>, inside: u8| {
        outside.is_some_and(|outside| {
            (outside.is_ascii_digit() && inside.is_ascii_digit())
                || (outside.is_ascii_alphabetic() && inside.is_ascii_alphabetic())
        })
    };
    !runs_on(text[..span.start].last(), text[span.start])
        && !runs_on(text.get(span.end), text[span.end - 1])
}
