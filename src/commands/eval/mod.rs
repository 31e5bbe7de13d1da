//! `turnwise eval`: measures routing on labelled messages.

mod labels;
mod report;
mod sheet;

use std::{io::Write, path::PathBuf, process::ExitCode, sync::Arc, time::Instant};

use anyhow::{Context, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use turnwise_actors::{Model, Preview, Router};
use turnwise_engine::{
    Project, Role,
    model::{Entry, ModelRequest, Purpose},
    routing::{Guess, Intent, RouterRequest},
};
use turnwise_providers::{models::OpenAi, router::LocalRouter};

use self::{
    labels::NONE,
    report::{Report, Row, Timing},
    sheet::Sample,
};
use super::Format;

/// The first rows go one at a time, to be timed. The rest go in batches, which is quicker.
const TIMED_ROWS: usize = 101;
const ROUTED_AT_ONCE: usize = 64;
const MODEL_CALLS_AT_ONCE: usize = 4;

/// The arguments of `turnwise eval`.
#[derive(clap::Args)]
pub struct Args {
    /// The project: a folder, or one YAML file
    project: PathBuf,
    /// Messages in the columns `text` and `label`. The label `none` means that nothing fits
    csv: PathBuf,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Ask the project's model wherever the router is not sure
    #[arg(long)]
    live: bool,
}

/// Routes every row, and prints the report. No flow or tool runs.
#[tokio::main(flavor = "current_thread")]
pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let project = Arc::new(turnwise::load(&args.project)?);
    ensure!(
        project.definition().router.is_some(),
        "the project has no router to measure: add `router: {{}}` to it"
    );
    let mut samples = sheet::read(&args.csv)?;
    let candidates = labels::resolve(&project, &mut samples, &args.csv)?;
    ensure!(!candidates.is_empty(), "nothing can be routed to: give an agent or a flow `examples`");

    let (guesses, timing) = route(&project, &samples, &candidates).await?;
    let mut rows: Vec<_> =
        samples.into_iter().zip(&guesses).map(|(s, guess)| row(s, guess)).collect();
    if args.live {
        ask_model(&project, &mut rows, &guesses).await?;
    }
    let report = Report::new(rows, timing, args.live);
    match args.format {
        Format::Text => write!(anstream::stdout(), "{report}")?,
        Format::Json => writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(&report)?)?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn route(
    project: &Arc<Project>,
    samples: &[Sample],
    candidates: &[Intent],
) -> anyhow::Result<(Vec<Guess>, Timing)> {
    let milliseconds = |since: Instant| since.elapsed().as_secs_f64() * 1e3;
    let (router, started) = (LocalRouter::shared(), Instant::now());
    router.prepare(project).await.map_err(anyhow::Error::msg)?;
    let start_ms = milliseconds(started);

    let bar = ProgressBar::new(samples.len() as u64);
    let guess = async |sample: &Sample| {
        let (project, text) = (project.clone(), sample.text.as_str().into());
        let guess =
            router.route(&RouterRequest { project, text, candidates: candidates.to_vec() }).await;
        bar.inc(1);
        guess.with_context(|| format!("the router failed on line {}", sample.line))
    };
    let (timed, rest) = samples.split_at(samples.len().min(TIMED_ROWS));
    let (mut guesses, mut times) = (Vec::new(), Vec::new());
    for sample in timed {
        let started = Instant::now();
        guesses.push(guess(sample).await?);
        times.push(milliseconds(started));
    }
    let rest = stream::iter(rest).map(&guess).buffered(ROUTED_AT_ONCE);
    guesses.extend(rest.try_collect::<Vec<_>>().await?);
    bar.finish_and_clear();
    times.sort_by(f64::total_cmp);
    Ok((guesses, Timing { start_ms, p50_ms: times[times.len() / 2] }))
}

fn row(Sample { text, label, .. }: Sample, guess: &Guess) -> Row {
    let best = guess.ranked.first().map(|(intent, probability)| (intent.name(), *probability));
    let (best, probability) = best.unwrap_or((NONE, 0.0));
    Row { text, label, best: best.into(), probability, sure: guess.sure, model: None }
}

/// Has the model choose from the router's short list, wherever the router is not sure.
async fn ask_model(
    project: &Arc<Project>,
    rows: &mut [Row],
    guesses: &[Guess],
) -> anyhow::Result<()> {
    let model = OpenAi::new();
    model.prepare(project).await.map_err(anyhow::Error::msg)?;
    let bar = ProgressBar::new(rows.iter().filter(|row| !row.sure).count() as u64);
    let ask = async |row: &mut Row, guess: &Guess| {
        let request = ModelRequest {
            project: project.clone(),
            model: None,
            agent: "eval".into(),
            purpose: Purpose::Opening,
            goal: None,
            instructions: "".into(),
            summary: None,
            history: vec![Entry::Said(Role::Customer, row.text.as_str().into())],
            tools: Vec::new(),
            exits: Vec::new(),
            fills: Vec::new(),
            routes: guess
                .ranked
                .iter()
                .filter_map(|(intent, _)| project.route(intent.name()))
                .collect(),
            page: None,
        };
        let decision = model.decide(&request, &Preview::default()).await?;
        let offered = request.routes.iter().map(|route| route.name.as_str());
        let chosen: Vec<_> =
            offered.filter(|name| decision.routes.iter().any(|it| it == name)).collect();
        row.model = Some(if chosen.is_empty() { NONE.into() } else { chosen.join(" or ") });
        bar.inc(1);
        anyhow::Ok(())
    };
    let unsure = rows.iter_mut().zip(guesses).filter(|(row, _)| !row.sure);
    let calls = stream::iter(unsure).map(|(row, guess)| ask(row, guess));
    calls.buffer_unordered(MODEL_CALLS_AT_ONCE).try_collect::<()>().await?;
    bar.finish_and_clear();
    Ok(())
}
