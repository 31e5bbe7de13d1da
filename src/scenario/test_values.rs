//! What a saved scenario types in place of a sensitive answer, which the log does not hold.

use serde_json::Value;
use turnwise_actors::Error;
use turnwise_engine::{MASK, Project, Text};

use super::{Runner, Scenario, Typed};

/// Each costs a run of the scenario.
const MAX_CANDIDATES: usize = 200;

impl Runner {
    /// Gives each masked answer the first test value with which the conversation goes as it went. An answer for which
    /// there is none stays masked.
    pub(super) async fn unmask(&self, scenario: &mut Scenario) -> Result<(), Error> {
        let mask = Some(Typed::Text(MASK.into()));
        let masked: Vec<_> =
            (0..scenario.steps.len()).filter(|&at| scenario.steps[at].user == mask).collect();
        let ends = masked.iter().skip(1).copied().chain([scenario.steps.len()]);
        for (&at, end) in masked.iter().zip(ends) {
            let mut trial = Scenario { steps: scenario.steps[..end].to_vec(), ..scenario.clone() };
            for candidate in candidates(&self.project).into_iter().take(MAX_CANDIDATES) {
                trial.steps[at].user = Some(candidate);
                if self.run(&trial).await?.passed() {
                    scenario.steps[at].user = trial.steps[at].user.take();
                    break;
                }
            }
        }
        Ok(())
    }
}

/// The mask itself, the sensitive variables' `examples`, made-up values of common shapes, and then the constants.
fn candidates(project: &Project) -> Vec<Typed> {
    let sensitive = project.definition().variables.values().filter(|variable| variable.sensitive);
    let examples = sensitive.filter_map(|variable| variable.schema.get("examples")?.as_array());
    let constants: Vec<_> = constants(project).collect();
    let made_up = (1..=19)
        .rev()
        .map(|digits| "7".repeat(digits))
        .chain(["test@example.com", "2000-01-01"].map(String::from))
        .filter(|text| !constants.iter().any(|(_, constant)| constant == text));
    let texts =
        [MASK.to_owned()].into_iter().chain(examples.flatten().map(as_typed)).chain(made_up);
    let paths = constants.iter().map(|(path, _)| Typed::Constant { constant: path.clone() });
    texts.map(|text| Typed::Text(text.into())).chain(paths).collect()
}

/// Every plain value of the project's `constants`, with its path.
pub(super) fn constants(project: &Project) -> impl Iterator<Item = (String, Text)> {
    let top = project.definition().constants.iter().rev();
    let mut pending: Vec<_> = top.map(|(name, value)| (name.to_string(), value)).collect();
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                (path, Value::Object(fields)) => pending
                    .extend(fields.iter().rev().map(|(key, it)| (format!("{path}.{key}"), it))),
                (path, Value::Array(items)) => pending.extend(
                    items.iter().enumerate().rev().map(|(at, it)| (format!("{path}.{at}"), it)),
                ),
                (path, value) => return Some((path, as_typed(value).into())),
            }
        }
    })
}

/// A value as a customer would type it.
pub(super) fn as_typed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
