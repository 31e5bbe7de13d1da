//! `turnwise chat` through a pipe, and the scenarios that it saves.

use std::{fs, path::Path};

use serde_json::json;
use turnwise::{
    Builder,
    scenario::{Runner, Scenario, Suite},
};
use turnwise_engine::load::Source;
use turnwise_providers::models::{ScriptEntry, ScriptedModel};

use crate::support::{Finished, finish, scratch_copy, turnwise};

fn chat(project: impl AsRef<Path>, flags: &[&str], input: &str) -> Finished {
    finish(turnwise(&["chat"]).arg(project.as_ref()).args(flags), input)
}

#[test]
fn replies_and_numbered_buttons_go_to_stdout_and_nothing_else_does() {
    let finished = chat("examples/lunch_order", &["--trace"], "Hello\n3\n2\n1\n");
    let replies = "What would you like for lunch?\n  1. Soup\n  2. Salad\n  3. Curry\nHow many portions?\n\
                   2 x Curry comes to 22 euros. Shall I order it?\n  1. Yes\n  2. No\n\
                   Thank you! It will be ready in 20 minutes.\n";
    assert_eq!((finished.status, finished.stdout.as_str()), (Some(0), replies));
    assert!(finished.stderr.contains("order_lunch.menu takes next → how_many"), "{finished:?}");
}

#[test]
fn input_with_a_bom_and_any_line_ending_gives_the_same_replies() {
    let clean = chat("examples/refund", &[], "/reset\nHello\nB100\n");
    assert!(clean.stdout.contains("24 euros"));
    assert_eq!(
        chat("examples/refund", &[], "\u{feff}/reset\r\n\r\nHello\rB100").stdout,
        clean.stdout
    );
}

#[test]
fn a_kept_conversation_goes_on_at_the_same_question() {
    let project = scratch_copy("examples/lunch_order");
    chat(&project, &["--conversation", "ada"], "Hello\nSoup\n");
    let second = chat(&project, &["--conversation", "ada"], "3\n");
    assert!(second.stderr.contains("How many portions?"), "{second:?}");
    assert!(second.stdout.starts_with("3 x Soup"), "{second:?}");
    assert!(chat(&project, &["--conversation", "bob"], "3\n").stdout.starts_with("What would"));
}

#[test]
fn reaching_an_agent_with_no_model_names_the_variable_to_set() {
    let finished = chat("examples/delivery", &[], "Hello\n");
    assert!(finished.stderr.contains("OPENAI_API_KEY"), "{finished:?}");
    assert!(!finished.stdout.is_empty() && !finished.stdout.contains("OPENAI"), "{finished:?}");
}

#[test]
fn start_names_the_first_owner_and_must_exist() {
    assert_eq!(chat("tests/rules/questions", &["--start", "price"], "Hello\n").stdout, "Price?\n");
    let finished = chat("tests/rules/questions", &["--start", "nowhere"], "Hello\n");
    assert!(finished.status == Some(2) && finished.stderr.contains("nowhere"), "{finished:?}");
}

#[test]
fn a_line_that_cannot_be_acted_on_is_reported_and_the_chat_goes_on() {
    let long = "x".repeat(70_000);
    let finished =
        chat("examples/refund", &[], &format!("/approve\n/event due {{\n{long}\nHello\n"));
    assert_eq!(finished.status, Some(1));
    assert_eq!(finished.stderr.matches("error:").count(), 3, "{finished:?}");
    assert_eq!(finished.stdout, "Which order would you like refunded?\n");
}

#[test]
fn a_customers_text_cannot_steer_the_terminal() {
    let finished = chat("tests/rules/questions", &["--start", "size"], "Hello\n1\n\x1b[2Jwiped\n");
    assert!(finished.stdout.contains("wiped") && !finished.stdout.contains('\x1b'), "{finished:?}");
}

/// Chats, saves, and gives the replies and the saved file once `turnwise test` has passed it.
fn saved(project: &str, input: &str) -> (String, String) {
    let project = scratch_copy(project);
    let finished = chat(&project, &[], &format!("{input}/save My try\n"));
    assert_eq!(finished.status, Some(0), "{}", finished.stderr);
    let tested = finish(turnwise(&["test", "--filter", "My try"]).arg(project.path()), "");
    assert!(tested.stdout.contains("1 passed, 0 failed"), "{tested:?}");
    (finished.stdout, fs::read_to_string(project.path().join("my_try.test.yaml")).unwrap())
}

