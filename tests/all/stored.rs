//! Stores that earlier versions wrote still open, and their conversations go on.
//!
//! When a release changes what is stored, add a file, and keep the old ones:
//! `TURNWISE_NEW_FIXTURE=tests/stored/NAME.db cargo test --test all stored`.

use std::{fs, path::Path, sync::Arc, time::Duration};

use serde_json::{Value, json};
use turnwise::{
    Builder, Fact, Input, ManualClock, OperatorAction, Project, Seq, Settings, Time, Turnwise,
    models::{ScriptEntry, ScriptedModel},
    store::{Filter, Lane},
};

const PROJECT: &str = include_str!("../stored/project.yaml");
const MADE_AT: Time = Time(1_800_000_000_000);

fn say(text: &str) -> ScriptEntry {
    ScriptEntry::default().say(text)
}

fn call(tool: &str) -> ScriptEntry {
    ScriptEntry::default().call(tool, json!({}))
}

async fn start(yaml: &str, store: &Path, model: &ScriptedModel) -> (Turnwise, Arc<ManualClock>) {
    let clock = Arc::new(ManualClock::new(MADE_AT));
    let outbox = |_: &Project, id: &str, fact: &Fact| {
        (id == "asking" && matches!(fact, Fact::Message(_))).then_some(Lane::Customer)
    };
    let builder = Builder::new(Project::from_yaml(yaml).unwrap())
        .store_at(store.to_str().unwrap())
        .model(model.clone())
        .tool("refund", |_: Value| async { Ok("refunded") })
        .clock(clock.clone())
        .settings(Settings { outbox: Some(Arc::new(outbox)), ..Settings::default() });
    (builder.start().await.unwrap(), clock)
}

async fn replies(turnwise: &Turnwise, id: &str, input: impl Into<Input>) -> Vec<String> {
    let answer = turnwise.send(id, input).await.unwrap();
    answer.messages.iter().map(|message| message.text.to_string()).collect()
}

/// Leaves a conversation in each kind of wait.
async fn make(store: &Path) {
    let model = ScriptedModel::default();
    let (turnwise, _) = start(PROJECT, store, &model).await;
    for turn in 0..20 {
        model.extend([call("hours"), say(&format!("Answer {turn}"))]);
        replies(&turnwise, "chatting", Input::text("When?").with_id(turn.to_string())).await;
    }
    for (id, tool, answers) in [
        ("asking", "book", &["4111 1111"][..]),
        ("waiting", "book", &["4111 1111", "Monday"]),
        ("gated", "refund", &[]),
        ("held", "escalate", &[]),
    ] {
        model.extend([call(tool)]);
        for text in ["Hello"].iter().chain(answers) {
            replies(&turnwise, id, *text).await;
        }
    }
    turnwise.shutdown().await.unwrap();
}

async fn goes_on(store: &Path) {
    let model = ScriptedModel::new([
        say("Still nine to five.").sees("Answer 19").sees("Nine to five."),
        say("It is refunded.").sees("refunded"),
    ]);
    // Running flows finish on the version in the store.
    let (turnwise, clock) = start(&PROJECT.replace("See you", "Until"), store, &model).await;

    let redelivered = Input::text("When?").with_id("0");
    assert_eq!(replies(&turnwise, "chatting", redelivered).await, ["Answer 0"]);
    assert_eq!(replies(&turnwise, "chatting", "And now?").await, ["Still nine to five."]);
    let approve = Input::operator(OperatorAction::Approve(None));
    assert_eq!(replies(&turnwise, "gated", approve).await, ["It is refunded."]);

    let queue = Filter { queue: Some("billing".into()), ..Filter::default() };
    assert_eq!(turnwise.list(&queue, None, 9).await.unwrap().items[0].id, "held");
    let release = Input::operator(OperatorAction::Release);
    assert_eq!(replies(&turnwise, "held", release).await, ["Goodbye."]);

    let unsent = turnwise.outbox().claim(9, Duration::from_secs(1)).await.unwrap();
    assert!(matches!(&unsent[0].fact, Fact::Message(message) if message.text == "Which card?"));
    assert_eq!(turnwise.variable("asking", "card").await.unwrap(), Some(json!("4111 1111")));
    replies(&turnwise, "asking", Input::button("Friday")).await;

    clock.advance(&turnwise, Duration::from_hours(1)).await.unwrap();
    for (id, last) in [("asking", "See you on Friday."), ("waiting", "See you on Monday.")] {
        let transcript = turnwise.transcript(id, Seq(0), 99).await.unwrap().items;
        assert_eq!(transcript.last().unwrap().1.text, last);
    }
    assert!(model.take_faults().is_empty());
    turnwise.shutdown().await.unwrap();
}

#[tokio::test]
async fn conversations_go_on_in_every_stored_file_and_in_a_new_one() {
    let scratch = tempfile::tempdir().unwrap();
    let (new, root) = (scratch.path().join("new.db"), Path::new(env!("CARGO_MANIFEST_DIR")));
    make(&new).await;
    if let Some(path) = std::env::var_os("TURNWISE_NEW_FIXTURE") {
        turnwise::stores::SqliteStore::copy(&new, &root.join(path)).await.unwrap();
    }
    goes_on(&new).await;

    let files = root.join("tests/stored").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let stores: Vec<_> = files.filter(|path| path.extension() == Some("db".as_ref())).collect();
    assert!(!stores.is_empty());
    for store in stores {
        let copy = scratch.path().join(store.file_name().unwrap());
        fs::copy(&store, &copy).unwrap();
        goes_on(&copy).await;
    }
}
