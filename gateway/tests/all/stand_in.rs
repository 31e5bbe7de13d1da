//! Stands in for every messaging service: it records calls, and answers as it is told to.

use std::{collections::VecDeque, sync::Arc, time::Instant};

use axum::{
    Json, Router,
    extract::State,
    response::{IntoResponse, Response},
    routing::get,
};
use http::{HeaderMap, StatusCode, Uri};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};

use crate::rig::eventually;

#[derive(Clone, Debug, Serialize)]
pub struct Call {
    pub path: String,
    pub headers: std::collections::HashMap<String, String>,
    pub raw: String,
    /// JSON as it is, and a form as an object.
    pub body: Value,
    #[serde(skip)]
    pub at: Instant,
}

#[derive(Default)]
pub struct Script {
    /// The answers to the next sends. `None` is a success.
    pub answers: VecDeque<Option<Response>>,
    /// What every send gets once those are used up.
    pub then: Option<StatusCode>,
    /// What Telegram has for a bot that polls.
    pub updates: Vec<Value>,
    pub accepted: Vec<Call>,
    pub failed: Vec<Call>,
    pub presses_answered: Vec<Value>,
}

#[derive(Clone)]
pub struct StandIn {
    pub url: String,
    pub script: Arc<Mutex<Script>>,
}

type Shared = State<Arc<Mutex<Script>>>;

impl StandIn {
    pub async fn start() -> StandIn {
        let script = Arc::<Mutex<Script>>::default();
        let accepted = async |State(script): Shared| Json(script.lock().accepted.clone());
        let router = Router::new()
            .route("/accepted", get(accepted))
            .fallback(answer)
            .with_state(script.clone());
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, router).into_future());
        StandIn { url, script }
    }

    /// Waits until at least `count` sends are accepted, and gives all.
    pub async fn accepted(&self, count: usize) -> Vec<Call> {
        eventually(async || {
            Some(self.script.lock().accepted.clone()).filter(|calls| calls.len() >= count)
        })
        .await
    }

    /// Waits until at least `count` sends have failed, and gives all.
    pub async fn failed(&self, count: usize) -> Vec<Call> {
        eventually(async || {
            Some(self.script.lock().failed.clone()).filter(|calls| calls.len() >= count)
        })
        .await
    }
}

async fn answer(State(script): Shared, uri: Uri, headers: HeaderMap, raw: String) -> Response {
    let body: Value =
        serde_json::from_str(&raw).or_else(|_| serde_urlencoded::from_str(&raw)).unwrap();
    let mut script = script.lock();
    if uri.path().ends_with("/getUpdates") {
        script.updates.retain(|update| update["update_id"].as_i64() >= body["offset"].as_i64());
        return Json(json!({"ok": true, "result": script.updates})).into_response();
    }
    if uri.path().ends_with("/answerCallbackQuery") {
        script.presses_answered.push(body["callback_query_id"].clone());
        return Json(json!({"ok": true, "result": true})).into_response();
    }
    let headers = headers
        .iter()
        .map(|(name, value)| (name.to_string(), value.to_str().unwrap().into()))
        .collect();
    let call = Call { path: uri.path().into(), headers, raw, body, at: Instant::now() };
    let scripted = match uri.path() {
        "/down" => Some(Some(StatusCode::SERVICE_UNAVAILABLE.into_response())),
        _ => script.answers.pop_front(),
    };
    match scripted.unwrap_or_else(|| script.then.map(IntoResponse::into_response)) {
        Some(failure) => {
            script.failed.push(call);
            failure
        }
        None => {
            script.accepted.push(call);
            let sent = json!({"message_id": 1, "date": 1, "chat": {"id": 1, "type": "private"}});
            Json(json!({"ok": true, "result": sent})).into_response()
        }
    }
}
