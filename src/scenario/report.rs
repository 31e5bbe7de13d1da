//! How a scenario went.

use std::fmt;

use serde::Serialize;
use serde_json::Value;
use turnwise_engine::{Fact, Name};

use super::{describe, printable};

/// One run of a scenario. It displays as the conversation so far and what went wrong, with no sensitive value.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Run {
    /// All that happened.
    pub facts: Vec<Fact>,
    /// Where each step that was run begins in `facts`.
    pub steps: Vec<usize>,
    /// What ended it early.
    pub failure: Option<Failure>,
}

/// The first step that went wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// Which one, from 0.
    pub step: usize,
    /// All that is wrong with it.
    pub faults: Vec<Fault>,
}

/// One thing that is wrong with a step.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// An expectation was not met.
    #[error("`{key}` differs\n  expected: {}\n  actual:   {}", listed(.expected), listed(.actual))]
    Differs {
        /// The key of `expect`.
        key: Name,
        /// What it says.
        expected: Box<Value>,
        /// What happened.
        actual: Box<Value>,
    },
    /// The model was not called as scripted.
    #[error("{0}")]
    Script(String),
    /// An outside tool was called.
    #[error("`{0}` was called, and has no stand-in: add `tools: {{{0}: {{result: …}}}}`")]
    NoStandIn(Name),
    /// The input was turned down.
    #[error("the input was refused: {0}")]
    Refused(String),
    /// The scenario does not fit the project.
    #[error("{0}")]
    Unrunnable(String),
}

impl Run {
    /// Whether every step went as expected.
    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ends = self.steps.iter().skip(1).copied().chain([self.facts.len()]);
        for (number, (&start, end)) in (1..).zip(self.steps.iter().zip(ends)) {
            writeln!(f, "step {number}")?;
            for fact in &self.facts[start..end] {
                match (fact, describe(fact)) {
                    (Fact::Message(_), Some(line)) => writeln!(f, "  {line}")?,
                    (_, Some(line)) => writeln!(f, "    · {line}")?,
                    (_, None) => {}
                }
            }
        }
        if let Some(Failure { step, faults }) = &self.failure {
            for fault in faults {
                write!(f, "\nstep {}: {}\n", step + 1, printable(&fault.to_string()))?;
            }
        }
        Ok(())
    }
}

/// Long lists get a line an item, so that the eye finds the one that differs.
fn listed(value: &Value) -> String {
    let line = value.to_string();
    match value.as_array() {
        Some(items) if line.len() > 60 => {
            items.iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n            ")
        }
        _ => line,
    }
}
