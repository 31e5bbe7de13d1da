//! A finding, and where it is.

use std::{fmt, ops::Range};

use serde::Serialize;

use crate::Name;

/// One mistake in a project, or one doubt about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Names the kind of finding, such as `unknown-node`.
    pub code: &'static str,
    /// Whether it keeps the project from running.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where it is written. A project that was built in Rust has no such place.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// Where it is in the definition.
    pub path: Path,
    /// Why it matters.
    pub why: &'static str,
    /// How to mend it.
    pub help: String,
    /// Whether it is about the key at its path, rather than the value.
    #[serde(skip)]
    pub(crate) on_key: bool,
}

impl Diagnostic {
    /// Replaces the usual advice with a more exact one.
    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Diagnostic {
        self.help = help.into();
        self
    }

    pub(crate) fn on_key(&mut self) -> &mut Diagnostic {
        self.on_key = true;
        self
    }
}

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The project does not run.
    Error,
    /// The project runs, but probably not as its author means it to.
    Warning,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Location {
    /// The file's name.
    pub file: Name,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The line's text and the bytes to mark in it, unless the line is too long to show.
    #[serde(skip)]
    pub(crate) excerpt: Option<(String, Range<usize>)>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The keys and list positions that lead to a value, such as `flows.refund.nodes.ask.exits[0]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Path(pub Vec<Segment>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Segment {
    /// A key of a map.
    Key(Name),
    /// A position in a list, from 0.
    Index(usize),
}

impl Path {
    /// The path of an entry of a top-level section.
    pub(crate) fn of(section: &str, name: &str) -> Path {
        Path(vec![Segment::Key(section.into()), Segment::Key(name.into())])
    }

    /// The path of this key within it.
    pub fn key(&self, key: &str) -> Path {
        Path([&self.0[..], &[Segment::Key(key.into())]].concat())
    }

    /// The path of this list position within it.
    pub fn index(&self, index: usize) -> Path {
        Path([&self.0[..], &[Segment::Index(index)]].concat())
    }

    pub(crate) fn join(&self, rest: &Path) -> Path {
        Path([&self.0[..], &rest.0].concat())
    }

    /// The flow that it lies in.
    pub fn flow(&self) -> Option<&Name> {
        match &self.0[..] {
            [Segment::Key(flows), Segment::Key(flow), ..] if flows == "flows" => Some(flow),
            _ => None,
        }
    }

    /// The node that it lies in.
    pub fn node(&self) -> Option<&Name> {
        match &self.0[..] {
            [_, _, Segment::Key(nodes), Segment::Key(node), ..] if nodes == "nodes" => {
                self.flow().and(Some(node))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Key(key) if position == 0 => f.write_str(key),
            Segment::Key(key) => write!(f, ".{key}"),
            Segment::Index(index) => write!(f, "[{index}]"),
        })
    }
}
