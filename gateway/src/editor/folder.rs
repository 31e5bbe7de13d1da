//! The project's files on disk.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;
use turnwise_engine::load::Source;

use super::draft::{Draft, File};
use crate::error::{ApiError, Code};

/// The file that an empty project's first edit makes.
const FIRST_FILE: &str = "project.yaml";

type Read = dyn Fn() -> io::Result<Vec<Source>> + Send + Sync;

/// The folder whose project the editor may change.
pub struct ProjectFolder {
    path: PathBuf,
    real_path: PathBuf,
    read: Box<Read>,
    pub(super) is_trusted: bool,
    /// Held from reading the files until the gateway serves what was written.
    pub(super) publishing: tokio::sync::Mutex<()>,
}

impl ProjectFolder {
    /// `read` gives the project's files as they are now, each named by `path` and its own path within that. They are
    /// the only files that are ever written, but for a new `project.yaml` when there are none.
    pub fn new(
        path: impl Into<PathBuf>,
        read: impl Fn() -> io::Result<Vec<Source>> + Send + Sync + 'static,
    ) -> io::Result<ProjectFolder> {
        let path = path.into();
        let real_path = path.canonicalize()?;
        let (read, publishing) = (Box::new(read), Default::default());
        Ok(ProjectFolder { path, real_path, read, is_trusted: false, publishing })
    }

    /// With `true`, the editor may add and change what runs a command or reads an environment variable. Its key is then
    /// worth a shell on this machine.
    pub fn trusting_the_editor(self, is_trusted: bool) -> ProjectFolder {
        ProjectFolder { is_trusted, ..self }
    }

    /// Where it is, with links resolved.
    pub(crate) fn real_path(&self) -> &Path {
        &self.real_path
    }

    /// The project's files, unchanged. There is at least one.
    pub(super) fn files(&self) -> Result<Vec<File>, ApiError> {
        let sources = (self.read)().map_err(|error| ApiError::new(Code::Conflict, error))?;
        if sources.is_empty() {
            return Ok(vec![File::new(FIRST_FILE.into(), None)]);
        }
        let file = |Source { name, text }| {
            let path = Path::new(name.as_str());
            let name = path.strip_prefix(&self.path).unwrap_or(path);
            File::new(name.to_string_lossy().into(), Some(text))
        };
        Ok(sources.into_iter().map(file).collect())
    }

    /// Writes the files that a draft has changed. All are written aside first, so that a full disk changes none.
    pub(super) fn write(&self, draft: &Draft) -> Result<(), ApiError> {
        let failed = |file: &File, error: io::Error| {
            ApiError::new(Code::Conflict, format!("cannot write {}: {error}", file.name))
        };
        let mut staged = Vec::new();
        for file in draft.changed() {
            let (target, aside) = self.stage(file).map_err(|error| failed(file, error))?;
            staged.push((file, target, aside));
        }
        // Checking and staging take time, so the files are compared once more at the last moment.
        for (file, target, _) in &staged {
            if fs::read_to_string(target).ok() != file.on_disk {
                return Err(file.conflict());
            }
        }
        for (file, target, aside) in staged {
            let placed = match file.on_disk {
                Some(_) => aside.persist(target),
                None => aside.persist_noclobber(target),
            };
            placed.map_err(|refused| failed(file, refused.error))?;
        }
        Ok(())
    }

    /// Where a file really is, and its new text in a hidden file beside that.
    fn stage(&self, file: &File) -> io::Result<(PathBuf, NamedTempFile)> {
        let mut target = self.real_path.join(&file.name);
        let mut permissions = None;
        if file.on_disk.is_some() {
            target = target.canonicalize()?;
            permissions = Some(target.metadata()?.permissions());
        }
        let extension = target.extension().unwrap_or_default().to_ascii_lowercase();
        let is_yaml = extension == "yaml" || extension == "yml";
        let folder = (target.parent())
            .filter(|folder| is_yaml && folder.starts_with(&self.real_path))
            .ok_or(io::Error::other("it is not a YAML file inside the project's folder"))?;
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        // Made as any new file is, and not with a temporary file's narrow permissions.
        let create = |path: &Path| fs::File::create_new(path);
        let mut aside = tempfile::Builder::new().prefix(".publishing").make_in(folder, create)?;
        if let Some(permissions) = permissions {
            aside.as_file().set_permissions(permissions)?;
        }
        aside.write_all(file.text.as_bytes())?;
        aside.as_file().sync_all()?;
        Ok((target, aside))
    }
}
