//! `turnwise schema`: the format's JSON Schema, for editors.

use std::process::ExitCode;

use turnwise_engine::format::Definition;

/// `schema` takes no arguments.
#[derive(clap::Args)]
pub struct Args {}

/// Prints the schema.
pub fn run(Args {}: Args) -> anyhow::Result<ExitCode> {
    anstream::println!("{:#}", Definition::json_schema());
    Ok(ExitCode::SUCCESS)
}
