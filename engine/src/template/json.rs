//! Between the user's JSON and a template's values.

use std::borrow::Cow;

use minijinja::{Value, value::ValueKind};
use serde_json::Value as Json;

use super::budget::{MAX_DEPTH, MAX_VALUE_BYTES, PART_BYTES};

/// The user's data as a template reads it. Null is unset.
pub fn from_json(value: &Json) -> Value {
    match value {
        Json::Null => Value::from(()),
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => (number.as_i64().map(Value::from))
            .or_else(|| number.as_u64().map(Value::from))
            .unwrap_or_else(|| number.as_f64().into()),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(from_json).collect(),
        Json::Object(entries) => {
            Value::from_pairs(entries.iter().map(|(key, value)| (key.as_str(), from_json(value))))
        }
    }
}

/// Why a value has no JSON.
pub(super) enum Unwritable {
    Unset,
    TooLarge,
}

/// Takes the size of the JSON from `room`.
pub(super) fn to_json(value: &Value, room: &mut usize) -> Result<Json, Unwritable> {
    convert(value, room, 0)
}

fn convert(value: &Value, room: &mut usize, depth: usize) -> Result<Json, Unwritable> {
    let left = room
        .checked_sub(PART_BYTES + value.as_str().map_or(0, str::len))
        .filter(|_| depth < MAX_DEPTH);
    *room = left.ok_or(Unwritable::TooLarge)?;
    let mut inner = |value: &Value| convert(value, room, depth + 1);
    let items = || value.try_iter().into_iter().flatten();
    Ok(match value.kind() {
        ValueKind::Undefined => return Err(Unwritable::Unset),
        ValueKind::None => Json::Null,
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number => serde_json::to_value(value).map_err(|_| Unwritable::TooLarge)?,
        ValueKind::Seq | ValueKind::Iterable => {
            items().map(|item| inner(&item)).collect::<Result<_, _>>()?
        }
        ValueKind::Map => items()
            .map(|key| Ok((key.to_string(), inner(&value.get_item(&key).unwrap_or_default())?)))
            .collect::<Result<_, _>>()?,
        _ => value.as_str().map_or_else(|| value.to_string(), String::from).into(),
    })
}

/// A value as a text shows it: lists and maps as JSON. `None` when it is unset.
pub(super) fn to_text(value: &Value) -> Option<Cow<'_, str>> {
    if let Some(text) = value.as_str() {
        return Some(text.into());
    }
    Some(match to_json(value, &mut { MAX_VALUE_BYTES }).ok()? {
        Json::Null => "".into(),
        Json::String(text) => text.into(),
        other => other.to_string().into(),
    })
}
