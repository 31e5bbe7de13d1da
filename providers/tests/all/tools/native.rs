use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnwise_engine::tool::ToolError;
use turnwise_providers::tools::{CallContext, Toolbox};

use super::{caller, outcome, start};

#[derive(Deserialize)]
struct Args<T> {
    text: T,
}

#[derive(Serialize)]
struct Length {
    bytes: usize,
}

async fn serving(toolbox: Toolbox) -> turnwise_actors::Turnwise {
    start(caller(json!({"native": true})), toolbox, Default::default()).await.unwrap()
}

#[tokio::test]
async fn a_function_takes_typed_arguments_and_gives_a_result_or_its_own_error() {
    let mut toolbox = Toolbox::new();
    toolbox.register("it", async |Args::<String> { text }| match text.as_str() {
        "no" => Err(ToolError::refused("not that one")),
        _ => Ok(Length { bytes: text.len() }),
    });
    let turnwise = serving(toolbox).await;
    assert_eq!(outcome(&turnwise, "four").await, json!({"result": {"bytes": 4}}));
    assert_eq!(outcome(&turnwise, "no").await["message"], "not that one");
}

#[tokio::test]
async fn a_function_knows_its_conversation_and_a_key_for_each_call() {
    let mut toolbox = Toolbox::new();
    toolbox.register_with_context("it", async |_: Value, call: CallContext| {
        Ok([call.conversation, call.idempotency_key])
    });
    let turnwise = serving(toolbox).await;
    let (first, second) = (outcome(&turnwise, "a").await, outcome(&turnwise, "a").await);
    assert_eq!(first["result"][0], "ada");
    assert_ne!(first["result"][1], second["result"][1]);
}

#[tokio::test]
async fn arguments_that_do_not_fit_the_rust_type_are_refused_and_not_quoted() {
    let mut toolbox = Toolbox::new();
    toolbox.register("it", async |Args::<u32> { text }| Ok(text));
    let error = outcome(&serving(toolbox).await, "my PIN").await;
    assert_eq!(error["kind"], "refused");
    assert_eq!(error["message"], "the arguments do not fit the tool's Rust type: expected u32");
}

#[tokio::test]
async fn a_project_whose_function_is_missing_does_not_start() {
    let started = start(caller(json!({"native": true})), Toolbox::new(), Default::default()).await;
    let error = started.err().unwrap().to_string();
    assert!(error.contains("`it`") && error.contains("register"), "{error}");
}
