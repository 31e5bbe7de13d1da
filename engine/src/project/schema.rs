//! Compiled JSON Schemas, and the variables that they guard.

use std::sync::Arc;

use jsonschema::{PatternOptions, Validator};
use serde_json::Value;

use crate::{
    Name,
    answer::{Reader, Setting},
};

/// The most memory that one compiled pattern may take, in bytes.
pub(crate) const MAX_PATTERN_BYTES: usize = 2 << 20;

/// How often a schema's pattern may go back and try again on one text.
const MAX_BACKTRACKS: usize = 100_000;

#[derive(Clone)]
pub(crate) struct Schema {
    pub json: Arc<Value>,
    validator: Arc<Validator>,
}

impl Schema {
    /// The error has the JSON pointer of the fault within the schema, and the reason.
    pub fn new(json: Value) -> Result<Schema, (String, String)> {
        let patterns = PatternOptions::fancy_regex()
            .backtrack_limit(MAX_BACKTRACKS)
            .size_limit(MAX_PATTERN_BYTES);
        let options =
            jsonschema::options().should_validate_formats(true).with_pattern_options(patterns);
        match options.build(&json) {
            Ok(validator) => Ok(Schema { json: Arc::new(json), validator: Arc::new(validator) }),
            Err(error) => Err((error.instance_path().to_string(), error.to_string())),
        }
    }

    pub fn accepts(&self, value: &Value) -> bool {
        self.validator.is_valid(value)
    }

    /// The error says where and why, for a model or an author, and never quotes the value.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        if self.accepts(value) {
            return Ok(());
        }
        let reasons = self.validator.iter_errors(value).take(3).map(|error| {
            let place = match error.instance_path().as_str().strip_prefix('/') {
                Some(pointer) => format!("`{pointer}`"),
                None => "the value".into(),
            };
            error.masked_with(place).to_string()
        });
        Err(reasons.collect::<Vec<_>>().join("; "))
    }
}

pub(crate) struct Variable {
    pub name: Name,
    /// Without `sensitive` and `keep`.
    pub schema: Schema,
    pub sensitive: bool,
    pub keep: bool,
    pub default: Option<Value>,
    pub reader: Reader,
}

impl Variable {
    /// Reads a typed answer as a value that fits the schema. `None` when it does not fit, or is ambiguous.
    pub fn read(&self, text: &str, setting: &Setting) -> Option<Value> {
        self.reader.read(text, &self.schema, setting)
    }
}
