//! `turnwise load`.

use std::process::Command;

use serde_json::Value;
use turnwise::{Builder, Role, Seq};

use crate::{
    server::{Server, folder_with},
    support::{finish, turnwise},
};

const LOOP: &str = "benches/speed/loop.yaml";
const AGENT: &str = "name: desk\nstart: desk\nagents:\n  desk: {instructions: Help.}";

fn load(project: &str, conversations: &str, turns: &str) -> Command {
    let size = ["--conversations", conversations, "--turns", turns];
    turnwise(&[&["load", project, "--format", "json"], &size[..]].concat())
}

fn report(command: &mut Command, status: i32) -> Value {
    let finished = finish(command, "");
    assert_eq!(finished.status, Some(status), "{finished:?}");
    serde_json::from_str(&finished.stdout).unwrap()
}

/// How many messages of each of these conversations' customers the store holds.
async fn stored(store: &str, conversations: usize) -> Vec<usize> {
    let project = turnwise::load(format!("{}/{LOOP}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let turnwise = Builder::new(project).store_at(store).start().await.unwrap();
    let mut counts = Vec::new();
    for number in 0..conversations {
        let page = turnwise.transcript(&format!("load-{number}"), Seq(0), 1_000).await.unwrap();
        counts.push(page.items.iter().filter(|(_, it)| it.role == Role::Customer).count());
    }
    turnwise.shutdown().await.unwrap();
    counts
}

#[tokio::test]
async fn every_turn_that_it_reports_is_in_the_store_on_a_second_run_too() {
    let folder = tempfile::tempdir().unwrap();
    let store = folder.path().join("store.db").display().to_string();
    for concurrency in ["3", "100"] {
        let report =
            report(load(LOOP, "7", "5").args(["--store", &store, "--concurrency", concurrency]), 0);
        assert_eq!((report["turns"].as_u64(), report["errors"].as_u64()), (Some(35), Some(0)));
        assert!(report["p50_ms"].as_f64() <= report["p99_ms"].as_f64());
    }
    assert_eq!(stored(&store, 7).await, [10; 7]);
}

#[tokio::test]
async fn a_disk_that_fills_refuses_inputs_and_keeps_every_one_that_it_took() {
    let folder = tempfile::tempdir().unwrap();
    let store = folder.path().join("store.db").display().to_string();
    let load = load(LOOP, "20", "200");
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 2000; exec \"$@\"", "sh"]);
    limited.arg(load.get_program()).args(load.get_args()).args(["--store", &store]);
    let report = report(limited.current_dir(env!("CARGO_MANIFEST_DIR")), 1);

    assert!(report["first_error"].as_str().unwrap().contains("is full"), "{report}");
    let kept: usize = stored(&store, 20).await.iter().sum();
    assert!(kept > 0 && report["turns"] == kept && report["errors"] == 4_000 - kept, "{report}");
}

#[test]
fn the_stand_in_model_takes_its_delay_and_a_fixed_rate_is_not_exceeded() {
    let folder = folder_with(AGENT);
    let project = folder.path().to_str().unwrap();
    let slow = report(load(project, "4", "2").args(["--model-delay", "200ms"]), 0);
    assert!(slow["p50_ms"].as_f64() >= Some(200.0), "{slow}");
    let paced = report(load(project, "3", "7").args(["--rate", "40"]), 0);
    assert!(paced["seconds"].as_f64() >= Some(0.5) && paced["turns"] == 21, "{paced}");
}

#[tokio::test]
async fn it_loads_a_server_and_says_when_the_key_is_wrong() {
    let server =
        Server::start(folder_with(include_str!("../../benches/speed/loop.yaml")), |it| it).await;
    let mut command = load(LOOP, "5", "4");
    command.args(["--url", &server.url]);
    assert_eq!(report(command.env("TURNWISE_API_KEY", "the-api-key"), 0)["turns"], 20);

    let refused = finish(command.env("TURNWISE_API_KEY", "another"), "");
    assert!(refused.status == Some(1) && refused.stderr.contains("does not take the key"));
}

#[test]
fn wrong_usage_is_status_2() {
    for args in [&["--rate", "0"], &["--model-delay", "soon"], &["--url", "localhost:8080"]] {
        assert_eq!(finish(load(LOOP, "1", "1").args(args), "").status, Some(2), "{args:?}");
    }
}
