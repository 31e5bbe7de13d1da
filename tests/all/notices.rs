//! What `chat` and `serve` say at the start.

use crate::{
    server::{Server, folder_with},
    support::{finish, turnwise},
};

const PROJECT: &str = r#"
start: desk
variables: {day: {type: string, format: date}}
agents: {desk: {tools: [orders], fills: [day]}}
tools:
  orders: {http: {url: "http://127.0.0.1/orders", headers: {Key: "{{ env.TURNWISE_TEST_SHOP_KEY }}"}}}
"#;

const NOTICES: [&str; 3] = [
    "the tool `orders` reads the environment variable TURNWISE_TEST_SHOP_KEY, which is not set",
    "set OPENAI_MODEL",
    "has no `timezone`",
];

#[test]
fn chat_says_what_is_not_set_before_anything_needs_it() {
    let folder = folder_with(PROJECT);
    let finished = finish(turnwise(&["chat"]).arg(folder.path()), "");
    assert_eq!((finished.status, finished.stdout.as_str()), (Some(0), ""));
    assert!(NOTICES.iter().all(|notice| finished.stderr.contains(notice)), "{finished:?}");

    let model = "models: {default: {name: small, base_url: 'http://127.0.0.1/v1'}}";
    let folder = folder_with(&format!("timezone: UTC\n{model}{PROJECT}"));
    let finished =
        finish(turnwise(&["chat"]).arg(folder.path()).env("TURNWISE_TEST_SHOP_KEY", "k"), "");
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
}

#[tokio::test]
async fn serve_logs_what_is_not_set_before_anything_needs_it() {
    let server = Server::start(folder_with(PROJECT), |serve| serve).await;
    for notice in NOTICES {
        server.logs(notice).await;
    }
}
