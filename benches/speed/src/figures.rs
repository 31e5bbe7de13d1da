//! Measurements that have no peer.

use std::time::Instant;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::{Format, Options, quantile};

#[derive(Serialize, Deserialize)]
pub struct Figure {
    what: String,
    value: f64,
    unit: String,
}

pub fn figure(what: impl Into<String>, value: f64, unit: &str) -> Figure {
    Figure { what: what.into(), value, unit: unit.into() }
}

pub fn run(options: &Options, pieces: &[&'static str]) -> Result<()> {
    let mut all = Vec::new();
    for piece in options.chosen(pieces, |name| name)? {
        let figures: Vec<Figure> = options.in_own_process(&[piece])?;
        if options.format == Format::Text {
            println!("{piece}");
            for Figure { what, value, unit } in &figures {
                println!("  {what:<68} {value:>12.3} {unit}");
            }
        }
        all.extend(figures);
    }
    if options.format == Format::Json {
        println!("{}", serde_json::to_string(&all)?);
    }
    Ok(())
}

/// The median time of `work`, in milliseconds. It is given the number of the attempt.
pub async fn median_ms(
    times: usize,
    mut work: impl AsyncFnMut(usize) -> Result<()>,
) -> Result<f64> {
    let mut samples = Vec::new();
    for attempt in 0..times {
        let began = Instant::now();
        work(attempt).await?;
        samples.push(began.elapsed().as_secs_f64() * 1e3);
    }
    Ok(quantile(&mut samples, 0.5))
}

/// This process's resident memory, in bytes.
pub fn resident() -> Result<f64> {
    let status =
        std::fs::read_to_string("/proc/self/status").context("memory is read on Linux only")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0)
}
