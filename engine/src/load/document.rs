//! YAML files, merged and read as one typed value.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{
    conform::Conformer,
    parser::{Parser, Problem},
    shape::Shapes,
    source::{Source, Span},
    tree::{Content, Entries, Tree},
};
use crate::check::{
    Findings, Location, Path, Report,
    codes::{DUPLICATE_KEY, INVALID_VALUE},
};

/// One or more YAML files, each a map, whose top-level sections are merged.
pub struct Document {
    sources: Vec<Source>,
    root: Tree,
    findings: Findings,
    /// Whether every file could be read to its end.
    whole: bool,
}

impl Document {
    /// Parses and merges the files. What is wrong with them is reported by [`Document::read`].
    pub fn parse(sources: Vec<Source>) -> Document {
        let mut parser = Parser::default();
        let mut merger = Merger { sources: &sources, problems: Vec::new() };
        let (mut sections, mut span, mut fatal) = (Entries::default(), None, Vec::new());
        for (file, source) in (0..).zip(&sources) {
            let documents = parser.parse(file, source).map_err(|problem| fatal.push(problem));
            for tree in documents.into_iter().flatten().filter(|tree| !tree.is_null()) {
                span.get_or_insert(Span { end: tree.span.start, ..tree.span });
                match tree.content {
                    Content::Map(entries) => merger.merge(&mut sections, entries, true),
                    _ => fatal.push(Problem {
                        lint: &INVALID_VALUE,
                        span: tree.span,
                        message: "expected a map of `key: value` lines at the top of the file"
                            .into(),
                    }),
                }
            }
        }
        let whole = fatal.is_empty();
        let mut findings = Findings::default();
        for Problem { lint, span, message } in
            [fatal, parser.problems, merger.problems].into_iter().flatten()
        {
            findings.add(lint, Path::default(), message).location =
                Some(sources[span.file as usize].locate(span));
        }
        let root =
            Tree { span: span.unwrap_or_default(), content: Content::Map(Arc::new(sections)) };
        Document { sources, root, findings, whole }
    }

    /// Reads the document as a `T`, or reports all that keeps it from being one.
    ///
    /// The type's JSON Schema guides the reading: an unquoted `no` or `007` is a text where a text is due, and a type
    /// that denies unknown fields has each of them reported, with the nearest valid key.
    pub fn read<T: DeserializeOwned + JsonSchema>(&self) -> Result<T, Report> {
        match self.read_leniently(&Shapes::of(schemars::schema_for!(T).as_value())) {
            (Some(value), findings) if findings.all.is_empty() => Ok(value),
            (_, findings) => Err(self.report(findings)),
        }
    }

    /// Where the value at `path` is written, or the nearest thing that holds it.
    pub fn locate(&self, path: &Path) -> Option<Location> {
        self.location(self.root.find(path, false))
    }

    /// Gives a value even when it has found mistakes, if it could mend them.
    pub(super) fn read_leniently<T: DeserializeOwned>(
        &self,
        shapes: &Shapes,
    ) -> (Option<T>, Findings) {
        let mut findings = self.findings.clone();
        let mut conformer = Conformer::new(shapes, &mut findings);
        if !self.whole
            && matches!(&self.root.content, Content::Map(sections) if sections.is_empty())
        {
            return (None, findings);
        }
        let value = serde_json::from_value(conformer.value(&self.root, Shapes::ROOT));
        if let (Err(error), true) = (&value, findings.all.is_empty()) {
            findings.add(&INVALID_VALUE, Path::default(), error.to_string());
        }
        (value.ok().filter(|_| self.whole), findings)
    }

    /// Gives each finding its place in the files.
    pub(super) fn report(&self, findings: Findings) -> Report {
        let mut diagnostics = findings.all;
        for found in diagnostics.iter_mut().filter(|found| found.location.is_none()) {
            found.location = self.location(self.root.find(&found.path, found.on_key));
        }
        diagnostics.sort_by_cached_key(|found| {
            found.location.as_ref().map(|at| (at.file.clone(), at.line, at.column))
        });
        Report { diagnostics }
    }

    fn location(&self, span: Span) -> Option<Location> {
        Some(self.sources.get(span.file as usize)?.locate(span))
    }
}

struct Merger<'a> {
    sources: &'a [Source],
    problems: Vec<Problem>,
}

impl Merger<'_> {
    /// Sections merge. What is in them does not: a flow is written in one place.
    fn merge(&mut self, into: &mut Entries, entries: Arc<Entries>, are_sections: bool) {
        for (key, (span, tree)) in Arc::unwrap_or_clone(entries) {
            let Some((first, existing)) = into.get_mut(&key) else {
                into.insert(key, (span, tree));
                continue;
            };
            if are_sections && existing.is_null() {
                *existing = tree;
                continue;
            }
            let is_null = tree.is_null();
            match (&mut existing.content, tree.content) {
                (Content::Map(section), Content::Map(more)) if are_sections => {
                    self.merge(Arc::make_mut(section), more, false);
                }
                _ if are_sections && is_null => {}
                _ => {
                    let first = self.sources[first.file as usize].locate(*first);
                    let message = format!("`{key}` is already set at {first}");
                    self.problems.push(Problem { lint: &DUPLICATE_KEY, span, message });
                }
            }
        }
    }
}
