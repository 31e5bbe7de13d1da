//! Gathers findings.

use super::{Diagnostic, Lint, Path, Severity};

/// Each suggestion compares with every candidate, so an unbounded number would take quadratic time.
const MAX_SUGGESTIONS: usize = 100;

#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub all: Vec<Diagnostic>,
    suggestions: usize,
}

impl Findings {
    pub fn add(&mut self, lint: &Lint, path: Path, message: impl Into<String>) -> &mut Diagnostic {
        self.all.push_mut(Diagnostic {
            code: lint.code,
            severity: lint.severity,
            message: message.into(),
            location: None,
            path,
            why: lint.why,
            help: lint.help.into(),
            on_key: false,
        })
    }

    /// Reports a name that is none of the candidates, and suggests the nearest.
    pub fn unknown<'a>(
        &mut self,
        lint: &Lint,
        path: Path,
        message: String,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> &mut Diagnostic {
        self.suggestions += 1;
        let near = (self.suggestions <= MAX_SUGGESTIONS).then(|| nearest(name, candidates));
        match near.flatten() {
            Some(near) => self.add(lint, path, format!("{message}; did you mean `{near}`?")),
            None => self.add(lint, path, message),
        }
    }

    /// Whether the latest finding is an error at this place.
    pub fn failed_at(&self, path: &Path) -> bool {
        self.all
            .last()
            .is_some_and(|found| found.severity == Severity::Error && found.path == *path)
    }

    pub fn has_errors(&self) -> bool {
        self.all.iter().any(|found| found.severity == Severity::Error)
    }
}

/// The candidate that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let allowed = (name.chars().count() / 3).clamp(1, 8);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let shortest = name.len().min(candidate.len());
        let extends =
            shortest > 3 && (candidate.starts_with(&name) || name.starts_with(&candidate));
        let close = name.len().abs_diff(candidate.len()) <= allowed && shortest <= 100;
        let edits = close.then(|| strsim::osa_distance(&name, &candidate));
        edits.filter(|edits| *edits <= allowed).or(extends.then_some(allowed + 1))
    };
    let scored =
        candidates.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate)));
    scored.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// Names as a message lists them: "`a`, `b` or `c`".
pub(crate) fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    either(names.into_iter().map(|name| format!("`{name}`")).collect())
}

pub(crate) fn either(mut choices: Vec<String>) -> String {
    let last = choices.pop().unwrap_or_default();
    if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) }
}
