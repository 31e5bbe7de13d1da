//! Responses that llama.cpp really sent.

use std::sync::Arc;

use serde_json::json;
use turnwise_engine::{
    Role,
    model::{Entry, Fill, ModelRequest, Usage},
};

use super::{
    ask, failure, offer,
    server::{Reply, Server},
    watch,
};

fn capture(name: &str) -> Reply {
    let path = format!("{}/tests/all/models/captures/{name}.http", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (head, body) = text.split_once("\n\n").unwrap();
    let content_type = head.lines().find_map(|line| line.strip_prefix("Content-Type: ")).unwrap();
    Reply::raw(head[9..12].parse().unwrap(), content_type, body)
}

fn router(server: &Server, decide: &str) -> ModelRequest {
    let schema = Arc::new(json!({"type": "string"}));
    let fills = vec![Fill { name: "order_id".into(), schema, value: None, question: None }];
    ModelRequest {
        exits: vec![offer("return"), offer("exchange")],
        fills,
        ..server.request(json!({"decide": decide}))
    }
}

#[tokio::test]
async fn a_plain_reply_is_said() {
    let server = Server::start([capture("plain")]).await;
    assert_eq!(
        ask(&server.request(json!({}))).await.unwrap().say,
        "The capital of France is Paris."
    );
}

#[tokio::test]
async fn a_tool_call_reads_the_same_whole_and_streamed() {
    let server = Server::start([capture("tool_call"), capture("tool_call_stream")]).await;
    let request = router(&server, "tools");
    let whole = ask(&request).await;
    let (streamed, fragments) = watch(&request).await;
    for decision in [whole.unwrap(), streamed.unwrap()] {
        assert_eq!(decision.exits[0].name, "exchange");
        assert_eq!(decision.exits[0].args.as_ref().unwrap()["order_id"], "7731");
        assert_eq!(decision.usage, Usage { input_tokens: 834, output_tokens: 45 });
    }
    assert!(fragments.is_empty());
}

#[tokio::test]
async fn a_json_decision_streams_only_its_reply() {
    let server = Server::start([capture("json_schema"), capture("json_schema_stream")]).await;
    let request = router(&server, "auto");
    let whole = ask(&request).await;
    let (streamed, fragments) = watch(&request).await;
    for decision in [whole.unwrap(), streamed.unwrap()] {
        assert_eq!(
            (decision.exits[0].name.as_str(), decision.say.as_str()),
            ("exchange", "Sure, I'll swap it.")
        );
        assert_eq!(decision.set["order_id"], "7731");
    }
    assert!(fragments.len() > 3);
    assert_eq!(fragments.concat(), "Sure, I'll swap it.");
}

#[tokio::test]
async fn an_answer_that_was_cut_off_decides_nothing() {
    for name in [
        "tool_call_cut_by_length",
        "required_but_text_until_length",
        "stock_template_ignores_tools",
    ] {
        let server = Server::start([capture(name)]).await;
        assert!(failure(ask(&router(&server, "tools")).await).contains("cut off"), "{name}");
        assert_eq!(server.received().len(), 1);
    }
}

#[tokio::test]
async fn a_prompt_that_overflows_is_shortened_from_the_old_end() {
    let overflows = [capture("context_overflow"), capture("context_overflow_stream")];
    let server = Server::start(overflows.into_iter().chain([Reply::text("Here.")])).await;
    let role = |number| if number % 2 == 0 { Role::Customer } else { Role::Assistant };
    let history =
        (0..41).map(|number| Entry::Said(role(number), format!("message {number}").into()));
    let request =
        ModelRequest { history: history.collect(), ..server.request(json!({"retries": 0})) };
    assert_eq!(watch(&request).await.0.unwrap().say, "Here.");
    let sent: Vec<_> = server
        .received()
        .iter()
        .map(|each| each.body["messages"].as_array().unwrap().clone())
        .collect();
    assert_eq!(sent.iter().map(Vec::len).collect::<Vec<_>>(), [42, 22, 12]);
    assert_eq!(sent[2][11]["content"], "message 40");
}

#[tokio::test]
async fn a_prompt_that_never_fits_ends_in_an_error() {
    let server = Server::start([capture("context_overflow")]).await;
    let request =
        ModelRequest { page: Some("é".repeat(5000).into()), ..server.request(json!({})) };
    assert!(failure(ask(&request).await).contains("does not fit the model's context"));
    assert!((2..10).contains(&server.received().len()));
}

#[tokio::test]
async fn a_server_error_is_named_without_its_message() {
    let server = Server::start([capture("history_with_bad_arguments")]).await;
    let error = failure(ask(&server.request(json!({"retries": 0}))).await);
    assert!(
        error.ends_with("the server answered 500 Internal Server Error, server_error"),
        "{error}"
    );
}
