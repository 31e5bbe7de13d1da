//! Turnwise's benchmarks, through its public API. Start them with `benches/run`.

mod chart;
mod compare;
mod drive;
mod figures;
mod mailbox;
mod model_use;
mod operations;
mod scale;
mod stand_ins;
mod workloads;

use std::{path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use serde::de::DeserializeOwned;
use tokio::runtime::Runtime;

// As in the `turnwise` binary, and in the Rust peers.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(name = "benches/run", bin_name = "benches/run")]
struct Options {
    #[arg(value_enum, default_value_t)]
    suite: Suite,
    /// Run only the workload or the measurement of this name
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Shorter runs and smaller sizes
    #[arg(long)]
    quick: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Draw the comparison with the peers as an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// A folder on a real disk
    #[arg(long, hide = true)]
    scratch: PathBuf,
    /// A server of the benchmark's own
    #[arg(long, hide = true)]
    postgres: String,
    /// Do one piece in this process, and print its result as JSON
    #[arg(long, hide = true, num_args = 1..)]
    piece: Vec<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Suite {
    /// Turns a second, beside graph-flow, LangGraph and rig
    #[default]
    Peers,
    /// Latency, memory and growth with many conversations, and with long ones
    Scale,
    /// The time of every other call, on a small store and a large one
    Operations,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let piece: Vec<&str> = options.piece.iter().map(String::as_str).collect();
    let json = match (options.suite, &piece[..]) {
        (Suite::Peers, []) => return compare::run(&options),
        (Suite::Scale, []) => return figures::run(&options, scale::PIECES),
        (Suite::Operations, []) => return figures::run(&options, operations::PIECES),
        (Suite::Peers, piece) => serde_json::to_string(&workloads::run(piece)?),
        (Suite::Scale, [name, ..]) => {
            serde_json::to_string(&Runtime::new()?.block_on(scale::measure(name, &options))?)
        }
        (Suite::Operations, [name, ..]) => {
            serde_json::to_string(&Runtime::new()?.block_on(operations::measure(name, &options))?)
        }
    };
    println!("{}", json?);
    Ok(())
}

impl Options {
    /// Does one piece in a new process, so that none inherits another's memory.
    fn in_own_process<T: DeserializeOwned>(&self, piece: &[&str]) -> Result<T> {
        let mut command = Command::new(std::env::current_exe()?);
        let args = std::env::args_os().skip(1).take_while(|arg| arg != "--piece");
        json_from(command.args(args).arg("--piece").args(piece))
    }

    /// The names that `--only` leaves.
    fn chosen<T: Copy>(&self, all: &[T], name: impl Fn(T) -> &'static str) -> Result<Vec<T>> {
        let wanted = |it: &T| self.only.as_ref().is_none_or(|only| only == name(*it));
        let chosen: Vec<T> = all.iter().copied().filter(wanted).collect();
        let names: Vec<_> = all.iter().copied().map(&name).collect();
        ensure!(!chosen.is_empty(), "--only takes one of: {}", names.join(", "));
        Ok(chosen)
    }

    /// A size, or a twentieth of it with `--quick`.
    fn size(&self, full: usize) -> usize {
        if self.quick { full / 20 } else { full }
    }

    /// A SQLite file that does not exist yet, and goes with the folder.
    fn new_file(&self) -> Result<(tempfile::TempDir, String)> {
        let folder = tempfile::tempdir_in(&self.scratch)?;
        let path = folder.path().join("store.db").display().to_string();
        Ok((folder, path))
    }

    /// The URL of a new, empty PostgreSQL database.
    fn new_database(&self) -> Result<String> {
        let name = format!("bench_{}", fastrand::u64(..));
        let create = format!("CREATE DATABASE {name}");
        let status = Command::new("psql").args([&self.postgres, "-Xqc", &create]).status();
        ensure!(status.context("cannot run psql")?.success(), "cannot make a database");
        let (server, _) = self.postgres.rsplit_once('/').context("the URL names no database")?;
        Ok(format!("{server}/{name}"))
    }
}

fn json_from<T: DeserializeOwned>(command: &mut Command) -> Result<T> {
    let output = command.stderr(std::process::Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The value that this share of the samples does not exceed.
fn quantile(samples: &mut [f64], share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() as f64 * share).ceil() as usize).max(1) - 1]
}
