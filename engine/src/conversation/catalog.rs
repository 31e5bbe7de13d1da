//! The project versions in use.

use std::sync::Arc;

use crate::{Project, VersionId};

/// The project versions that a step may need.
#[derive(Clone, Debug)]
pub struct Catalog {
    current: Arc<Project>,
    older: Vec<Arc<Project>>,
}

impl Catalog {
    /// New executions begin on `current`.
    pub fn new(current: Arc<Project>) -> Catalog {
        Catalog { current, older: Vec::new() }
    }

    /// Adds a version that running executions may still be on.
    pub fn add(&mut self, project: Arc<Project>) {
        if self.get(project.version()).is_none() {
            self.older.push(project);
        }
    }

    /// The version that new executions begin on.
    pub fn current(&self) -> &Arc<Project> {
        &self.current
    }

    /// The version with this id.
    pub fn get(&self, version: VersionId) -> Option<&Arc<Project>> {
        std::iter::once(&self.current)
            .chain(&self.older)
            .find(|project| project.version() == version)
    }
}
