//! Finds the mistakes in a project before its customers do.

pub(crate) mod codes;
mod diagnostic;
mod findings;
mod report;

pub use diagnostic::{Diagnostic, Location, Path, Segment, Severity};
pub use findings::nearest;
pub(crate) use findings::{Findings, either, one_of};
pub use report::Report;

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
