//! The `turnwise` command-line tool.

mod commands;

use std::{io, process::ExitCode};

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Run customer conversations that flows, agents and people share.
#[derive(Parser)]
#[command(
    name = "turnwise",
    version,
    after_help = "Exit status: 0 good, 1 findings or failures, 2 wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        // A reader such as `head` that has had enough needs no message.
        if error.downcast_ref::<io::Error>().is_none_or(|it| it.kind() != io::ErrorKind::BrokenPipe)
        {
            anstream::eprintln!("error: {error:#}");
        }
        if error.is::<commands::WrongUsage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
    })
}
