//! The variables that are set.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Name, project::Variable, values::is_default};

/// A session sets few, so a list is smaller and quicker than a map.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::conversation) struct Variables(Vec<Stored>);

/// It carries its own marks, so that it stays masked even if a later version no longer declares it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::conversation) struct Stored {
    pub name: Name,
    pub value: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sensitive: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: bool,
}

impl Variables {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Stored> {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|stored| stored.name == name).map(|stored| &stored.value)
    }

    /// Stores a value that has been validated. Null unsets.
    pub fn put(&mut self, variable: &Variable, value: Value) {
        let Variable { name, sensitive, keep, .. } = variable;
        match self.0.iter_mut().find(|stored| stored.name == *name) {
            _ if value.is_null() => self.0.retain(|stored| stored.name != *name),
            Some(stored) => {
                (stored.value, stored.sensitive) = (value, stored.sensitive || *sensitive)
            }
            None => {
                self.0.reserve_exact(1);
                self.0.push(Stored {
                    name: name.clone(),
                    value,
                    sensitive: *sensitive,
                    keep: *keep,
                });
            }
        }
    }

    /// Follows a version's declaration: its marks, and its default if nothing is set.
    pub fn declare(&mut self, variable: &Variable) {
        match (self.0.iter_mut().find(|stored| stored.name == variable.name), &variable.default) {
            (Some(stored), _) => {
                (stored.sensitive, stored.keep) =
                    (stored.sensitive || variable.sensitive, variable.keep)
            }
            (None, Some(default)) => self.put(variable, default.clone()),
            (None, None) => {}
        }
    }

    /// Unsets the variables that are not marked `sensitive`, and hold what they should not.
    pub fn drop_unmarked_if(&mut self, is_unfit: impl Fn(&Value) -> bool) {
        self.0.retain(|stored| stored.sensitive || !is_unfit(&stored.value));
    }

    pub fn end_session(&mut self) {
        self.0.retain(|stored| stored.keep);
    }
}
