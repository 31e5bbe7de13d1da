//! The sensitive values of one run, which its report must not show.

use serde_json::Value;
use turnwise_engine::MASK;

use super::test_values::as_typed;

/// The engine masks what it reports. This masks what the scenario itself wrote, such as an expected value.
#[derive(Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, value: &Value) {
        let text = as_typed(value).trim().to_owned();
        if !text.is_empty() && text != MASK && !self.0.contains(&text) {
            self.0.push(text);
            // A secret that holds a shorter one goes first, or its rest would show.
            self.0.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        }
    }

    pub fn mask_text(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }

    pub fn mask(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.mask_text(text).into(),
            _ if self.0.contains(&value.to_string()) => MASK.into(),
            Value::Array(items) => items.iter().map(|item| self.mask(item)).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(key, field)| (key.clone(), self.mask(field))).collect()
            }
            _ => value.clone(),
        }
    }
}
