//! Reads a project's files from disk.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use turnwise_engine::{
    Project,
    check::Report,
    load::{MAX_FILE_BYTES, Source},
};
use walkdir::{DirEntry, WalkDir};

/// The most that the files of one project may hold together, in bytes.
const MAX_PROJECT_BYTES: usize = 4 * MAX_FILE_BYTES;

/// Loads the project in a YAML file, or in a folder of them.
pub fn load(path: impl AsRef<Path>) -> Result<Project, LoadError> {
    let files = ProjectFiles::find(path)?;
    Ok(Project::load(files.sources)?.in_folder(files.folder))
}

/// Why a project could not be loaded.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// A file or folder could not be read.
    #[error("cannot read {}: {reason}", path.display())]
    Unreadable {
        /// The file or folder.
        path: PathBuf,
        /// Why not.
        reason: io::Error,
    },
    /// A file is not UTF-8.
    #[error("{}:{line}: this is not UTF-8 text; save the file with the encoding UTF-8", path.display())]
    Encoding {
        /// The file.
        path: PathBuf,
        /// The line of the first byte that is not, from 1.
        line: usize,
    },
    /// A file, or a folder's files together, are past the limit.
    #[error("{} holds more than the limit of {} MiB of YAML", path.display(), limit >> 20)]
    TooLarge {
        /// The file or folder.
        path: PathBuf,
        /// The limit, in bytes.
        limit: usize,
    },
    /// There is no project at the path.
    #[error("there is no project in {}: it needs a .yaml or .yml file that is not a *.test.yaml", .0.display())]
    NoProject(PathBuf),
    /// The project has errors.
    #[error("the project has errors\n\n{0}")]
    Invalid(Report),
}

impl From<Report> for LoadError {
    fn from(report: Report) -> LoadError {
        LoadError::Invalid(report)
    }
}

/// `unwrap` and `main` print errors through `Debug`.
impl std::fmt::Debug for LoadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

/// The files of a project.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProjectFiles {
    /// The project's folder, or the one that its file is in.
    pub folder: PathBuf,
    /// The files that define it, each named by its path, in the order of their names.
    pub sources: Vec<Source>,
    /// The `*.test.yaml` files in its folder. A single file has those beside it, or only its namesake if it has one.
    pub scenarios: Vec<PathBuf>,
}

impl ProjectFiles {
    /// Reads a YAML file, or every `.yaml` and `.yml` file under a folder but the hidden ones.
    pub fn find(path: impl AsRef<Path>) -> Result<ProjectFiles, LoadError> {
        let path = path.as_ref();
        let is_folder = path.metadata().map_err(|reason| unreadable(path, reason))?.is_dir();
        let (folder, (scenarios, files)) = if is_folder {
            (path, yaml_files(path, usize::MAX)?.into_iter().partition(|file| is_scenario(file)))
        } else {
            let folder =
                path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
            let files = Vec::from_iter((!is_scenario(path)).then(|| path.to_owned()));
            (folder, (scenarios_beside(path, folder), files))
        };
        if files.is_empty() {
            return Err(LoadError::NoProject(path.into()));
        }
        let (mut sources, mut bytes) = (Vec::new(), 0);
        for file in files {
            bytes += sources.push_mut(read_source(file)?).text.len();
            if bytes > MAX_PROJECT_BYTES {
                return Err(LoadError::TooLarge { path: path.into(), limit: MAX_PROJECT_BYTES });
            }
        }
        Ok(ProjectFiles { folder: folder.into(), sources, scenarios })
    }
}

/// Reads one YAML file, within the size limit.
pub fn read_source(path: impl AsRef<Path>) -> Result<Source, LoadError> {
    let (path, mut bytes) = (path.as_ref(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|reason| unreadable(path, reason))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(LoadError::TooLarge { path: path.into(), limit: MAX_FILE_BYTES });
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        LoadError::Encoding { path: path.into(), line: valid.split(|byte| *byte == b'\n').count() }
    })?;
    Ok(Source::new(path.to_string_lossy(), text))
}

fn unreadable(path: &Path, reason: io::Error) -> LoadError {
    LoadError::Unreadable { path: path.into(), reason }
}

fn yaml_files(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, LoadError> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(folder)
        .min_depth(1)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
    {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            unreadable(&path, error.into())
        })?;
        // A link to a file counts as one: that is how Kubernetes mounts configuration.
        let is_file = || entry.path().is_file() || !entry.path().exists();
        if (has_extension(entry.path(), "yaml") || has_extension(entry.path(), "yml")) && is_file()
        {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// A folder that cannot be listed keeps nobody from running a file in it.
fn scenarios_beside(file: &Path, folder: &Path) -> Vec<PathBuf> {
    let all =
        yaml_files(folder, 1).unwrap_or_default().into_iter().filter(|other| is_scenario(other));
    let (own, others): (Vec<_>, Vec<_>) =
        all.partition(|scenario| stem(stem(scenario)) == stem(file));
    if own.is_empty() { others } else { own }
}

fn stem(path: &Path) -> &Path {
    Path::new(path.file_stem().unwrap_or_default())
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn is_scenario(path: &Path) -> bool {
    has_extension(stem(path), "test")
}
