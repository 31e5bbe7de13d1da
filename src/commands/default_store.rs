//! Where a command keeps conversations unless it is told.

use std::{fs, path::Path};

use anyhow::Context;

/// The path of a SQLite file in `.turnwise/` beside the project. The folder is made, and hidden from git.
pub fn default_store(project_folder: &Path, file_name: &str) -> anyhow::Result<String> {
    let folder = project_folder.join(".turnwise");
    if !folder.is_dir() {
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(".gitignore"), "*\n"))
            .with_context(|| {
                format!("cannot create {}; name a store with --store", folder.display())
            })?;
    }
    let path = folder.join(file_name).into_os_string().into_string();
    path.ok().context("the project's path is not UTF-8; name a store with --store")
}
