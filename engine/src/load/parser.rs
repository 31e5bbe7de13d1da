//! Builds the tree from the YAML parser's events, within limits.

use std::sync::Arc;

use foldhash::HashMap;
use serde_saphyr::granit_parser::{self, ErrorKind, Event, ScalarStyle, StrInput, Tag};

use super::{
    source::{MAX_FILE_BYTES, Source, Span},
    tree::{Content, Entries, Tree},
};
use crate::{
    check::{
        Lint,
        codes::{DUPLICATE_KEY, INVALID_YAML, TOO_LARGE},
    },
    format::Kind,
};

/// How deep maps and lists may nest.
pub const MAX_NESTING: usize = 64;

/// How much the aliases of a project may expand to, in bytes.
const MAX_ALIAS_BYTES: usize = 32 << 20;

/// What each value counts for in an expansion, beside its text.
const VALUE_BYTES: usize = 32;

pub(super) struct Problem {
    pub lint: &'static Lint,
    pub span: Span,
    pub message: String,
}

fn problem<T>(lint: &'static Lint, span: Span, message: impl Into<String>) -> Result<T, Problem> {
    Err(Problem { lint, span, message: message.into() })
}

/// A tree, with what it would take to expand its aliases.
#[derive(Clone)]
struct Measured {
    tree: Tree,
    bytes: usize,
    height: usize,
}

/// Reads the files of one document.
#[derive(Default)]
pub(super) struct Parser {
    /// The problems that reading can go on after.
    pub problems: Vec<Problem>,
    expanded: usize,
}

impl Parser {
    /// The YAML documents of one file.
    pub fn parse(&mut self, file: u32, source: &Source) -> Result<Vec<Tree>, Problem> {
        if source.text.len() > MAX_FILE_BYTES {
            let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
            return problem(&TOO_LARGE, Span { file, ..Span::default() }, message);
        }
        let events = granit_parser::Parser::new_from_str(source.body());
        let mut reader = Reader { parser: self, file, events, anchors: HashMap::default() };
        let mut documents = Vec::new();
        while let Some(document) = reader.value(0).map_err(|problem| explain(problem, source))? {
            documents.push(document.tree);
        }
        Ok(documents)
    }
}

struct Reader<'a> {
    parser: &'a mut Parser,
    file: u32,
    events: granit_parser::Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Measured>,
}

