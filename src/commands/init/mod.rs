//! `turnwise init`: a starter project.

use std::{fs, io::Write, path::PathBuf, process::ExitCode};

use anyhow::{Context, bail};
use turnwise::{LoadError, ProjectFiles, scenario::Suite};
use turnwise_engine::format::Definition;

/// The arguments of `init`.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to make it in
    #[arg(default_value = ".")]
    folder: PathBuf,
}

/// Writes the starter, and never over a file that exists.
pub fn run(Args { folder }: Args) -> anyhow::Result<ExitCode> {
    let [schema, test_schema] =
        [Definition::json_schema(), Suite::json_schema()].map(|json| format!("{json:#}\n"));
    let files = [
        ("project.yaml", include_str!("project.yaml")),
        ("project.test.yaml", include_str!("project.test.yaml")),
        ("turnwise.schema.json", schema.as_str()),
        ("turnwise.test.schema.json", test_schema.as_str()),
    ]
    .map(|(name, text)| (folder.join(name), text));

    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        bail!("{} already exists, so nothing was written; name a new folder", path.display());
    }
    fs::create_dir_all(&folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    if !matches!(ProjectFiles::find(&folder), Err(LoadError::NoProject(_))) {
        bail!(
            "{} has YAML files, which would become part of the project; name a new folder",
            folder.display()
        );
    }
    // Stored conversations do not belong in version control.
    let ignore =
        Some((folder.join(".gitignore"), ".turnwise/\n")).filter(|(path, _)| !path.exists());
    for (path, text) in files.into_iter().chain(ignore) {
        fs::File::create_new(&path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        anstream::println!("Wrote {}", path.display());
    }
    anstream::println!("\nNext:\n  turnwise test {0}\n  turnwise chat {0}", folder.display());
    Ok(ExitCode::SUCCESS)
}
