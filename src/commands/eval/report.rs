//! What the rows add up to.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use serde::Serialize;
use turnwise::scenario::printable;

use super::labels::NONE;

/// How many confusions and misses are listed.
const LISTED: usize = 10;

/// One message, and what became of it.
#[derive(Clone, Serialize)]
pub struct Row {
    pub text: String,
    pub label: String,
    /// The router's best guess, however weak.
    pub best: String,
    pub probability: f32,
    pub sure: bool,
    /// The model's choice, where it was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

impl Row {
    fn fits(&self) -> bool {
        self.label != NONE
    }

    fn is_right(&self) -> bool {
        self.best == self.label
    }

    /// The model's choice where it was asked, and else the router's.
    fn taken_for(&self) -> &String {
        self.model.as_ref().unwrap_or(&self.best)
    }

    fn ends_right(&self) -> bool {
        *self.taken_for() == self.label
    }

    /// A weak guess at a message that fits nothing does no harm.
    fn is_miss(&self) -> bool {
        !self.ends_right() && (self.fits() || self.sure || self.model.is_some())
    }
}

/// So many of so many. In JSON it is a fraction, or null when there are none.
#[derive(Clone, Copy, Serialize)]
#[serde(into = "Option<f64>")]
struct Share(usize, usize);

impl Share {
    fn of(rows: &[Row], among: fn(&Row) -> bool, holds: fn(&Row) -> bool) -> Self {
        let among = rows.iter().filter(|row| among(row));
        Self(among.clone().filter(|row| holds(row)).count(), among.count())
    }
}

impl From<Share> for Option<f64> {
    fn from(Share(part, whole): Share) -> Self {
        (whole > 0).then(|| part as f64 / whole as f64)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Option::<f64>::from(*self) {
            Some(fraction) => write!(f, "{:5.1} %  {} of {}", 100.0 * fraction, self.0, self.1),
            None => write!(f, "    -    0 of 0"),
        }
    }
}

#[derive(Serialize)]
struct Confusion {
    label: String,
    best: String,
    count: usize,
}

/// How long the router took.
#[derive(Serialize)]
pub struct Timing {
    /// To load the model, embed what was not cached, and train.
    pub start_ms: f64,
    /// For a message on its own.
    pub p50_ms: f64,
}

#[derive(Serialize)]
pub struct Report {
    accuracy: Share,
    decided: Share,
    precision: Share,
    #[serde(skip_serializing_if = "Option::is_none")]
    live_accuracy: Option<Share>,
    #[serde(flatten)]
    timing: Timing,
    confusions: Vec<Confusion>,
    misses: Vec<Row>,
    rows: Vec<Row>,
}

impl Report {
    pub fn new(rows: Vec<Row>, timing: Timing, live: bool) -> Self {
        let mut misses: Vec<_> = rows.iter().filter(|row| row.is_miss()).collect();
        let mut counts = BTreeMap::new();
        for row in &misses {
            *counts.entry((row.label.clone(), row.taken_for().clone())).or_default() += 1;
        }
        let mut confusions: Vec<_> = counts
            .into_iter()
            .map(|((label, best), count)| Confusion { label, best, count })
            .collect();
        confusions.sort_by_key(|confusion| Reverse(confusion.count));
        confusions.truncate(LISTED);
        misses.sort_by(|a, b| b.sure.cmp(&a.sure).then(b.probability.total_cmp(&a.probability)));
        Self {
            accuracy: Share::of(&rows, Row::fits, Row::is_right),
            decided: Share::of(&rows, Row::fits, |row| row.sure),
            precision: Share::of(&rows, |row| row.sure, Row::is_right),
            live_accuracy: live.then(|| Share::of(&rows, |_| true, Row::ends_right)),
            timing,
            confusions,
            misses: misses.into_iter().take(LISTED).cloned().collect(),
            rows,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Best guess is right      {} messages that fit", self.accuracy)?;
        writeln!(f, "Decided without a model  {} messages that fit", self.decided)?;
        writeln!(f, "Decision is right        {} decisions", self.precision)?;
        if let Some(share) = self.live_accuracy {
            writeln!(f, "Right with the model     {share} messages")?;
        }
        let Timing { start_ms, p50_ms } = self.timing;
        writeln!(f, "Took {p50_ms:.1} ms a message, and {start_ms:.0} ms to start")?;
        if self.misses.is_empty() {
            return Ok(());
        }
        writeln!(f, "\nConfused most often")?;
        for Confusion { label, best, count } in &self.confusions {
            writeln!(f, "{count:6}  {label} taken for {best}")?;
        }
        writeln!(f, "\nWorst misses")?;
        for row @ Row { text, label, sure, model, .. } in &self.misses {
            let by = match (model, sure) {
                (Some(_), _) => "model",
                (None, true) => "sure",
                (None, false) => "unsure",
            };
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            writeln!(f, "{by:>6}  {label} taken for {}: {}", row.taken_for(), printable(&text))?;
        }
        Ok(())
    }
}
