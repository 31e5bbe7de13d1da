//! Loads a page's YAML.

use std::{error::Error, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use turnwise::scenario::{Runner, Step, Suite};
use turnwise_engine::{
    Project,
    format::{Definition, Map, Node},
    load::{Checked, Document, Source},
};

use super::page::{Block, Page};

type Outcome = Result<(), Box<dyn Error>>;

/// Gives what is wrong.
pub fn check(page: &Page) -> Vec<String> {
    let mut project = None;
    (page.blocks.iter())
        .filter(|block| block.language == "yaml" && block.value("file").is_none())
        .filter_map(|block| Some(format!("{}:\n{}", block.place, load(block, &mut project).err()?)))
        .collect()
}

fn load(block: &Block, project: &mut Option<Arc<Project>>) -> Outcome {
    let source = || Source::new("block.yaml", block.text.as_str());
    let has = |key: &str| block.text.lines().any(|line| line.starts_with(key));
    if block.is("other") {
        serde_saphyr::from_multiple::<Value>(&block.text)?;
    } else if block.is("fails") {
        if Checked::sources(vec![source()]).report.diagnostics.is_empty() {
            return Err("this was to have a finding".into());
        }
    } else if block.is("nodes") {
        part::<Map<Node>>(block)?;
    } else if block.is("node") {
        part::<Node>(block)?;
    } else if block.is("steps") {
        part::<Vec<Step>>(block)?;
    } else if has("scenarios:") {
        pass(&Suite::parse(source())?, project.clone().ok_or("no project comes before it")?)?;
    } else if has("start:") {
        *project = Some(Arc::new(Project::load(vec![source()])?));
    } else {
        Document::parse(vec![source()]).read::<Definition>()?;
    }
    Ok(())
}

fn part<T: DeserializeOwned + JsonSchema>(block: &Block) -> Result<T, Box<dyn Error>> {
    #[derive(Deserialize, JsonSchema)]
    struct Whole<T> {
        part: T,
    }
    let text = format!("part:\n  {}", block.text.replace('\n', "\n  "));
    Ok(Document::parse(vec![Source::new("block.yaml", text.as_str())]).read::<Whole<T>>()?.part)
}

#[tokio::main(flavor = "current_thread")]
async fn pass(suite: &Suite, project: Arc<Project>) -> Outcome {
    let runner = Runner::new(project);
    for scenario in suite.scenarios() {
        let run = runner.run(scenario).await?;
        if !run.passed() {
            return Err(run.to_string().into());
        }
    }
    Ok(())
}
