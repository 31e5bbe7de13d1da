//! One scripted answer, as a scenario writes it.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use turnwise_engine::{
    Name, Object,
    model::{Call, Decision, ModelError},
};

/// What the model answers to one call, and what it must have been shown. The default one answers nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScriptEntry {
    /// Text for the customer.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub say: String,
    /// The exit that it chooses, or several at once.
    #[serde(deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrList<Name>")]
    pub exit: Vec<Name>,
    /// The data that goes with the exit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    /// The variables that it writes.
    #[serde(skip_serializing_if = "Object::is_empty")]
    pub set: Object,
    /// The tools that it calls, each as `{tool: arguments}`.
    #[serde(deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrList<Object>")]
    pub call: Vec<Object>,
    /// Where it routes the message. Several names fit equally.
    #[serde(deserialize_with = "list", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrList<Name>")]
    pub route: Vec<Name>,
    /// How the call fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fail: Option<ScriptedFailure>,
    /// Texts that the request must hold.
    #[serde(deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrList<String>")]
    pub sees: Vec<String>,
    /// Texts that the request must not hold.
    #[serde(deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "OneOrList<String>")]
    pub never_sees: Vec<String>,
}

/// How a scripted call fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScriptedFailure {
    /// The model answers with an error.
    Error,
    /// The model does not answer in time.
    Timeout,
}

impl ScriptEntry {
    /// Says this to the customer.
    pub fn say(self, text: impl Into<String>) -> ScriptEntry {
        ScriptEntry { say: text.into(), ..self }
    }

    /// Chooses this exit.
    pub fn exit(mut self, name: impl Into<Name>) -> ScriptEntry {
        self.exit.push(name.into());
        self
    }

    /// Supplies this data with the exit.
    pub fn data(self, data: Value) -> ScriptEntry {
        ScriptEntry { data: Some(data), ..self }
    }

    /// Writes a variable.
    pub fn set(mut self, variable: impl Into<String>, value: impl Into<Value>) -> ScriptEntry {
        self.set.insert(variable.into(), value.into());
        self
    }

    /// Calls a tool.
    pub fn call(mut self, tool: impl Into<String>, args: Value) -> ScriptEntry {
        self.call.push(Object::from_iter([(tool.into(), args)]));
        self
    }

    /// Routes the message to this agent or flow.
    pub fn route(mut self, name: impl Into<Name>) -> ScriptEntry {
        self.route.push(name.into());
        self
    }

    /// Fails in place of answering.
    pub fn fail(self, failure: ScriptedFailure) -> ScriptEntry {
        ScriptEntry { fail: Some(failure), ..self }
    }

    /// Expects the request to hold this text.
    pub fn sees(mut self, text: impl Into<String>) -> ScriptEntry {
        self.sees.push(text.into());
        self
    }

    /// Expects the request not to hold this text.
    pub fn never_sees(mut self, text: impl Into<String>) -> ScriptEntry {
        self.never_sees.push(text.into());
        self
    }

    pub(super) fn answer(self) -> Result<Decision, ModelError> {
        let call = |name: Name, args: Value| {
            Call::new(name, if args.is_null() { json!({}) } else { args })
        };
        match self.fail {
            Some(ScriptedFailure::Timeout) => Err(ModelError::Timeout),
            Some(ScriptedFailure::Error) => {
                Err(ModelError::Failed("the script says to fail".into()))
            }
            None => Ok(Decision {
                say: self.say,
                exits: self
                    .exit
                    .into_iter()
                    .map(|name| call(name, self.data.clone().into()))
                    .collect(),
                calls: self
                    .call
                    .into_iter()
                    .flatten()
                    .map(|(name, args)| call(name.into(), args))
                    .collect(),
                set: self.set,
                routes: self.route,
                ..Decision::default()
            }),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a name (for `call`, a `{tool: arguments}`), or a list of them"
)]
enum OneOrList<T> {
    List(Vec<T>),
    One(T),
}

fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    Ok(match OneOrList::deserialize(deserializer)? {
        OneOrList::List(items) => items,
        OneOrList::One(item) => vec![item],
    })
}

/// YAML reads an unquoted `0042` as the number 42, and a check for that would not be the one that was written.
fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    list(deserializer).map_err(|_| {
        serde::de::Error::custom("expected a text or a list of texts; put a number in quotes")
    })
}
