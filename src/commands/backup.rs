//! `turnwise backup`: a consistent copy of a SQLite store.

use std::{path::PathBuf, process::ExitCode};

/// The arguments of `turnwise backup`.
#[derive(clap::Args)]
pub struct Args {
    /// The SQLite file to copy. `turnwise serve` may be running on it
    store: String,
    /// The new file to write
    to: PathBuf,
}

/// Writes the copy.
pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let tokio = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    tokio.block_on(turnwise::stores::backup(&args.store, &args.to))?;
    anstream::eprintln!(
        "Copied to {}. To restore it, pass that file as `--store`.",
        args.to.display()
    );
    Ok(ExitCode::SUCCESS)
}
