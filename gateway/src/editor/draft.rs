//! The files on disk, with an author's changes laid over them.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use turnwise_engine::{
    Project,
    check::Severity,
    load::{Checked, Source},
};
use utoipa::ToSchema;

use super::{
    Patch, ProjectFolder, Step,
    privileges::{self, Overstep},
    yaml,
};
use crate::error::{ApiError, Code};

/// A file that a draft has changed.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct FileChange {
    file: String,
    /// A digest of the text that the change began from.
    base: String,
    text: String,
}

pub struct File {
    /// Its path within the project's folder.
    pub name: String,
    pub text: String,
    pub on_disk: Option<String>,
    base: String,
}

fn digest(text: Option<&str>) -> String {
    hex::encode(Sha256::digest(text.unwrap_or_default()))
}

impl File {
    pub fn new(name: String, on_disk: Option<String>) -> File {
        let (text, base) = (on_disk.clone().unwrap_or_default(), digest(on_disk.as_deref()));
        File { name, text, on_disk, base }
    }

    pub fn is_changed(&self) -> bool {
        self.text != self.on_disk.as_deref().unwrap_or_default()
    }

    /// Whether someone else has changed it since the draft did.
    pub fn is_stale(&self) -> bool {
        self.base != digest(self.on_disk.as_deref())
    }

    pub fn conflict(&self) -> ApiError {
        let message = format!(
            "{} has changed on disk since this draft began, so nothing was written; download the draft and merge the two, or discard it",
            self.name
        );
        ApiError::new(Code::Conflict, message)
    }
}

pub struct Draft {
    pub files: Vec<File>,
}

impl Draft {
    pub fn open(folder: &ProjectFolder, changes: Vec<FileChange>) -> Result<Draft, ApiError> {
        let mut files = folder.files()?;
        for FileChange { file: name, base, text } in changes {
            match files.iter_mut().find(|file| file.name == name) {
                // The disk has caught up with the draft.
                Some(file) if file.text == text => {}
                Some(file) => (file.text, file.base) = (text, base),
                // Its text is kept for the author. No digest is empty, so it is stale and is never written.
                None => files.push(File { name, text, on_disk: None, base: String::new() }),
            }
        }
        Ok(Draft { files })
    }

    pub fn changed(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.is_changed())
    }

    pub fn changes(&self) -> Vec<FileChange> {
        let change = |File { name, text, base, .. }: &File| FileChange {
            file: name.clone(),
            base: base.clone(),
            text: text.clone(),
        };
        self.changed().map(change).collect()
    }

    /// Changes the file that holds most of `path`, and of several such the first.
    pub fn patch(&mut self, path: &[Step], patch: &Patch) -> Result<(), ApiError> {
        let files = self.files.iter_mut().rev();
        let file = files.max_by_key(|file| yaml::reach(&file.text, path));
        let file = file.expect("a draft has a file");
        file.text = (patch.apply(&file.text, path)).map_err(ApiError::invalid)?;
        Ok(())
    }

    pub fn check(&self) -> Checked {
        let source = |file: &File| Source::new(file.name.as_str(), file.text.as_str());
        Checked::sources(self.files.iter().map(source).collect())
    }

    /// Where `project`, which is this draft's, takes more than the editor may.
    pub fn oversteps(&self, project: &Project, folder: &ProjectFolder) -> Vec<Overstep> {
        if folder.is_trusted {
            return Vec::new();
        }
        privileges::oversteps(project, || {
            let source =
                |file: &File| Some(Source::new(file.name.as_str(), file.on_disk.as_deref()?));
            Checked::sources(self.files.iter().filter_map(source).collect())
                .draft
                .unwrap_or_default()
        })
    }

    /// The project, unless it has an error or oversteps.
    pub fn project(&self, folder: &ProjectFolder) -> Result<Project, ApiError> {
        let project = self.check().into_project().map_err(|report| {
            let first = report.diagnostics.iter().find(|found| found.severity == Severity::Error);
            let first = first.map_or("", |found| &found.message);
            ApiError::invalid(format!("mend the draft's errors first, such as: {first}"))
        })?;
        if let Some(Overstep { message, .. }) = self.oversteps(&project, folder).first() {
            return Err(ApiError::new(
                Code::Forbidden,
                format!("{message}; {}", privileges::ADVICE),
            ));
        }
        Ok(project.in_folder(folder.real_path().into()))
    }
}
