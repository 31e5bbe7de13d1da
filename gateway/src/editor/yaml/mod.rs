//! Changes one value of a YAML file, and leaves every other line as it is.
//!
//! A change is made twice: to the data, and to the text. The new text counts only if the engine reads the new data
//! from it.

mod lines;
mod splice;
mod syntax;
mod write;

use std::ops::RangeInclusive;

use serde_json::Value;
use splice::{Splicer, Splices};
use syntax::{Child, Node};
use turnwise_engine::{
    Object,
    load::{Document, MAX_NESTING, Source},
};
use write::Writer;

use super::path::{Step, get, make};

/// A change to the value at some path.
#[derive(Clone, Debug)]
pub enum Patch {
    /// Writes it. The position just past a list's end adds an item.
    Set(Value),
    /// Takes it out, if it is there.
    Remove,
    /// Gives it another key.
    Rename(String),
    /// Moves it one place towards the front of its list.
    Raise,
}

/// Why a change was not made.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PatchError {
    /// The file is not YAML that the engine reads.
    #[error("this file has a mistake in its YAML; mend it in a text editor first")]
    Unreadable,
    /// The path leads nowhere.
    #[error("the project has no such place; reload the page")]
    NoSuchPlace,
    /// The new key is in use.
    #[error("the name `{0}` is taken; choose another")]
    Taken(String),
    /// Other values would change too.
    #[error(
        "this cannot be changed without changing something else, as when a YAML anchor shares it; change it in the file"
    )]
    Entangled,
}

impl Patch {
    /// The text of a file after this change at `path`.
    pub fn apply(&self, file: &str, path: &[Step]) -> Result<String, PatchError> {
        let before = read(file).ok_or(PatchError::Unreadable)?;
        let mut after = before.clone();
        self.change(&mut after, path)?;
        if after == before {
            return Ok(file.into());
        }
        let text = body(file);
        let documents = syntax::documents(text);
        let line_break = lines::line_break(text);
        // A `|` block would swallow a comment that is indented below it. Quotes never do.
        let attempts = [true, false].into_iter().filter_map(|text_blocks| {
            let splicer = Splicer { text, writer: Writer { text_blocks } };
            let (mut changed, mut kept) = (String::from(&file[..file.len() - text.len()]), 0);
            for (range, written) in self.splices(&splicer, &documents, path, &after)? {
                changed.extend([text.get(kept..range.start)?, &written.replace('\n', line_break)]);
                kept = range.end;
            }
            Some(changed + &text[kept..])
        });
        let mut verified = attempts.filter(|changed| read(changed).as_ref() == Some(&after));
        verified.next().ok_or(PatchError::Entangled)
    }

    fn change(&self, root: &mut Value, path: &[Step]) -> Result<(), PatchError> {
        let (last, parent) = path
            .split_last()
            .filter(|_| path.len() <= MAX_NESTING)
            .ok_or(PatchError::NoSuchPlace)?;
        match (self, get(root, path)) {
            (Patch::Set(value), _) => {
                *make(root, path).ok_or(PatchError::NoSuchPlace)? = value.clone();
                return Ok(());
            }
            (Patch::Remove, None) => return Ok(()),
            (_, None) => return Err(PatchError::NoSuchPlace),
            _ => {}
        }
        match (self, make(root, parent), last) {
            (Patch::Remove, Some(Value::Object(map)), Step::Key(key)) => _ = map.shift_remove(key),
            (Patch::Remove, Some(Value::Array(list)), Step::Index(index)) => {
                _ = list.remove(*index)
            }
            (Patch::Raise, Some(Value::Array(list)), Step::Index(index @ 1..)) => {
                list.swap(index - 1, *index);
            }
            (Patch::Rename(to), Some(Value::Object(map)), Step::Key(from)) => {
                if to != from && map.contains_key(to) {
                    return Err(PatchError::Taken(to.clone()));
                }
                let rename = |(key, value)| (if key == *from { to.clone() } else { key }, value);
                *map = std::mem::take(map).into_iter().map::<(String, Value), _>(rename).collect();
            }
            _ => return Err(PatchError::NoSuchPlace),
        }
        Ok(())
    }

    fn splices(
        &self,
        splicer: &Splicer,
        documents: &[Node],
        path: &[Step],
        after: &Value,
    ) -> Option<Splices> {
        let filled = documents.iter().rev().filter(|root| !root.children.is_empty());
        let Some(root) = filled.max_by_key(|root| root.trail(path).len()) else {
            let (step, value) = (&path[0], get(after, &path[..1])?);
            return Some(match documents.iter().find(|root| !root.span.is_empty()) {
                Some(empty) => vec![(empty.span.clone(), splicer.writer.child(step, value, 0))],
                None => splicer.begin(step, value),
            });
        };
        let trail = root.trail(path);
        let depth = trail.len();
        let reached = trail.last().map_or(root, |(_, child)| &child.value);
        if let Some((step, last)) = path.get(depth).zip(reached.children.last()) {
            return Some(splicer.append(reached, last, step, get(after, &path[..=depth])?));
        }
        let (&(parent, child), above) = trail.split_last()?;
        Some(match self {
            Patch::Remove if depth == path.len() => {
                splicer.remove(above.last().map(|(_, holder)| *holder), parent, child)
            }
            Patch::Rename(key) if depth == path.len() => splicer.rename(parent, child, key),
            Patch::Raise if depth == path.len() => {
                let before = parent.children.iter().rfind(|other| other.lead < child.lead)?;
                splicer.swap(parent, before, child)
            }
            // A path that ends early ends at an empty value or an alias, which is written out.
            _ => splicer.replace(parent, child, get(after, &path[..depth])?),
        })
    }
}

fn body(file: &str) -> &str {
    file.trim_start_matches('\u{feff}')
}

fn read(file: &str) -> Option<Value> {
    Document::parse(vec![Source::new("", file)]).read::<Object>().ok().map(Value::Object)
}

/// How many steps of `path` are written in this file.
pub(super) fn reach(file: &str, path: &[Step]) -> usize {
    let documents = syntax::documents(body(file));
    documents.iter().map(|root| root.trail(path).len()).max().unwrap_or_default()
}

/// The lines, from 1, of each entry of a section and of each node.
pub(super) fn entries(file: &str) -> Vec<(Vec<Step>, RangeInclusive<usize>)> {
    let text = body(file);
    let breaks: Vec<usize> = lines::line_ends(text).collect();
    let line = |at: usize| breaks.partition_point(|end| *end < at) + 1;
    let place = |trail: &[&Child], child: &Child| {
        let path = trail.iter().copied().chain([child]).map(|child| child.step.clone()).collect();
        (path, line(child.span().start)..=line(child.span().end))
    };
    let mut entries = Vec::new();
    for section in syntax::documents(text).iter().flat_map(|root| &root.children) {
        for entry in &section.value.children {
            entries.push(place(&[section], entry));
            for nodes in entry.value.children.iter().filter(|child| child.step.is("nodes")) {
                let trail = [section, entry, nodes];
                entries.extend(nodes.value.children.iter().map(|node| place(&trail, node)));
            }
        }
    }
    entries
}
