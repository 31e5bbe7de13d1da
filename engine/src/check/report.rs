//! All findings of a run, and how they are shown.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Findings, Location, Path, Severity, codes::UNREADABLE_FILE};

/// Every finding, in the order of the files. It displays as a compiler's output does.
#[derive(Clone, Default, PartialEq, thiserror::Error)]
#[error("{}", self.render(false))]
pub struct Report {
    /// The findings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// The report of a project whose files could not be had.
    pub fn unreadable(file: &str, line: usize, message: String) -> Report {
        let mut findings = Findings::default();
        findings.add(&UNREADABLE_FILE, Path::default(), message).location =
            Some(Location { file: file.into(), line, column: 1, excerpt: None });
        Report { diagnostics: findings.all }
    }

    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|found| found.severity == severity).count()
    }

    /// Whether a finding keeps the project from running.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// Each finding with its source line, why it matters and how to mend it.
    pub fn render(&self, colours: bool) -> String {
        let renderer = if colours { Renderer::styled() } else { Renderer::plain() };
        let rendered = self.diagnostics.iter().map(|found| renderer.render(&[group(found)]));
        rendered.collect::<Vec<_>>().join("\n\n")
    }
}

/// `unwrap` and `main` print errors through `Debug`.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

fn group(found: &Diagnostic) -> Group<'_> {
    let level = match found.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let group = Group::with_title(level.primary_title(&found.message).id(found.code));
    let group = match &found.location {
        Some(Location { file, line, excerpt: Some((text, marked)), .. }) => group.element(
            Snippet::source(text)
                .path(file.as_str())
                .line_start(*line)
                .annotation(AnnotationKind::Primary.span(marked.clone())),
        ),
        Some(Location { file, line, column, .. }) => {
            group.element(Origin::path(file.as_str()).line(*line).char_column(*column))
        }
        None if found.path.0.is_empty() => group,
        None => group.element(Origin::path(found.path.to_string())),
    };
    group.element(Level::NOTE.message(found.why)).element(Level::HELP.message(&found.help))
}
