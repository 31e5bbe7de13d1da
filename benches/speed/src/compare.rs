//! Turnwise beside its peers: each workload in turn on one and on the other, several times over.

use std::{path::Path, process::Command};

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::{
    Format, Options, chart,
    drive::{AGENT_WARM_UP, Run},
    json_from, quantile,
    stand_ins::ModelServer,
};

/// Each with its peer.
const WORKLOADS: &[(&str, &str)] = &[
    ("flow-step", "graph-flow in memory, one thread"),
    ("flow-memory", "graph-flow in memory"),
    ("flow-sqlite", "LangGraph on SQLite"),
    ("flow-postgres", "graph-flow on PostgreSQL"),
    ("agent-turn", "rig"),
];

/// Turns a second: the median of the rounds.
#[derive(Serialize)]
pub struct Row {
    pub workload: &'static str,
    pub ours: f64,
    pub peer: f64,
    pub ratio: f64,
    pub peer_name: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Ours,
    Peer,
}

pub fn run(options: &Options) -> Result<()> {
    let (rounds, seconds) = if options.quick { (2, "0.5") } else { (5, "2") };
    let mut rows = Vec::new();
    for (workload, peer_name) in options.chosen(WORKLOADS, |(name, _)| name)? {
        let (mut ours, mut peer) = (Vec::new(), Vec::new());
        for _ in 0..rounds {
            ours.push(rate(options, Side::Ours, workload, seconds)?);
            peer.push(rate(options, Side::Peer, workload, seconds)?);
        }
        eprintln!("{workload}: ours {ours:.0?}, peer {peer:.0?}");
        let (ours, peer) = (quantile(&mut ours, 0.5), quantile(&mut peer, 0.5));
        rows.push(Row { workload, ours, peer, ratio: ours / peer, peer_name });
    }

    if options.format == Format::Json {
        println!("{}", serde_json::to_string(&rows)?);
    } else {
        println!("{:<14} {:>10} {:>10} {:>8}  (turns/s)", "workload", "ours", "peer", "ratio");
        for Row { workload, ours, peer, ratio, peer_name } in &rows {
            println!("{workload:<14} {ours:>10.0} {peer:>10.0} {ratio:>7.2}x  {peer_name}");
        }
    }
    if let Some(path) = &options.chart {
        std::fs::write(path, chart::draw(&rows))?;
    }
    Ok(())
}

/// One run, in a process of its own and on an empty store.
fn rate(options: &Options, side: Side, workload: &str, seconds: &str) -> Result<f64> {
    let (_folder, file) = options.new_file()?;
    let model = (workload == "agent-turn").then(ModelServer::start).transpose()?;
    let address = match workload {
        "flow-sqlite" => Some(file),
        "flow-postgres" => Some(options.new_database()?),
        _ => model.as_ref().map(ModelServer::url),
    };
    let piece: Vec<&str> = [workload, seconds].into_iter().chain(address.as_deref()).collect();

    let peers = Path::new(env!("CARGO_MANIFEST_DIR")).join("../peers");
    let run: Run = match (side, workload) {
        (Side::Ours, _) => options.in_own_process(&piece)?,
        (Side::Peer, "flow-sqlite") => {
            let mut python = Command::new(peers.join(".venv/bin/python"));
            json_from(python.arg(peers.join("langgraph_flow.py")).args(&piece[1..]))?
        }
        (Side::Peer, _) => json_from(Command::new(peers.join("target/release/peers")).args(piece))?,
    };

    if let Some(model) = model {
        let (calls, messages) = model.after_warm_up();
        ensure!(calls == 2 * run.turns, "{calls} model calls for {} turns", run.turns);
        let mean = messages as f64 / calls as f64;
        // The history, and at least the instructions and the new question.
        ensure!(mean >= (4 * AGENT_WARM_UP + 2) as f64, "a request held only {mean:.1} messages");
    }
    Ok(run.turns as f64 / run.seconds)
}
