//! How long `turnwise test` takes for 1,000 scenarios, and for ten times as many: `cargo bench --bench scenarios`.
//!
//! The scenarios are the bike shop's two, repeated: a tool flow, and five steps with two transfers and a restart.

use std::{error::Error, fs, path::Path, process::Command, time::Instant};

const SCENARIOS_A_FILE: usize = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let bikeshop = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules/bikeshop");
    let file = fs::read_to_string(bikeshop.join("bikeshop.test.yaml"))?;
    let two = file.strip_prefix("scenarios:\n").ok_or("the bike shop's scenarios have moved")?;
    let file = format!("scenarios:\n{}", two.repeat(SCENARIOS_A_FILE / 2));

    for scenarios in [1_000, 10_000] {
        let project = tempfile::tempdir()?;
        fs::copy(bikeshop.join("project.yaml"), project.path().join("project.yaml"))?;
        for number in 0..scenarios / SCENARIOS_A_FILE {
            fs::write(project.path().join(format!("{number}.test.yaml")), &file)?;
        }
        let began = Instant::now();
        let output = Command::new(env!("CARGO_BIN_EXE_turnwise"))
            .arg("test")
            .arg(project.path())
            .output()?;
        let elapsed = began.elapsed();
        if !String::from_utf8(output.stdout)?.contains(&format!("\n{scenarios} passed, 0 failed")) {
            return Err("not every scenario passed".into());
        }
        println!("{scenarios:>6} scenarios: {elapsed:.2?}");
    }
    Ok(())
}
