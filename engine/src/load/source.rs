//! The text of a file.

use crate::{Name, check::Location};

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// How far a shown line reaches on either side of a finding, in bytes.
const EXCERPT_REACH: usize = 400;

/// A YAML file, already in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// What findings call it.
    pub name: Name,
    /// Its text.
    pub text: String,
}

/// A stretch of one of a document's sources.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub file: u32,
    pub line: u32,
    pub column: u32,
    pub start: u32,
    pub end: u32,
}

impl Source {
    /// A file with this name and text.
    pub fn new(name: impl Into<Name>, text: impl Into<String>) -> Source {
        Source { name: name.into(), text: text.into() }
    }

    /// The text that spans count in.
    pub(super) fn body(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    pub(super) fn locate(&self, span: Span) -> Location {
        Location {
            file: self.name.clone(),
            line: span.line.max(1) as usize,
            column: span.column as usize + 1,
            excerpt: self.excerpt(span),
        }
    }

    fn excerpt(&self, span: Span) -> Option<(String, std::ops::Range<usize>)> {
        let (before, after) = self.body().split_at_checked(span.start as usize)?;
        let in_line = |byte: &u8| !matches!(byte, b'\n' | b'\r');
        let back = before.bytes().rev().take(EXCERPT_REACH).take_while(in_line).count();
        let ahead = after.bytes().take(EXCERPT_REACH).take_while(in_line).count();
        if back.max(ahead) == EXCERPT_REACH {
            return None;
        }
        let line = [&before[before.len() - back..], &after[..ahead]].concat();
        let marked = ahead.min(span.end.saturating_sub(span.start) as usize);
        Some((line, back..back + marked))
    }
}