#[test]
fn an_operators_approval_is_played_and_saved() {
    let (replies, file) = saved("examples/refund", "Hello\nno idea\nB200\n/approve\n");
    assert!(replies.contains("480 euros are on their way"), "{replies}");
    assert!(file.contains("operator: approve") && file.contains("outcome: refunded"), "{file}");
}

#[test]
fn a_handover_is_played_and_saved() {
    let (replies, _) = saved("examples/returns", "Hello\n/say Ada here.\nThanks\n/release\n");
    assert!(replies.ends_with("Ada here.\n"), "{replies}");
}

#[test]
fn a_timer_speaks_while_the_chat_waits_and_is_saved() {
    let input = "/event remind_at {\"at\": \"1s\"}\n/wait 1s\n";
    let (replies, file) = saved("tests/rules/events", input);
    assert_eq!(replies, "It is time.\n");
    assert!(file.contains("advance:") && file.contains("It is time."), "{file}");
}

#[test]
fn saving_never_overwrites_a_file() {
    let project = scratch_copy("examples/refund");
    let finished = chat(&project, &[], "Hello\n/save refund\n");
    assert!(finished.stderr.contains("try another name"), "{finished:?}");
    let kept = fs::read(project.path().join("refund.test.yaml")).unwrap();
    assert_eq!(kept, fs::read("examples/refund/refund.test.yaml").unwrap());
}

/// Has this conversation, and gives it as a scenario file that passes.
async fn recorded(builder: Builder, script: Vec<ScriptEntry>, messages: &[&str]) -> String {
    let turnwise = builder.model(ScriptedModel::new(script)).start().await.unwrap();
    for message in messages {
        turnwise.send("c", *message).await.unwrap();
    }
    let runner = Runner::new(turnwise.project());
    let heading = Scenario { name: "recorded".into(), ..Scenario::default() };
    let file = runner.record(&turnwise, "c", heading).await.unwrap().to_yaml();
    let suite = Suite::parse(Source::new("recorded.test.yaml", file.as_str())).unwrap();
    let run = runner.run(&suite.scenarios()[0]).await.unwrap();
    assert!(run.passed(), "{file}\n{run}");
    file
}

#[tokio::test]
async fn a_conversation_with_agents_and_a_pin_becomes_a_scenario_without_the_pin() {
    let entry = ScriptEntry::default;
    let script = vec![
        entry().call("book_drop_off", json!({"ticket": "R311"})),
        entry().say("Thursday or Friday?"),
        entry().exit("slot_chosen").data(json!({"slot": "Friday 13-17"})),
        entry().say("Anything else?"),
    ];
    let builder = Builder::new(turnwise::load("tests/rules/bikeshop").unwrap()).store_at("memory");
    let file = recorded(builder, script, &["Bring R311 home", "9052", "Friday", "yes"]).await;
    assert!(file.contains("comes home Friday 13-17") && !file.contains("9052"), "{file}");
}

#[tokio::test]
async fn what_a_tool_answered_becomes_its_stand_in() {
    let builder = Builder::new(turnwise::load("tests/rules/sensitive").unwrap())
        .store_at("memory")
        .tool("unlock", |_: serde_json::Value| async { Ok("card 12 is unlocked") });
    let script = vec![ScriptEntry::default().say("Done.")];
    let file = recorded(builder, script, &["Hello", "it is 98765", "4417"]).await;
    assert!(file.contains("card 12 is unlocked"), "{file}");
    assert!(!file.contains("4417") && !file.contains("98765"), "{file}");
}

#[test]
fn a_missing_model_that_only_routing_would_use_is_no_error() {
    let folder = tempfile::tempdir().unwrap();
    finish(turnwise(&["init"]).arg(folder.path()), "");
    let Finished { stdout, stderr, .. } = chat(folder.path(), &[], "hi\n");
    assert!(stdout.starts_with("Welcome!"), "{stdout}");
    assert!(stderr.contains("warning") && !stderr.contains("error in"), "{stderr}");
}
