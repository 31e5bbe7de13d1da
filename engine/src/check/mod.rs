//! Finds the mistakes in a project before its customers do.

mod allow;
pub(crate) mod codes;
mod diagnostic;
mod findings;
mod keywords;
mod lints;
mod report;
mod subject;
mod wording;

pub use diagnostic::{Diagnostic, Location, Path, Segment, Severity};
pub use findings::nearest;
pub(crate) use findings::{Findings, either, one_of};
pub use report::Report;

use crate::{Project, format::Definition};

/// A kind of finding, and its page in the manual.
#[derive(Debug)]
#[non_exhaustive]
pub struct Lint {
    /// Its name, such as `unknown-node`.
    pub code: &'static str,
    /// Whether it keeps a project from running.
    pub severity: Severity,
    /// What it finds.
    pub finds: &'static str,
    /// Why that matters.
    pub why: &'static str,
    /// How to mend it.
    pub help: &'static str,
}

impl Lint {
    /// Every kind of finding.
    pub fn all() -> impl Iterator<Item = &'static Lint> + Clone {
        codes::ERRORS
            .iter()
            .copied()
            .chain([&codes::NOT_A_TEMPLATE])
            .chain(lints::ALL.iter().map(|(lint, _)| *lint))
    }
}

/// Runs every lint, and drops the warnings that the project allows.
pub(crate) fn lint(definition: &Definition, compiled: Option<&Project>, findings: &mut Findings) {
    let subject = subject::Subject::new(definition, compiled);
    for (_, check) in lints::ALL {
        check(&subject, findings);
    }
    keywords::check(&subject, findings);
    allow::apply(&subject, findings);
}
