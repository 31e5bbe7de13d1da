//! `turnwise serve` and `turnwise mcp`, as processes.

use std::{fs, path::Path, process::Command};

use serde_json::json;

use crate::{
    server::{Server, folder_with},
    support::{finish, turnwise},
};

const GREETER: &str = "
name: greeter
start: greet
flows:
  greet: {start: hello, nodes: {hello: {say: Hello., next: done}, done: {end: {}}}}
";

#[tokio::test]
async fn with_no_key_it_makes_one_that_stays_out_of_the_log() {
    let server =
        Server::start(folder_with(GREETER), |serve| serve.env("TURNWISE_API_KEY", "")).await;
    let stdout = server.file("stdout");
    let key = stdout.split_whitespace().find(|word| word.starts_with("tw_")).unwrap();
    assert_eq!(server.post("", "c", json!({"text": "hi"})).await.status(), 401);
    assert_eq!(server.post(key, "c", json!({"text": "hi"})).await.status(), 200);
    assert!(!server.file("stderr").contains(key));
}

#[tokio::test]
async fn output_that_is_no_terminal_holds_a_sign_in_link_only_on_request() {
    let printed = async |flags: &[&str]| {
        let mut server = Server::start(folder_with(GREETER), |serve| serve.args(flags)).await;
        server.stop().await;
        server.file("stdout").replace(&server.url, "URL")
    };
    assert_eq!(printed(&[]).await, "Listening on URL\nConsole: URL/\n");
    assert!(printed(&["--sign-in-link"]).await.contains("Console: URL/#ticket=tw_"));
}

#[test]
fn it_does_not_start_while_a_channel_has_no_secret() {
    let folder = folder_with(&format!(
        "{GREETER}channels: {{bots: {{kind: mcp, secret_env: TURNWISE_TEST_UNSET}}}}"
    ));
    let finished = finish(turnwise(&["serve", "--listen", "127.0.0.1:0"]).arg(folder.path()), "");
    assert_eq!(finished.status, Some(1));
    assert!(
        finished.stderr.contains("set the environment variable TURNWISE_TEST_UNSET"),
        "{finished:?}"
    );
}

#[tokio::test]
async fn sighup_reloads_and_a_version_with_an_error_is_turned_down() {
    let server = Server::start(folder_with(GREETER), |serve| serve).await;
    server.rewrite(&GREETER.replace("next: done", "next: nowhere"));
    server.signal("HUP");
    server.logs("unknown-node").await;
    server.rewrite(&GREETER.replace("Hello.", "Good day."));
    assert_eq!(server.reply_to("c", "hi").await, "Hello.");
    server.signal("HUP");
    server.logs("\"reloaded\"").await;
    assert_eq!(server.reply_to("c", "hi").await, "Good day.");
}

#[tokio::test]
async fn watching_reloads_when_a_file_changes() {
    let server = Server::start(folder_with(GREETER), |serve| serve.arg("--watch")).await;
    server.rewrite("flows: [");
    server.logs("not reloaded").await;
    server.rewrite(&GREETER.replace("Hello.", "Good day."));
    server.logs("\"reloaded\"").await;
    assert_eq!(server.reply_to("c", "hi").await, "Good day.");
}

fn holds(folder: &Path, text: &str) -> bool {
    let files = fs::read_dir(folder.join(".turnwise"))
        .unwrap()
        .map(|entry| fs::read(entry.unwrap().path()).unwrap());
    files.into_iter().any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

#[tokio::test]
async fn what_was_answered_outlives_a_kill_and_what_was_erased_is_in_no_file() {
    let folder = folder_with(GREETER);
    let server = Server::start(folder.clone(), |serve| serve).await;
    server.reply_to("kept", "keep-these-words").await;
    server.reply_to("erased", "forget-these-words").await;
    drop(server);

    let mut server = Server::start(folder.clone(), |serve| serve).await;
    let erase = reqwest::Client::new().delete(format!("{}/v1/conversations/erased", server.url));
    assert_eq!(erase.bearer_auth("the-api-key").send().await.unwrap().status(), 204);
    server.stop().await;
    assert!(
        holds(folder.path(), "keep-these-words") && !holds(folder.path(), "forget-these-words")
    );
}

#[test]
#[ignore = "needs the official MCP SDK: set TURNWISE_PEERS_PYTHON"]
fn an_assistant_mends_a_project_over_mcp() {
    let folder = tempfile::tempdir().unwrap();
    let mut python = Command::new(std::env::var("TURNWISE_PEERS_PYTHON").unwrap());
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/gateway/tests/python/authoring.py"));
    let finished = finish(python.arg(env!("CARGO_BIN_EXE_turnwise")).arg(folder.path()), "");
    assert_eq!(finished.status, Some(0), "{}", finished.stderr);
}
