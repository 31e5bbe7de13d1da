//! Turnwise runs customer conversations.

mod project_files;
pub mod scenario;

pub use project_files::{LoadError, ProjectFiles, load, read_source};
