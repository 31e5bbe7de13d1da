//! `turnwise check`: every finding at once.

use std::{path::PathBuf, process::ExitCode};

use turnwise::ProjectFiles;
use turnwise_engine::{check::Severity, load::Checked};

/// The arguments of `check`.
#[derive(clap::Args)]
pub struct Args {
    /// A project's folder, or one YAML file
    #[arg(default_value = ".")]
    project: PathBuf,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Prints the findings. Only errors fail.
pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let report = Checked::sources(ProjectFiles::find(&args.project)?.sources).report;
    match args.format {
        Format::Json => {
            anstream::println!("{}", serde_json::to_string_pretty(&report.diagnostics)?)
        }
        Format::Text if report.diagnostics.is_empty() => anstream::println!("No findings."),
        Format::Text => {
            let count = |severity, noun| match report.count(severity) {
                1 => format!("1 {noun}"),
                count => format!("{count} {noun}s"),
            };
            let (errors, warnings) =
                (count(Severity::Error, "error"), count(Severity::Warning, "warning"));
            anstream::println!("{}\n\n{errors}, {warnings}.", report.render(true));
        }
    }
    Ok(if report.has_errors() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
