//! Compiled JSON Schemas, and the variables that they guard.

use std::sync::Arc;

use serde_json::Value;

use super::Lines;
use crate::{Name, Time};

pub(crate) struct Schema {
    pub json: Arc<Value>,
}

impl Schema {
    /// The error says where and why, for a model or an author, and never quotes the value.
    pub fn check(&self, _value: &Value) -> Result<(), String> {
        todo!()
    }
}

pub(crate) struct Variable {
    pub name: Name,
    /// Without `sensitive` and `keep`.
    pub schema: Schema,
    pub sensitive: bool,
    pub keep: bool,
    pub default: Option<Value>,
}

impl Variable {
    /// Reads a typed answer as a value that fits the schema. `None` when it does not fit, or is ambiguous.
    pub fn read(
        &self,
        _text: &str,
        _language: Option<&str>,
        _now: Time,
        _lines: &Lines,
    ) -> Option<Value> {
        todo!()
    }
}
