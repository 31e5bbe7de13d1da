//! Variables.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Object, values::is_default};

/// A variable: a JSON Schema, with a few keys more.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = with_usual_keywords)]
#[non_exhaustive]
pub struct Variable {
    /// The JSON Schema that every value must fit.
    #[serde(flatten)]
    pub schema: Object,
    /// Masks the value everywhere but in conditions and tools.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sensitive: bool,
    /// The value outlives the session.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: bool,
    /// Its value until something writes it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Value>,
}

impl Variable {
    /// A variable whose values fit this JSON Schema.
    pub fn new(schema: Value) -> Variable {
        let schema = match schema {
            Value::Object(schema) => schema,
            other => Object::from_iter([("allOf".into(), Value::Array(vec![other]))]),
        };
        Variable { schema, ..Variable::default() }
    }

    /// Sets [`sensitive`](field@Self::sensitive).
    #[must_use]
    pub fn sensitive(self, sensitive: bool) -> Variable {
        Variable { sensitive, ..self }
    }

    /// Sets [`keep`](field@Self::keep).
    #[must_use]
    pub fn keep(self, keep: bool) -> Variable {
        Variable { keep, ..self }
    }

    /// Sets [`default`](field@Self::default).
    #[must_use]
    pub fn default_value(self, value: impl Into<Value>) -> Variable {
        Variable { default: Some(value.into()), ..self }
    }
}

/// Lets editors complete the keywords of JSON Schema that variables use most.
fn with_usual_keywords(schema: &mut schemars::Schema) {
    let types = ["string", "number", "integer", "boolean", "array", "object"];
    let keywords = [
        ("type", json!({"description": "The kind of value.", "examples": types})),
        (
            "description",
            json!({"description": "What it holds, for a model that fills it.", "type": "string"}),
        ),
        ("enum", json!({"description": "The only values that it may hold.", "type": "array"})),
        (
            "pattern",
            json!({"description": "A regular expression that a text must match.", "type": "string"}),
        ),
        (
            "format",
            json!({"description": "A known form of text.", "examples": ["date", "date-time", "time", "email", "uri"]}),
        ),
        ("minimum", json!({"description": "The least number.", "type": "number"})),
        ("maximum", json!({"description": "The greatest number.", "type": "number"})),
        (
            "minLength",
            json!({"description": "The fewest characters.", "type": "integer", "minimum": 0}),
        ),
        (
            "maxLength",
            json!({"description": "The most characters.", "type": "integer", "minimum": 0}),
        ),
    ];
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.extend(keywords.map(|(keyword, schema)| (keyword.into(), schema)));
    }
}
