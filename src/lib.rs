//! Turnwise runs customer conversations.

mod project_files;

pub use project_files::{LoadError, ProjectFiles, load, read_source};
