//! The console and the widget in a browser, against the real `turnwise serve`.

use std::{fs, process::Command};

const FOLDER: &str = "gateway/console";

fn npm(args: &[&str]) {
    let mut npm = Command::new("npm");
    npm.args(args).current_dir(FOLDER).env("TURNWISE_BIN", env!("CARGO_BIN_EXE_turnwise"));
    assert!(npm.status().expect("npm is installed").success(), "npm {args:?} failed");
}

#[test]
#[ignore = "needs a browser: run `npm ci` in gateway/console, and set TURNWISE_CHROMIUM"]
fn the_console_and_the_widget_work_in_a_browser() {
    npm(&["test"]);
}

#[test]
#[ignore = "needs Node: run `npm ci` in gateway/console"]
fn the_consoles_types_are_those_of_the_routes() {
    let fresh = tempfile::NamedTempFile::new().unwrap();
    npm(&["run", "types", "--", fresh.path().to_str().unwrap()]);
    let committed = fs::read(format!("{FOLDER}/src/api/schema.d.ts")).unwrap();
    assert!(fs::read(fresh).unwrap() == committed, "run `npm run types` in {FOLDER}");
}
