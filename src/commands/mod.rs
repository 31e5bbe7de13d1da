//! One module per command.

mod check;
mod completions;
mod test;

use std::process::ExitCode;

/// What the user asked for.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the mistakes in a project
    Check(check::Args),
    /// Run a project's scenarios
    Test(test::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    /// Runs the command. An error is printed and ends the process with status 1, or 2 for [`WrongUsage`].
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Test(args) => test::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// A mistake in the command line that clap cannot see, such as a name that the project lacks.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(pub String);
