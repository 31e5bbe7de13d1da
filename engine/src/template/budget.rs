//! What one rendering may spend. It bounds both its time and its memory.

use minijinja::{Value, value::ValueKind};

use super::{MAX_OUTPUT_BYTES, MAX_WORK, TemplateError};

/// The largest list or map that a template may build, and the most JSON that it may give.
pub(super) const MAX_VALUE_BYTES: usize = 8 << 20;

/// How deep such a value may nest.
pub(super) const MAX_DEPTH: usize = 128;

/// What each part of a value counts for, beside its text.
pub(super) const PART_BYTES: usize = 16;

/// How much of a list or a map one step pays for.
const BYTES_PER_STEP: usize = 512;

#[derive(Default)]
pub(super) struct Budget {
    steps: usize,
}

impl Budget {
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), TemplateError> {
        self.steps += steps;
        if self.steps > MAX_WORK { Err(TemplateError::too_much_work()) } else { Ok(()) }
    }

    /// Pays for going through a text, or the items of a list or a map, without looking inside those.
    pub fn skim(&mut self, value: &Value) -> Result<(), TemplateError> {
        self.spend(
            value.as_str().map_or_else(|| value.len().unwrap_or(0) / 4, |text| text.len() / 64),
        )
    }

    /// Pays for going through all of a value.
    pub fn read(&mut self, value: &Value) -> Result<(), TemplateError> {
        self.walk(value, MAX_WORK * BYTES_PER_STEP)
    }

    /// Pays for a new value, and refuses one that is too large.
    pub fn build(&mut self, value: Value) -> Result<Value, TemplateError> {
        if value.as_str().is_some_and(|text| text.len() > MAX_OUTPUT_BYTES) {
            return Err(TemplateError::too_long());
        }
        self.walk(&value, MAX_VALUE_BYTES)?;
        Ok(value)
    }

    fn walk(&mut self, value: &Value, most: usize) -> Result<(), TemplateError> {
        self.skim(value)?;
        if !has_parts(value) {
            return Ok(());
        }
        let left = room_after(value, most, 0).ok_or_else(TemplateError::too_large)?;
        self.spend((most - left) / BYTES_PER_STEP)
    }
}

pub(super) fn has_parts(value: &Value) -> bool {
    matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable | ValueKind::Map)
}

/// Values share their parts, so `[a, a]` is cheap to make and twice as large to whatever reads it. A part therefore
/// counts each time that it occurs.
fn room_after(value: &Value, room: usize, depth: usize) -> Option<usize> {
    let room = room.checked_sub(PART_BYTES + value.as_str().map_or(0, str::len))?;
    if !has_parts(value) {
        return Some(room);
    }
    let is_map = value.kind() == ValueKind::Map;
    let inner = |room, part: &Value| room_after(part, room, depth + 1);
    value.try_iter().ok().filter(|_| depth < MAX_DEPTH)?.try_fold(room, |room, item| {
        let room = inner(room, &item)?;
        if is_map { inner(room, &value.get_item(&item).unwrap_or_default()) } else { Some(room) }
    })
}
