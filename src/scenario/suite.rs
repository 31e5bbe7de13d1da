//! A file of scenarios.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_engine::{
    check::{self, Location, Report},
    load::{Document, Source},
};

use super::Scenario;
use crate::LoadError;

/// The scenarios of one `*.test.yaml` file, and where they are written.
pub struct Suite {
    scenarios: Vec<Scenario>,
    document: Document,
}

/// Why a file holds no scenarios that can be run.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    /// It could not be read.
    #[error(transparent)]
    Unreadable(#[from] LoadError),
    /// It has unknown keys or values of the wrong type.
    #[error(transparent)]
    Malformed(#[from] Report),
    /// A scenario or a step lacks something, or has too much.
    #[error("error: {mistake}\n --> {place}")]
    Incomplete {
        /// The file, line and column.
        place: String,
        /// What is wrong there.
        mistake: &'static str,
    },
}

/// Conversations that `turnwise test` runs.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    /// The scenarios.
    #[serde(default)]
    scenarios: Vec<Scenario>,
}

impl Suite {
    /// Reads a scenario file.
    pub fn load(path: impl AsRef<Path>) -> Result<Suite, SuiteError> {
        Suite::parse(crate::read_source(path.as_ref())?)
    }

    /// Reads the text of a scenario file.
    pub fn parse(source: Source) -> Result<Suite, SuiteError> {
        let document = Document::parse(vec![source]);
        let suite = Suite { scenarios: document.read::<ScenarioFile>()?.scenarios, document };
        for (index, scenario) in suite.scenarios.iter().enumerate() {
            let mut steps = scenario.steps.iter().enumerate();
            let empty = scenario.steps.is_empty().then_some((0, "a scenario needs a step"));
            if let Some((step, mistake)) =
                empty.or_else(|| steps.find_map(|(at, step)| Some((at, step.mistake()?))))
            {
                let place = suite.locate(index, step).map(|at| at.to_string()).unwrap_or_default();
                return Err(SuiteError::Incomplete { place, mistake });
            }
        }
        Ok(suite)
    }

    /// The JSON Schema of a scenario file, for editors.
    pub fn json_schema() -> Value {
        let settings = schemars::generate::SchemaSettings::draft07();
        settings.into_generator().into_root_schema_for::<ScenarioFile>().to_value()
    }

    /// The scenarios, in the file's order.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
    }

    /// Where a step of a scenario is written. Both count from 0.
    pub fn locate(&self, scenario: usize, step: usize) -> Option<Location> {
        let scenario = check::Path::default().key("scenarios").index(scenario);
        self.document.locate(&scenario.key("steps").index(step))
    }
}

impl Scenario {
    /// The text of a scenario file that holds just this scenario.
    pub fn to_yaml(&self) -> String {
        serde_saphyr::to_string(&ScenarioFile { scenarios: vec![self.clone()] })
            .expect("a scenario has only texts as keys")
    }
}
