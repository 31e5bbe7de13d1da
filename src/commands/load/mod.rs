//! `turnwise load`: a bounded load test.

mod report;
mod stand_ins;
mod target;
mod traffic;

use std::{path::PathBuf, process::ExitCode, time::Duration};

use clap::value_parser;
use target::Target;

/// The conversations are `load-0`, `load-1` and so on. Each sends its next message once the last is answered.
#[derive(clap::Args)]
pub struct Args {
    /// A folder or one YAML file
    project: PathBuf,
    /// How many conversations take part
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    conversations: u32,
    /// How many messages each sends
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    turns: u32,
    /// The most messages in flight at once
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = value_parser!(u32).range(1..=100_000))]
    concurrency: u32,
    /// Send this many messages a second, and time each from when it was due [default: as fast as they are answered]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// What the customers write. Give it several times for a script, which is repeated
    #[arg(long = "message", value_name = "TEXT", default_value = "Hello, I have a question")]
    messages: Vec<String>,
    /// A SQLite file, a postgres:// URL or `memory`
    #[arg(long, value_name = "S", default_value = "memory", conflicts_with = "url")]
    store: String,
    /// Load a running `turnwise serve`, with its own model and tools. The key is read from TURNWISE_API_KEY
    #[arg(long, value_name = "U")]
    url: Option<reqwest::Url>,
    /// How long the stand-in model takes to answer, such as 2s or 300ms
    #[arg(long, value_name = "TIME", default_value = "0s", value_parser = delay, conflicts_with_all = ["url", "live"])]
    model_delay: Duration,
    /// Call the project's real model and tools, in place of stand-ins
    #[arg(long, conflicts_with = "url")]
    live: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: super::Format,
}

fn delay(text: &str) -> Result<Duration, &'static str> {
    let delay = text.parse::<jiff::SignedDuration>().ok().and_then(|it| it.try_into().ok());
    delay
        .or((text == "0").then_some(Duration::ZERO))
        .ok_or("give a time with its unit, such as 2s or 300ms")
}

/// Fails if any message went unanswered, or the run was interrupted.
pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let project = turnwise::load(&args.project)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        let target = match &args.url {
            Some(url) => Target::remote(url).await?,
            None => Target::in_process(project, &args).await?,
        };
        let report = traffic::run(&target, &args).await;
        report.print(args.format)?;
        target.close().await?;
        let planned = u64::from(args.conversations) * u64::from(args.turns);
        Ok(if report.turns == planned { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    })
}
