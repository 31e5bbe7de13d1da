//! What the tests of the command-line tool share.

use std::{
    fs,
    io::{Seek, Write},
    path::Path,
    process::Command,
};

use walkdir::WalkDir;

/// How a command ended.
#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// `turnwise` with these arguments, in the repository's root, with no model.
pub fn turnwise(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_turnwise"));
    without_model(&mut command).args(args).current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

/// Keeps the developer's own model out of a test.
pub fn without_model(command: &mut Command) -> &mut Command {
    command.env_remove("OPENAI_API_KEY").env_remove("OPENAI_BASE_URL").env_remove("OPENAI_MODEL")
}

/// Runs the command to its end on this input.
pub fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Finished {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).unwrap();
    stdin.rewind().unwrap();
    let output = command.stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        status: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Copies a folder, without the stores that a developer's own tries have left in it.
pub fn copy_folder(from: &Path, to: &Path) {
    for entry in WalkDir::new(from).into_iter().filter_entry(|it| it.file_name() != ".turnwise") {
        let entry = entry.unwrap();
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(target).unwrap();
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// A scratch copy of one of the repository's projects.
pub fn scratch_copy(project: &str) -> tempfile::TempDir {
    let scratch = tempfile::tempdir().unwrap();
    copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(project), scratch.path());
    scratch
}
