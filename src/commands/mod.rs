//! One module per command.

mod backup;
mod chat;
mod check;
mod completions;
mod default_store;
#[cfg(feature = "router")]
mod eval;
mod graph;
mod init;
mod load;
#[cfg(feature = "gateway")]
mod mcp;
mod notices;
mod schema;
#[cfg(feature = "gateway")]
mod serve;
mod test;

use std::process::ExitCode;

use default_store::default_store;
use notices::notices;

/// What the user asked for.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a starter project
    Init(init::Args),
    /// Find the mistakes in a project
    Check(check::Args),
    /// Talk to a project in the terminal
    Chat(chat::Args),
    /// Run a project's scenarios
    Test(test::Args),
    /// Serve a project's HTTP API, channels and console
    #[cfg(feature = "gateway")]
    Serve(serve::Args),
    /// Let a coding assistant check, test and try a project, over MCP on standard input and output
    #[cfg(feature = "gateway")]
    Mcp(mcp::Args),
    /// Send a project many conversations, and time the answers
    Load(load::Args),
    /// Draw a project's flows, as a Mermaid chart
    Graph(graph::Args),
    /// Print the JSON Schema of project or scenario files, for editors
    Schema(schema::Args),
    /// Copy a SQLite store, also while it is being served
    Backup(backup::Args),
    /// Measure routing on labelled messages
    #[cfg(feature = "router")]
    Eval(eval::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    /// Runs the command. An error is printed and ends the process with status 1, or 2 for [`WrongUsage`].
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Init(args) => init::run(args),
            Self::Check(args) => check::run(args),
            Self::Chat(args) => chat::run(args),
            Self::Test(args) => test::run(args),
            #[cfg(feature = "gateway")]
            Self::Serve(args) => serve::run(args),
            #[cfg(feature = "gateway")]
            Self::Mcp(args) => mcp::run(args),
            Self::Load(args) => load::run(args),
            Self::Graph(args) => graph::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Backup(args) => backup::run(args),
            #[cfg(feature = "router")]
            Self::Eval(args) => eval::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// The values of `--format`.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// A mistake in the command line that clap cannot see, such as a name that the project lacks.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(pub String);
