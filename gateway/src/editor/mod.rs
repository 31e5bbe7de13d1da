//! The console's editor: it changes a project's YAML files line by line, and publishes them.
//!
//! The browser holds the draft, as the texts of the files that it has changed, and sends it with each request. The
//! gateway keeps nothing of it, so a draft outlasts both a reload of the page and a restart.

mod draft;
mod edit;
mod folder;
mod offers;
mod path;
mod privileges;
mod references;
mod review;
pub(crate) mod routes;
mod yaml;

pub use folder::ProjectFolder;
pub use path::Step;
pub use yaml::{Patch, PatchError};
