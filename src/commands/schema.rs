//! `turnwise schema`: the JSON Schemas of the files, for editors.

use std::process::ExitCode;

use turnwise::scenario::Suite;
use turnwise_engine::format::Definition;

/// The arguments of `schema`.
#[derive(clap::Args)]
pub struct Args {
    /// Print that of *.test.yaml files instead
    #[arg(long)]
    scenarios: bool,
}

/// Prints the schema.
pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let schema = if args.scenarios { Suite::json_schema() } else { Definition::json_schema() };
    anstream::println!("{schema:#}");
    Ok(ExitCode::SUCCESS)
}
