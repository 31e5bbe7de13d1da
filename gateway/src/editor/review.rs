//! All that the editor shows of a draft.

use serde::Serialize;
use serde_json::{Value, json};
use turnwise_engine::{check::Diagnostic, load::Checked};
use utoipa::ToSchema;

use super::{
    ProjectFolder, Step,
    draft::{Draft, File, FileChange},
    privileges::{ADVICE, Overstep},
    yaml,
};
use crate::console::blueprint::{Blueprint, Finding, Severity};

#[derive(Serialize, ToSchema)]
pub struct Review {
    /// The draft, to keep and to send with the next request.
    changes: Vec<FileChange>,
    files: Vec<DraftFile>,
    /// The project as the engine reads it. It is null while a file does not parse.
    definition: Value,
    blueprint: Blueprint,
    problems: Vec<Problem>,
}

#[derive(Serialize, ToSchema)]
struct DraftFile {
    name: String,
    text: String,
    is_changed: bool,
    /// It has changed on disk too, so the draft cannot be published.
    is_stale: bool,
    entries: Vec<EntryLines>,
}

/// Where a node, or an entry of a section, is written.
#[derive(Serialize, ToSchema)]
struct EntryLines {
    path: Vec<Step>,
    first: usize,
    last: usize,
}

#[derive(Serialize, ToSchema)]
struct Problem {
    path: Vec<Step>,
    finding: Finding,
}

impl Review {
    pub fn new(draft: &Draft, folder: &ProjectFolder) -> Review {
        let Checked { draft: definition, report, project, .. } = draft.check();
        let oversteps = project.iter().flat_map(|project| draft.oversteps(project, folder));
        let problem =
            |found: &Diagnostic| Problem { path: Step::all(&found.path), finding: found.into() };
        Review {
            changes: draft.changes(),
            files: draft.files.iter().map(DraftFile::new).collect(),
            definition: json!(definition),
            blueprint: Blueprint::new(&definition.unwrap_or_default(), &report.diagnostics),
            problems: (oversteps.map(Problem::from))
                .chain(report.diagnostics.iter().map(problem))
                .collect(),
        }
    }
}

impl From<Overstep> for Problem {
    fn from(Overstep { section, name, message }: Overstep) -> Problem {
        Problem {
            path: vec![section.into(), name.as_str().into()],
            finding: Finding {
                code: "editor-not-trusted",
                severity: Severity::Error,
                message,
                help: format!("To have it, {ADVICE}."),
                place: format!("{section}.{name}"),
            },
        }
    }
}

impl DraftFile {
    fn new(file: &File) -> DraftFile {
        let entries = (yaml::entries(&file.text).into_iter()).map(|(path, lines)| EntryLines {
            path,
            first: *lines.start(),
            last: *lines.end(),
        });
        DraftFile {
            name: file.name.clone(),
            text: file.text.clone(),
            is_changed: file.is_changed(),
            is_stale: file.is_stale(),
            entries: entries.collect(),
        }
    }
}
