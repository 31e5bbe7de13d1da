//! The Responses API.

use serde_json::{Value, json};
use turnwise_engine::model::{ModelRequest, Usage};

use super::{
    PRIVATE, ask, exchange, failure, offer,
    server::{Reply, Server},
    watch,
};

fn response(output: Value) -> Value {
    json!({"object": "response", "status": "completed", "error": null, "output": output, "usage": {"input_tokens": 7, "output_tokens": 2}})
}

fn said(text: &str) -> Value {
    json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text, "annotations": []}]})
}

#[tokio::test]
async fn a_call_goes_back_with_its_result_and_its_encrypted_reasoning() {
    let reasoning =
        json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2ln"});
    let unstored = json!({"type": "reasoning", "id": "rs_2", "summary": []});
    let call = json!({"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "status", "arguments": "{\"order_id\":null}"});
    let outputs =
        [json!([reasoning, unstored, {"type": "of_the_future"}, call]), json!([said("Shipped.")])];
    let server = Server::start(outputs.map(|output| Reply::json(200, response(output)))).await;
    let settings = json!({"api": "responses", "reasoning_effort": "low", "max_tokens": 99});
    let mut request = ModelRequest { tools: vec![offer("status")], ..server.request(settings) };
    let decision = ask(&request).await.unwrap();
    assert_eq!(decision.usage, Usage { input_tokens: 7, output_tokens: 2 });
    request.history.push(exchange(decision));
    assert_eq!(ask(&request).await.unwrap().say, "Shipped.");

    let body = &server.received()[1].body;
    assert_eq!((&body["store"], &body["max_output_tokens"]), (&json!(false), &json!(99)));
    assert_eq!(
        body["input"].as_array().unwrap()[1..],
        [
            reasoning,
            json!({"type": "function_call", "call_id": "call_1", "name": "status", "arguments": "{}"}),
            json!({"type": "function_call_output", "call_id": "call_1", "output": "shipped"}),
        ]
    );
}

#[tokio::test]
async fn a_stream_is_previewed_and_counts_only_once_it_has_completed() {
    let pieces = ["{\"exit\":\"done\",\"reply\":\"Good", "bye.\"}"];
    let deltas = pieces.map(|delta| json!({"type": "response.output_text.delta", "delta": delta}));
    let completed = json!({"type": "response.completed", "response": response(json!([said(&pieces.concat())]))});
    let server = Server::start([
        Reply::events(deltas.clone()),
        Reply::events(deltas.into_iter().chain([completed])),
    ])
    .await;
    let request =
        ModelRequest { exits: vec![offer("done")], ..server.request(json!({"api": "responses"})) };
    let (decision, fragments) = watch(&request).await;
    assert_eq!(decision.unwrap().exits[0].name, "done");
    assert_eq!(fragments, ["Good", "bye.", "<reset>", "Good", "bye."]);
}

#[tokio::test]
async fn a_response_that_did_not_complete_is_an_error() {
    let incomplete = |reason| json!({"status": "incomplete", "incomplete_details": {"reason": reason}, "output": [said("Half")]});
    let failed = json!({"status": "failed", "error": {"code": "server_error", "message": PRIVATE}});
    for (event, expected) in [
        (incomplete("max_output_tokens"), "cut off"),
        (incomplete("content_filter"), "declined"),
        (
            response(
                json!([{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]),
            ),
            "declined",
        ),
        (json!({"type": "response.failed", "response": failed}), "server_error"),
        (
            json!({"type": "error", "code": "rate_limit_exceeded", "message": PRIVATE}),
            "rate_limit_exceeded",
        ),
    ] {
        let server = Server::start([Reply::events([event])]).await;
        let error =
            failure(watch(&server.request(json!({"api": "responses", "retries": 0}))).await.0);
        assert!(error.contains(expected), "{error}");
    }
}