impl Reader<'_> {
    /// The next value, or `None` at the end of its list, map or file.
    fn value(&mut self, depth: usize) -> Result<Option<Measured>, Problem> {
        while let Some(next) = self.events.next() {
            let (event, span) = match next {
                Ok((event, span)) => (event, self.span(span)),
                Err(error) => {
                    let span = self.span(granit_parser::Span::empty(*error.marker()));
                    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
                        check_nesting(usize::MAX, span)?;
                    }
                    return problem(&INVALID_YAML, span, error.info().to_string());
                }
            };
            if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
                let message = format!("`{}` reads as a YAML tag; quote the text", tag.original());
                return problem(&INVALID_YAML, span, message);
            }
            let (anchor, value) = match event {
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    (anchor_id, scalar(&value, style, tag.as_deref(), span))
                }
                Event::SequenceStart { anchor_id, .. } => (anchor_id, self.list(span, depth + 1)?),
                Event::MappingStart { anchor_id, .. } => (anchor_id, self.map(span, depth + 1)?),
                Event::Alias { anchor_id, .. } => {
                    return self.alias(anchor_id, span, depth).map(Some);
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                _ => continue,
            };
            if anchor != 0 {
                self.anchors.insert(anchor, value.clone());
            }
            return Ok(Some(value));
        }
        Ok(None)
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Measured, Problem> {
        let Some(value) = self.anchors.get(&anchor) else {
            return problem(&INVALID_YAML, span, "this alias stands inside its own anchor");
        };
        check_nesting(depth + value.height, span)?;
        self.parser.expanded += value.bytes;
        if self.parser.expanded > MAX_ALIAS_BYTES {
            let message = format!("aliases expand to more than {} MiB", MAX_ALIAS_BYTES >> 20);
            return problem(&TOO_LARGE, span, message);
        }
        Ok(value.clone())
    }

    fn list(&mut self, span: Span, depth: usize) -> Result<Measured, Problem> {
        check_nesting(depth, span)?;
        let (mut items, mut bytes, mut height) = (Vec::new(), VALUE_BYTES, 0);
        while let Some(item) = self.value(depth)? {
            bytes += item.bytes;
            height = height.max(item.height);
            items.push(item.tree);
        }
        let span = Span { end: items.last().map_or(span.end, |last| last.span.end), ..span };
        Ok(Measured {
            tree: Tree { span, content: Content::List(items.into()) },
            bytes,
            height: height + 1,
        })
    }

    fn map(&mut self, mut span: Span, depth: usize) -> Result<Measured, Problem> {
        check_nesting(depth, span)?;
        let (mut entries, mut bytes, mut height) = (Entries::default(), VALUE_BYTES, 0);
        let mut merges = Vec::new();
        while let Some(key) = self.value(depth)? {
            let Some(name) = key.tree.text() else {
                let message =
                    "a key must be a text; if this is a `{{ template }}`, put it in quotes";
                return problem(&INVALID_YAML, span, message);
            };
            let Some(value) = self.value(depth)? else { break };
            bytes += key.bytes + value.bytes;
            height = height.max(value.height);
            span.end = span.end.max(value.tree.span.end);
            if matches!(&key.tree.content, Content::Plain(name) if name == "<<") {
                merges.push(value.tree);
            } else if let Some((first, _)) = entries.get(name) {
                let message = format!("`{name}` is already set on line {}", first.line);
                self.parser.problems.push(Problem {
                    lint: &DUPLICATE_KEY,
                    span: key.tree.span,
                    message,
                });
            } else {
                entries.insert(name.clone(), (key.tree.span, value.tree));
            }
        }
        merges.iter().try_for_each(|merged| merge(&mut entries, merged))?;
        let content = Content::Map(Arc::new(entries));
        Ok(Measured { tree: Tree { span, content }, bytes, height: height + 1 })
    }

    fn span(&self, span: granit_parser::Span) -> Span {
        let bytes = span.byte_range().unwrap_or_default();
        Span {
            file: self.file,
            line: span.start.line() as u32,
            column: span.start.col() as u32,
            start: bytes.start as u32,
            end: bytes.end as u32,
        }
    }
}

/// Names the usual causes. A pasted no-break space cannot be seen, and the parser trips a line later.
fn explain(mut problem: Problem, source: &Source) -> Problem {
    let lines = (1..).zip(source.body().lines()).skip(problem.span.line.saturating_sub(2) as usize);
    let pasted = lines.take(2).find(|(_, line)| line.contains('\u{a0}'));
    if let Some((number, _)) = pasted.filter(|_| problem.lint.code == INVALID_YAML.code) {
        problem.message +=
            &format!("; line {number} has a no-break space, which YAML does not count as a space");
    }
    let line = source.body().lines().nth(problem.span.line.saturating_sub(1) as usize);
    let key = line.and_then(|line| Some(line.trim_start().split_once(':')?.0));
    if let Some(key) =
        key.filter(|key| problem.lint.code == INVALID_YAML.code && Kind::is_way_out(key))
    {
        problem.message += &format!("; is `{key}` indented as far as its node's other keys?");
    }
    problem
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>, span: Span) -> Measured {
    let plain = matches!(style, ScalarStyle::Plain { .. })
        && tag.is_none_or(|tag| tag.core_suffix() != Some("str"));
    let content = if plain { Content::Plain(text.into()) } else { Content::Quoted(text.into()) };
    Measured { tree: Tree { span, content }, bytes: VALUE_BYTES + text.len(), height: 0 }
}

/// Applies a `<<` key: a map's own keys win, and then the earlier merge.
fn merge(entries: &mut Entries, merged: &Tree) -> Result<(), Problem> {
    match &merged.content {
        Content::Map(others) => {
            for (key, value) in others.iter() {
                entries.entry(key.clone()).or_insert_with(|| value.clone());
            }
            Ok(())
        }
        Content::List(maps) => maps.iter().try_for_each(|map| merge(entries, map)),
        _ => problem(&INVALID_YAML, merged.span, "`<<` takes a map, or a list of maps"),
    }
}

fn check_nesting(depth: usize, span: Span) -> Result<(), Problem> {
    if depth > MAX_NESTING {
        return problem(
            &TOO_LARGE,
            span,
            format!("this nests more than {MAX_NESTING} levels deep"),
        );
    }
    Ok(())
}
