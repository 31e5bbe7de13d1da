//! MCP and A2A.

use serde_json::{Value, json};

use crate::rig::*;

const PARTNER: &str = "another-secret";

async fn rpc(rig: &Rig, path: &str, key: &str, method: &str, params: Value) -> (u16, Value) {
    let request =
        rig.client.post(format!("{}{path}", rig.url)).bearer_auth(key).header("a2a-version", "1.0");
    let request = request.header("accept", "application/json, text/event-stream");
    answer(request.json(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))
        .await
}

async fn tool(rig: &Rig, key: &str, name: &str, arguments: Value) -> Value {
    rpc(rig, "/mcp", key, "tools/call", json!({"name": name, "arguments": arguments})).await.1["result"].take()
}

async fn a2a(rig: &Rig, method: &str, params: Value) -> Value {
    let (_, answer) = rpc(rig, "/a2a", SECRET, method, params).await;
    answer.get("error").map_or_else(|| answer["result"].clone(), |error| error["code"].clone())
}

/// Writes within a task or a context, and gives the task or the error's code.
async fn write(rig: &Rig, mut within: Value, text: &str) -> Value {
    within["messageId"] = fastrand::u64(..).to_string().into();
    (within["role"], within["parts"]) = (json!("ROLE_USER"), json!([{"text": text}]));
    let answer = a2a(rig, "SendMessage", json!({"message": within})).await;
    answer.get("task").unwrap_or(&answer).clone()
}

fn state(task: &Value) -> &str {
    task["status"]["state"]
        .as_str()
        .unwrap_or_else(|| panic!("{task}"))
        .trim_start_matches("TASK_STATE_")
}

#[tokio::test]
async fn only_the_channels_secret_opens_it_and_no_channel_means_no_route() {
    let rig = Rig::start().await;
    let (flows, _) = PROJECT.split_once("channels:").unwrap();
    for path in ["/mcp", "/a2a"] {
        for key in ["", KEY, "guess"] {
            assert_eq!(rpc(&rig, path, key, "ping", json!({})).await.0, 401);
        }
    }
    rig.gateway.reload(rig.setup.project(flows)).await.unwrap();
    for path in ["/mcp", "/a2a"] {
        assert_eq!(rpc(&rig, path, SECRET, "ping", json!({})).await.0, 404);
    }
    let shared = rig.gateway.reload(rig.setup.project(&PROJECT.replace("OTHER", "SECRET"))).await;
    assert!(shared.unwrap_err().to_string().contains("has this secret too"));
}

#[tokio::test]
async fn an_mcp_client_reaches_only_its_own_conversations_and_no_note() {
    let rig = Rig::start().await;
    rig.say("private", "hello").await;
    tool(&rig, SECRET, "send_message", json!({"conversation": "c", "text": "person"})).await;
    let seen = tool(&rig, SECRET, "get_conversation", json!({"conversation": "c"})).await;
    assert_eq!(texts(&seen["structuredContent"]), rig.transcript("mcp:c").await);
    assert!(!seen.to_string().contains("Wants a person."));

    for (key, conversation) in [(SECRET, "private"), (PARTNER, "c"), (PARTNER, "mcp:c")] {
        assert_eq!(
            tool(&rig, key, "get_conversation", json!({"conversation": conversation})).await["isError"],
            true
        );
    }
    tool(&rig, SECRET, "send_message", json!({"conversation": "e", "event": "cake_ready"})).await;
    assert_eq!(rig.get("/mcp:e").await.0, 404);
}

