//! What a load test found.

use std::{io::Write, time::Duration};

use hdrhistogram::Histogram;
use serde::Serialize;

use crate::commands::Format;

pub struct Tally {
    microseconds: Histogram<u64>,
    errors: u64,
    first_error: Option<String>,
}

#[derive(Serialize)]
pub struct Report {
    /// Those that were answered.
    pub turns: u64,
    errors: u64,
    first_error: Option<String>,
    seconds: f64,
    turns_per_second: f64,
    p50_ms: f64,
    p90_ms: f64,
    p99_ms: f64,
    max_ms: f64,
}

impl Default for Tally {
    fn default() -> Tally {
        const AN_HOUR: u64 = 3_600_000_000;
        let microseconds = Histogram::new_with_max(AN_HOUR, 3).expect("the bounds are valid");
        Tally { microseconds, errors: 0, first_error: None }
    }
}

impl Tally {
    pub fn add(&mut self, outcome: anyhow::Result<Duration>) {
        match outcome {
            Ok(time) => self.microseconds.saturating_record(time.as_micros().max(1) as u64),
            Err(error) => {
                self.errors += 1;
                self.first_error.get_or_insert_with(|| format!("{error:#}"));
            }
        }
    }

    pub fn report(&self, elapsed: Duration) -> Report {
        let (turns, seconds) = (self.microseconds.len(), elapsed.as_secs_f64());
        let milliseconds = |quantile| self.microseconds.value_at_quantile(quantile) as f64 / 1e3;
        Report {
            turns,
            errors: self.errors,
            first_error: self.first_error.clone(),
            seconds,
            turns_per_second: turns as f64 / seconds,
            p50_ms: milliseconds(0.5),
            p90_ms: milliseconds(0.9),
            p99_ms: milliseconds(0.99),
            max_ms: milliseconds(1.0),
        }
    }
}

impl Report {
    pub fn print(&self, format: Format) -> anyhow::Result<()> {
        let Report { turns, errors, seconds, turns_per_second, .. } = self;
        let Report { p50_ms, p90_ms, p99_ms, max_ms, .. } = self;
        let mut out = std::io::stdout().lock();
        match format {
            Format::Json => writeln!(out, "{}", serde_json::to_string(self)?)?,
            Format::Text => writeln!(
                out,
                "turns    {turns}\nerrors   {errors}\n\
                 rate     {turns_per_second:.0} turns/s over {seconds:.2} s\n\
                 latency  p50 {p50_ms:.2} ms, p90 {p90_ms:.2} ms, p99 {p99_ms:.2} ms, max {max_ms:.2} ms"
            )?,
        }
        if let Some(error) = &self.first_error {
            anstream::eprintln!("error: {errors} messages failed, the first with: {error}");
        }
        Ok(())
    }
}
