//! Places in a project.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_engine::check::{Path, Segment};
use utoipa::ToSchema;

/// One step on the way from the top of a project to a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
#[schema(as = PathStep)]
pub enum Step {
    /// A position in a list, from 0.
    Index(usize),
    /// A key of a map.
    Key(String),
}

impl From<&str> for Step {
    fn from(key: &str) -> Step {
        Step::Key(key.into())
    }
}

impl Step {
    pub(super) fn is(&self, key: &str) -> bool {
        matches!(self, Step::Key(own) if own == key)
    }

    pub(super) fn all(path: &Path) -> Vec<Step> {
        let step = |segment: &Segment| match segment {
            Segment::Key(key) => key.as_str().into(),
            Segment::Index(index) => Step::Index(*index),
        };
        path.0.iter().map(step).collect()
    }
}

pub(super) fn get<'a>(root: &'a Value, path: &[Step]) -> Option<&'a Value> {
    path.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => value.get(key),
        Step::Index(index) => value.get(index),
    })
}

/// The value at `path`, with the maps and lists on the way made as needed. A list grows only at its end.
pub(super) fn make<'a>(root: &'a mut Value, path: &[Step]) -> Option<&'a mut Value> {
    path.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => {
            if value.is_null() {
                *value = Value::Object(Default::default());
            }
            Some(value.as_object_mut()?.entry(key.as_str()).or_insert(Value::Null))
        }
        Step::Index(index) => {
            if value.is_null() {
                *value = Value::Array(Vec::new());
            }
            let items = value.as_array_mut()?;
            if *index == items.len() {
                items.push(Value::Null);
            }
            items.get_mut(*index)
        }
    })
}
