//! `turnwise test`: runs a project's scenarios.

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::{bail, ensure};
use clap::builder::styling::{AnsiColor, Style};
use turnwise::{
    ProjectFiles,
    scenario::{Coverage, Runner, Suite, printable},
};
use turnwise_providers::models::OpenAi;

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();

/// The arguments of `turnwise test`.
#[derive(clap::Args)]
pub struct Args {
    /// The project: a folder, or one YAML file. Its scenarios are the *.test.yaml files there
    #[arg(default_value = ".")]
    project: PathBuf,
    /// List the nodes and exits that no scenario took
    #[arg(long)]
    coverage: bool,
    /// Ask the real model in place of the scripts
    #[arg(long)]
    live: bool,
    /// Run only the scenarios with this text in their name
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

/// Runs every scenario, and reports each.
#[tokio::main(flavor = "current_thread")]
pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let files = ProjectFiles::find(&args.project)?;
    let project = turnwise::load(&args.project)?;
    let suites = load_suites(&files.scenarios)?;
    let mut coverage = Coverage::new(&project);
    let runner = Runner::new(project);
    let runner = if args.live { runner.live(OpenAi::new()) } else { runner };

    let mut out = anstream::stdout();
    let (mut passed, mut failed) = (0, 0);
    let filter = args.filter.as_deref().unwrap_or_default();
    for suite in &suites {
        let scenarios = suite.scenarios().iter().enumerate();
        for (index, scenario) in scenarios.filter(|(_, it)| it.name.contains(filter)) {
            let (run, name) = (runner.run(scenario).await?, printable(&scenario.name));
            coverage.add(&run);
            let Some(failure) = &run.failure else {
                passed += 1;
                writeln!(out, "{GOOD}ok{GOOD:#}      {name}")?;
                continue;
            };
            failed += 1;
            writeln!(out, "{BAD}FAILED{BAD:#}  {name}")?;
            if let Some(place) = suite.locate(index, failure.step) {
                writeln!(out, "  --> {place}")?;
            }
            for line in run.to_string().lines().chain([""]) {
                writeln!(out, "{}", format!("  {line}").trim_end())?;
            }
        }
    }
    match &args.filter {
        _ if passed + failed > 0 => writeln!(out, "\n{passed} passed, {failed} failed")?,
        Some(filter) => bail!("found no scenario with {filter:?} in its name"),
        None => bail!(
            "found no scenario: write one in a *.test.yaml file in {}",
            files.folder.display()
        ),
    }
    if args.coverage {
        let reached = coverage.total() - coverage.gaps().count();
        writeln!(out, "Coverage: {reached} of {} nodes and exits", coverage.total())?;
        coverage.gaps().try_for_each(|gap| writeln!(out, "  not taken: {gap}"))?;
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Reports the mistakes of every file before giving up.
fn load_suites(paths: &[PathBuf]) -> anyhow::Result<Vec<Suite>> {
    let load = |path| Suite::load(path).inspect_err(|error| anstream::eprintln!("{error}\n")).ok();
    let suites: Vec<_> = paths.iter().filter_map(load).collect();
    ensure!(suites.len() == paths.len(), "no scenario was run, because of the mistakes above");
    Ok(suites)
}
