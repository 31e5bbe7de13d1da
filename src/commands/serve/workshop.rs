//! What the console's "Try it" needs: throwaway stores, and scenario files beside the project.

use std::{fs::File, io::Write, path::PathBuf, sync::Arc};

use turnwise::{
    Error, Turnwise,
    engine::Name,
    scenario::{Runner, Scenario},
    store::Store,
    stores::MemoryStore,
};
use turnwise_gateway::{SavedScenario, Workshop};

pub struct BesideTheProject(pub PathBuf);

#[async_trait::async_trait]
impl Workshop for BesideTheProject {
    fn scratch_store(&self) -> Arc<dyn Store> {
        Arc::new(MemoryStore::new())
    }

    async fn save_scenario(
        &self,
        trial: &Turnwise,
        conversation: &str,
        start: Option<Name>,
    ) -> Result<SavedScenario, Error> {
        let (name, file) = (1_u64..)
            .map(|number| (format!("trial {number}"), format!("trial_{number}.test.yaml")))
            .find(|(_, file)| !self.0.join(file).exists())
            .expect("some number is free");
        let runner = Runner::new(trial.project());
        let heading = Scenario { name, start, ..Scenario::default() };
        let scenario = runner.record(trial, conversation, heading).await?;
        let yaml = scenario.to_yaml();
        let written = File::create_new(self.0.join(&file))
            .and_then(|mut file| file.write_all(yaml.as_bytes()));
        let run = runner.run(&scenario).await?;
        Ok(SavedScenario {
            file,
            yaml,
            unwritten: written.err().map(|error| error.to_string()),
            failure: (!run.passed()).then(|| run.to_string()),
        })
    }
}
