//! What `--edit` adds: the folder that the console may write to, and a stand-in until a first version is published.

use std::{
    io,
    path::{Path, PathBuf},
};

use turnwise::{LoadError, ProjectFiles};
use turnwise_engine::{
    Project,
    load::{Checked, Source},
};
use turnwise_gateway::editor::ProjectFolder;

const UNPUBLISHED: &str = "
name: New project
flows:
  unpublished:
    start: explain
    nodes:
      explain: {say: Nothing has been published here yet., next: done}
      done: {end: {}}
";

/// Lets the editor change the project at `path`, whose folder is `folder`.
pub fn folder(path: &Path, folder: &Path) -> io::Result<ProjectFolder> {
    let path = PathBuf::from(path);
    ProjectFolder::new(folder, move || Ok(files(&path).map_err(io::Error::other)?.1))
}

/// The project's folder and files. An empty folder has none.
pub fn files(path: &Path) -> Result<(PathBuf, Vec<Source>), LoadError> {
    match ProjectFiles::find(path) {
        Err(LoadError::NoProject(_)) if path.is_dir() => Ok((path.into(), Vec::new())),
        found => found.map(|files| (files.folder, files.sources)),
    }
}

/// What is served in place of a project that has no agent or flow yet. A project with errors gets no stand-in, since
/// it may have customers.
pub fn stand_in(sources: &[Source]) -> Option<Project> {
    let Checked { draft, report, .. } = Checked::sources(sources.to_vec());
    let is_misspelt = report.diagnostics.iter().any(|found| found.code == "unknown-key");
    draft
        .filter(|draft| draft.agents.is_empty() && draft.flows.is_empty() && !is_misspelt)
        .map(|_| Project::from_yaml(UNPUBLISHED).expect("the stand-in is a good project"))
}