#[tokio::test]
async fn an_a2a_task_waits_for_input_and_ends_with_the_result_as_its_artifact() {
    let rig = Rig::start().await;
    let task = write(&rig, json!({}), "hello").await;
    assert_eq!(state(&task), "INPUT_REQUIRED");
    assert_eq!(
        task["status"]["message"]["parts"],
        json!([{"text": "Which cake?\n\n1. Lemon\n2. Chocolate"}])
    );
    let within = json!({"taskId": task["id"]});
    assert_eq!(write(&rig, within.clone(), "1").await["id"], task["id"]);

    let rig = rig.restart().await;
    let done = write(&rig, within.clone(), "Cheers").await;
    assert_eq!((state(&done), &done["metadata"]["outcome"]), ("COMPLETED", &json!("ordered")));
    assert_eq!(done["artifacts"][0]["parts"], json!([{"data": {"cake": "lemon"}}]));
    assert_eq!(write(&rig, within, "more").await, -32004);

    // The context goes on with a new task, and the old one stays as it ended.
    let next = write(&rig, json!({"contextId": task["contextId"]}), "menu").await;
    assert!(
        next["id"] != task["id"]
            && state(&next) == "INPUT_REQUIRED"
            && next.get("artifacts").is_none()
    );
    assert_eq!(a2a(&rig, "GetTask", json!({"id": task["id"]})).await, done);
    let short = a2a(&rig, "GetTask", json!({"id": task["id"], "historyLength": 1})).await;
    assert_eq!(short["history"], json!([done["history"][5]]));
}

#[tokio::test]
async fn an_a2a_task_can_be_cancelled_once_and_by_its_own_channel_alone() {
    let rig = Rig::start().await;
    for text in ["hello", "person", "refund"] {
        let task = json!({"id": write(&rig, json!({}), text).await["id"]});
        assert_eq!(
            rpc(&rig, "/a2a", PARTNER, "CancelTask", task.clone()).await.1["error"]["code"],
            -32001
        );
        assert_eq!(state(&a2a(&rig, "CancelTask", task.clone()).await), "CANCELED", "{text}");
        assert_eq!(a2a(&rig, "CancelTask", task).await, -32002);
    }
}

#[tokio::test]
async fn an_a2a_task_that_returns_at_once_is_working_until_its_turn_ends() {
    let rig = Rig::start().await;
    let message = json!({"messageId": "m", "role": "ROLE_USER", "parts": [{"text": "agent"}]});
    let sent = a2a(
        &rig,
        "SendMessage",
        json!({"message": message, "configuration": {"returnImmediately": true}}),
    )
    .await;
    assert_eq!(state(&sent["task"]), "WORKING");
    rig.setup.model.0.add_permits(1);
    rig.gateway.turnwise().settle().await.unwrap();
    let task = a2a(&rig, "GetTask", json!({"id": sent["task"]["id"]})).await;
    assert_eq!(
        (state(&task), &task["status"]["message"]["parts"][0]["text"]),
        ("COMPLETED", &json!("Hello there."))
    );
}

#[tokio::test]
async fn a2a_names_what_it_does_not_take() {
    let rig = Rig::start().await;
    write(&rig, json!({"contextId": "c"}), "hello").await;
    write(&rig, json!({"contextId": "c"}), "1").await;
    for id in ["nothing", "nobody.0", "c.1", "c.2", "c.99"] {
        assert_eq!(a2a(&rig, "GetTask", json!({"id": id})).await, -32001, "{id}");
    }
    for (method, code) in
        [("message/send", -32601), ("SendMessage", -32602), ("SendStreamingMessage", -32004)]
    {
        assert_eq!(a2a(&rig, method, json!({})).await, code, "{method}");
    }
    let post = |body: &'static str| {
        answer(rig.client.post(format!("{}/a2a", rig.url)).bearer_auth(SECRET).body(body))
    };
    assert_eq!(post("{").await.1["error"]["code"], -32700);
    assert_eq!(
        post(r#"{"jsonrpc": "2.0", "id": 1, "method": "GetTask"}"#).await.1["error"]["code"],
        -32009
    );
}

#[tokio::test]
async fn a_customer_the_business_and_an_operator_cannot_use_up_each_others_ids() {
    let rig = Rig::start().await;
    for _ in 0..2 {
        tool(
            &rig,
            SECRET,
            "send_message",
            json!({"conversation": "c", "id": "1", "text": "template"}),
        )
        .await;
        rig.post(
            "/mcp:c/messages",
            json!({"id": "1", "event": "cake_ready", "data": {"time": "noon"}}),
        )
        .await;
        rig.post("/mcp:c/operator", json!({"id": "1", "action": "say", "text": "Enjoy."})).await;
    }
    assert_eq!(
        rig.transcript("mcp:c").await,
        ["template", "Your cake is ready.", "Ready at noon.", "Enjoy."]
    );
}
