//! What `turnwise serve` tells of itself.

use std::sync::{Arc, Mutex};

use axum::{Json, Router, body::Bytes, http::StatusCode, routing::post};
use serde_json::{Value, json};

use crate::server::{Server, eventually, folder_with};

const OBSERVED: &str = r#"
name: observed
start: greet
agents:
  helper: {instructions: Help., tools: [look_up, hand_on]}
tools:
  look_up: {description: Looks up., run_flow: look}
  hand_on: {description: Hands on., route_to_flow: {flow: fail, start_message: go}}
  backend:
    description: The backend.
    http: {method: GET, url: "STAND_IN/nothing?q={{ input.text }}&key={{ env.PRIVATE_KEY }}"}
flows:
  greet: {start: pass, nodes: {pass: {transfer: {to: helper}}}}
  look: {kind: tool, start: fetch, nodes: {fetch: {call: {tool: backend}, next: found, on_error: found}, found: {result: nothing}}}
  fail: {start: echo, nodes: {echo: {say: "{{ input.data.handoffContext.messages[0].text + 1 }}", next: done}, done: {end: {}}}}
channels:
  telegram: {kind: telegram, token_env: PRIVATE_TOKEN, secret_env: PRIVATE_KEY, base_url: "STAND_IN"}
  unreachable: {kind: telegram, token_env: PRIVATE_TOKEN, polling: true, base_url: "CLOSING"}
"#;

/// A model that calls both tools, and then answers nonsense; a Telegram that refuses; and a collector of spans.
fn stand_ins(spans: Arc<Mutex<Vec<u8>>>) -> Router {
    let tools = Arc::new(Mutex::new(vec!["hand_on", "look_up"]));
    let complete = async move || {
        let Some(name) = tools.lock().unwrap().pop() else {
            return Json(json!({"choices": "private-words"}));
        };
        let call =
            json!({"id": name, "type": "function", "function": {"name": name, "arguments": "{}"}});
        Json(json!({
            "id": "1", "object": "chat.completion", "created": 1, "model": "stand-in",
            "choices": [{"index": 0, "finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [call]}}],
            "usage": {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10},
        }))
    };
    Router::new()
        .route("/chat/completions", post(complete))
        .route("/v1/traces", post(async move |body: Bytes| spans.lock().unwrap().extend(body)))
        .fallback(async || {
            (StatusCode::FORBIDDEN, Json(json!({"ok": false, "description": "private-words"})))
        })
}

#[tokio::test]
async fn logs_metrics_and_spans_tell_what_happened_and_hold_no_text_address_or_secret() {
    let spans = Arc::<Mutex<Vec<u8>>>::default();
    let bind = async || tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (listener, closing) = (bind().await, bind().await);
    let [url, closing_url] =
        [&listener, &closing].map(|socket| format!("http://{}", socket.local_addr().unwrap()));
    tokio::spawn(axum::serve(listener, stand_ins(spans.clone())).into_future());
    tokio::spawn(async move { while closing.accept().await.is_ok() {} });
    let environment = [
        ("PRIVATE_TOKEN", "42:private-token"),
        ("PRIVATE_KEY", "private-key"),
        ("OPENAI_API_KEY", "private-model-key"),
        ("OPENAI_BASE_URL", &url),
        ("OPENAI_MODEL", "stand-in"),
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &url),
        ("TURNWISE_LOG", "trace"),
        ("RUST_LOG", "trace"),
    ];
    let folder = folder_with(&OBSERVED.replace("STAND_IN", &url).replace("CLOSING", &closing_url));
    let mut server = Server::start(folder, |serve| serve.envs(environment)).await;

    let message =
        json!({"chat": {"id": 4915112345678_i64}, "from": {"id": 1}, "text": "private-words"});
    let webhook = reqwest::Client::new().post(format!("{}/channels/telegram", server.url));
    let webhook = webhook.header("x-telegram-bot-api-secret-token", "private-key");
    assert_eq!(
        webhook.json(&json!({"update_id": 1, "message": message})).send().await.unwrap().status(),
        200
    );
    server.logs("a delivery was given up").await;
    server.logs("polling failed").await;
    assert!(server.reply_to("private-id", "private-words").await.is_string());
    assert_eq!(server.post("private-guess", "c", json!({"private-words": 1})).await.status(), 401);
    assert_eq!(server.post("the-api-key", "c", json!({"private-words": 1})).await.status(), 400);

    let metrics = eventually(async || {
        let metrics =
            reqwest::get(format!("{}/metrics", server.url)).await.unwrap().text().await.unwrap();
        ["turnwise_exits_total{", "turnwise_queue_depth{"]
            .iter()
            .all(|name| metrics.contains(name))
            .then_some(metrics)
    })
    .await;
    server.stop().await;
    let (logs, spans) =
        (server.file("stderr"), String::from_utf8_lossy(&spans.lock().unwrap()).into_owned());

    for line in logs.lines() {
        assert!(line.parse::<Value>().unwrap()["level"].is_string(), "{line}");
    }
    for metric in [
        "turnwise_turns_total ",
        "turnwise_turn_duration_seconds_bucket{",
        "turnwise_hops_total 3",
        "turnwise_transfers_refused_total 0",
        r#"turnwise_tokens_total{agent="helper",type="input"} 14"#,
        r#"turnwise_deliveries_total{channel="telegram",outcome="failed"} 1"#,
    ] {
        assert!(metrics.contains(metric), "{metric} in {metrics}");
    }
    for name in [
        "Handoff to Agent",
        "Handoff to Flow",
        "Execute Tool Flow",
        "execute_tool backend",
        "gen_ai.usage.input_tokens",
    ] {
        assert!(spans.contains(name), "{name}");
    }
    for output in [logs, metrics, spans] {
        assert!(
            ["private-", "4915112345678", "the-api-key"]
                .iter()
                .all(|secret| !output.contains(secret)),
            "{output}"
        );
    }
}

#[tokio::test]
async fn metrics_need_a_key_through_a_proxy_and_everywhere_once_they_have_one() {
    const PROJECT: &str = "agents: {desk: {instructions: Help.}}";
    let get = async |server: &Server, path: &str, headers: &[(&str, &str)]| {
        let request = reqwest::Client::new().get(format!("{}{path}", server.url));
        let request = headers.iter().fold(request, |request, it| request.header(it.0, it.1));
        request.send().await.unwrap().status()
    };
    let key = |bearer| ("authorization", bearer);

    let keyless = Server::start(folder_with(PROJECT), |serve| serve).await;
    assert_eq!(get(&keyless, "/metrics", &[]).await, 200);
    for proxied in [("x-forwarded-for", "192.0.2.7"), ("host", "shop.example")] {
        assert_eq!(get(&keyless, "/metrics", &[proxied]).await, 401);
        assert_eq!(get(&keyless, "/metrics", &[proxied, key("Bearer the-api-key")]).await, 200);
    }

    let keys = [("TURNWISE_METRICS_KEY", "scrapers"), ("TURNWISE_OPERATOR_KEYS", "ana=anas")];
    let keyed = Server::start(folder_with(PROJECT), |serve| serve.envs(keys)).await;
    assert_eq!(get(&keyed, "/metrics", &[]).await, 401);
    assert_eq!(get(&keyed, "/metrics", &[key("Bearer anas")]).await, 401);
    assert_eq!(get(&keyed, "/metrics", &[key("Bearer scrapers")]).await, 200);
    assert_eq!(get(&keyed, "/v1/conversations", &[key("Bearer scrapers")]).await, 401);
}
