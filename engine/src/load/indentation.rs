//! Keys that are spelled rightly and indented wrongly, such as a `next` inside its node's `ask`.

use std::sync::Arc;

use super::{
    conform::{Conformer, admits, best_map},
    shape::{MapShape, Shape},
    tree::{Content, Entries},
};
use crate::{Name, check::codes::UNKNOWN_KEY};

impl Conformer<'_> {
    /// Reports the keys that stand one level too deep or too shallow, and gives the entries with those moved.
    pub(super) fn indented_rightly(
        &mut self,
        entries: &Entries,
        shape: &MapShape,
    ) -> Option<Entries> {
        let mut moved: Option<Entries> = None;
        for (holder, (_, tree)) in entries {
            let (Content::Map(inner), Some(choice)) = (&tree.content, shape.keys.get(holder))
            else {
                continue;
            };
            let held = best_map(self.shapes.get(*choice), inner);
            let Some(held) = held.filter(|held| !held.keys.is_empty()) else { continue };
            let belongs_in = |key: &Name, (from, to): (&MapShape, &MapShape), there: &Entries| {
                let is_known = from.keys.contains_key(key) || admits(from, key);
                !is_known && to.keys.contains_key(key) && !there.contains_key(key)
            };
            // In a map that lacks a required key, an unknown one is more likely a wrong word for that.
            let is_whole = held.required.iter().all(|key| inner.contains_key(key));
            let outward =
                inner.keys().filter(|key| is_whole && belongs_in(key, (held, shape), entries));
            let inward = entries.keys().filter(|key| belongs_in(key, (shape, held), inner));
            for (key, goes_out) in
                outward.map(|key| (key, true)).chain(inward.map(|key| (key, false)))
            {
                let (path, place) = match goes_out {
                    true => (self.path.key(holder).key(key), "beside"),
                    false => (self.path.key(key), "inside"),
                };
                self.findings
                    .add(&UNKNOWN_KEY, path, format!("`{key}` belongs {place} `{holder}`"))
                    .help(indentation_help(key, holder, goes_out))
                    .on_key();
                move_key(moved.get_or_insert_with(|| entries.clone()), holder, key, goes_out);
            }
        }
        moved
    }

    /// The entry that is written as a text, and whose long form has this key, as that of `say` has `buttons`.
    pub(super) fn short_form_with<'e>(
        &self,
        key: &Name,
        entries: &'e Entries,
        shape: &MapShape,
    ) -> Option<&'e Name> {
        let has_key = |form: &Shape| matches!(form, Shape::Map(map) if map.keys.contains_key(key));
        let mut short =
            entries.iter().filter(|(_, (_, tree))| tree.text().is_some()).map(|(holder, _)| holder);
        short.find(|holder| {
            shape
                .keys
                .get(*holder)
                .is_some_and(|choice| self.shapes.get(*choice).iter().any(has_key))
        })
    }
}

fn indentation_help(key: &str, holder: &str, goes_out: bool) -> String {
    match goes_out {
        true => format!("Indent `{key}` as far as `{holder}`, outside any braces of `{holder}`."),
        false => format!(
            "Indent `{key}` as far as the other keys of `{holder}`, or put it in its braces."
        ),
    }
}

fn move_key(entries: &mut Entries, holder: &Name, key: &Name, goes_out: bool) {
    let outer = if goes_out { None } else { entries.shift_remove(key) };
    let Content::Map(inner) = &mut entries[holder].1.content else { return };
    let inner = Arc::make_mut(inner);
    match outer {
        Some(entry) => _ = inner.insert(key.clone(), entry),
        None if goes_out && let Some(entry) = inner.shift_remove(key) => {
            _ = entries.insert(key.clone(), entry)
        }
        None => {}
    }
}
