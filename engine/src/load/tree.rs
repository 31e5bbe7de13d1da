//! YAML as a tree that remembers where everything was written.

use std::sync::Arc;

use serde_json::{Number, Value};

use super::source::Span;
use crate::{
    Text,
    check::{Path, Segment},
    project::Named,
};

#[derive(Clone)]
pub(super) struct Tree {
    pub span: Span,
    pub content: Content,
}

/// Aliases share their anchor's content, so cloning is cheap.
#[derive(Clone)]
pub(super) enum Content {
    /// Unquoted: its type depends on what is expected.
    Plain(Text),
    Quoted(Text),
    List(Arc<[Tree]>),
    Map(Arc<Entries>),
}

/// Each key's own span, and its value.
pub(super) type Entries = Named<(Span, Tree)>;

impl Tree {
    /// A tree that was written nowhere.
    pub fn from_json(value: &Value) -> Tree {
        let span = Span::default();
        let content = match value {
            Value::String(text) => Content::Quoted(text.into()),
            Value::Array(items) => Content::List(items.iter().map(Tree::from_json).collect()),
            Value::Object(entries) => Content::Map(Arc::new(
                entries
                    .iter()
                    .map(|(key, value)| (key.into(), (span, Tree::from_json(value))))
                    .collect(),
            )),
            other => Content::Plain(other.to_string().into()),
        };
        Tree { span, content }
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Plain(text) if is_null(text))
    }

    /// The scalar as it was written.
    pub fn text(&self) -> Option<&Text> {
        match &self.content {
            Content::Plain(text) | Content::Quoted(text) => Some(text),
            _ => None,
        }
    }

    /// The value where any type will do.
    pub fn to_json(&self) -> Value {
        match &self.content {
            Content::Plain(text) => resolve(text).unwrap_or_else(|| text.as_str().into()),
            Content::Quoted(text) => text.as_str().into(),
            Content::List(items) => items.iter().map(Tree::to_json).collect(),
            Content::Map(entries) => {
                entries.iter().map(|(key, (_, value))| (key.as_str(), value.to_json())).collect()
            }
        }
    }

    /// The span of the scalar at `path`, or else of the nearest key or item that leads to it.
    pub fn find(&self, path: &Path, on_key: bool) -> Span {
        let (mut tree, mut label) = (self, self.span);
        for segment in &path.0 {
            let child = match (segment, &tree.content) {
                (Segment::Key(key), Content::Map(entries)) => {
                    entries.get(key).map(|(span, value)| (*span, value))
                }
                (Segment::Index(index), Content::List(items)) => {
                    items.get(*index).map(|item| (item.span, item))
                }
                _ => None,
            };
            let Some(child) = child else { break };
            (label, tree) = child;
        }
        if on_key || tree.text().is_none() || tree.is_null() { label } else { tree.span }
    }
}

fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

/// What a plain scalar is, if not a text. Numbers are those of JSON, so `007` and `+4930123` stay as they were written,
/// and so does an integer that is too long to hold exactly.
fn resolve(text: &str) -> Option<Value> {
    match text {
        _ if is_null(text) => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        _ if !text.starts_with(|first: char| first == '-' || first.is_ascii_digit()) => None,
        _ => {
            let number = text.parse::<Number>().ok()?;
            (!number.is_f64() || text.contains(['.', 'e', 'E'])).then_some(number.into())
        }
    }
}
