//! `/save`: the conversation as a scenario file.

use std::{fs::File, io::Write, path::Path};

use anyhow::{Context, ensure};
use heck::ToSnakeCase;
use turnwise::scenario::{Runner, Scenario};
use turnwise_actors::{Error, Turnwise};

/// Writes a new file in `folder`, and says where it is.
pub async fn save(
    turnwise: &Turnwise,
    conversation: &str,
    heading: Scenario,
    folder: &Path,
) -> anyhow::Result<String> {
    let runner = Runner::new(turnwise.project());
    let scenario = match runner.record(turnwise, conversation, heading).await {
        Err(Error::NotFound) => Scenario::default(),
        scenario => scenario?,
    };
    ensure!(!scenario.steps.is_empty(), "nothing has been said yet");
    let stem = scenario.name.to_snake_case();
    ensure!(!stem.is_empty(), "the name needs a letter or a digit");
    let path = folder.join(format!("{stem}.test.yaml"));
    File::create_new(&path)
        .and_then(|mut file| file.write_all(scenario.to_yaml().as_bytes()))
        .with_context(|| format!("could not create {}; try another name", path.display()))?;

    let run = runner.run(&scenario).await?;
    ensure!(
        run.passed(),
        "saved {}, which does not pass as it is. If it has a masked answer, put a test value there.\n{run}",
        path.display()
    );
    Ok(format!("Saved {}, which passes.", path.display()))
}
