//! `turnwise check`: every finding at once.

use std::{path::PathBuf, process::ExitCode};

use turnwise::{LoadError, ProjectFiles};
use turnwise_engine::{
    check::{Report, Severity},
    load::Checked,
};

use super::Format;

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

/// Prints the findings. Only errors fail.
pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let report = match (ProjectFiles::find(&args.project), args.format) {
        (Ok(files), _) => Checked::sources(files.sources).report,
        (Err(error), Format::Text) => return Err(error.into()),
        // A program that asked for JSON gets it, whatever went wrong.
        (Err(error), Format::Json) => {
            let (file, line) = match &error {
                LoadError::Encoding { path, line } => (path, *line),
                LoadError::Unreadable { path, .. } | LoadError::TooLarge { path, .. } => (path, 1),
                _ => (&args.project, 1),
            };
            Report::unreadable(&file.to_string_lossy(), line, error.to_string())
        }
    };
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
