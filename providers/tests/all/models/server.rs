//! A model server on loopback. It gives its replies in order, and then repeats the last.

use std::{convert::Infallible, sync::Arc, time::Instant};

use axum::{
    Json, Router,
    body::{Body, Bytes},
    extract::State,
    http::{HeaderMap, Uri},
    response::Response,
};
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{net::TcpListener, sync::watch};

use super::strict;

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: String,
    stalls: bool,
    held: bool,
}

impl Reply {
    pub fn raw(status: u16, content_type: &str, body: impl Into<String>) -> Reply {
        let headers = vec![("content-type", content_type.to_owned())];
        Reply { status, headers, body: body.into(), stalls: false, held: false }
    }

    pub fn json(status: u16, body: Value) -> Reply {
        Reply::raw(status, "application/json", body.to_string())
    }

    pub fn message(message: Value, finish_reason: &str) -> Reply {
        let usage = json!({"prompt_tokens": 10, "completion_tokens": 3});
        Reply::json(
            200,
            json!({"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}),
        )
    }

    pub fn text(text: &str) -> Reply {
        Reply::message(json!({"role": "assistant", "content": text}), "stop")
    }

    pub fn events(events: impl IntoIterator<Item = Value>) -> Reply {
        let body: String =
            events.into_iter().map(|event| format!("data: {event}\r\n\r\n")).collect();
        Reply::raw(200, "text/event-stream", format!(": keep-alive\r\n\r\n{body}"))
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Reply {
        self.headers.push((name, value.to_owned()));
        self
    }

    /// Sends its body, and never ends.
    pub fn stalling(self) -> Reply {
        Reply { stalls: true, ..self }
    }

    /// Sends nothing until [`Server::release`].
    pub fn held(self) -> Reply {
        Reply { held: true, ..self }
    }
}

pub fn delta(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

pub fn finish(reason: &str) -> Value {
    json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
}

#[derive(Clone)]
pub struct Received {
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Value,
    pub at: Instant,
}

pub struct Server {
    pub url: String,
    shared: Arc<Shared>,
}

struct Shared {
    replies: Vec<Reply>,
    received: Mutex<Vec<Received>>,
    count: watch::Sender<usize>,
    released: watch::Sender<bool>,
}

impl Server {
    pub async fn start(replies: impl IntoIterator<Item = Reply>) -> Server {
        let shared = Arc::new(Shared {
            replies: replies.into_iter().collect(),
            received: Mutex::default(),
            count: watch::Sender::new(0),
            released: watch::Sender::new(false),
        });
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        tokio::spawn(
            axum::serve(listener, Router::new().fallback(answer).with_state(shared.clone()))
                .into_future(),
        );
        Server { url, shared }
    }

    /// An entry of `models` for this server, with more settings.
    pub fn entry(&self, mut settings: Value) -> Value {
        settings["name"] = "small".into();
        settings["base_url"] = self.url.as_str().into();
        settings
    }

    pub fn request(&self, settings: Value) -> turnwise_engine::model::ModelRequest {
        super::request(json!({"default": self.entry(settings)}))
    }

    pub fn received(&self) -> Vec<Received> {
        self.shared.received.lock().clone()
    }

    pub async fn has_received(&self, count: usize) {
        self.shared.count.subscribe().wait_for(|received| *received >= count).await.unwrap();
    }

    pub fn release(&self) {
        self.shared.released.send_replace(true);
    }
}

async fn answer(
    State(shared): State<Arc<Shared>>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let verdict = match uri.path() {
        "/v1/chat/completions" => strict::chat(&body),
        "/v1/responses" => strict::responses(&body),
        other => Err(format!("no route {other}")),
    };
    let reply = match verdict {
        Ok(()) => {
            let mut received = shared.received.lock();
            received.push(Received { uri, headers, body, at: Instant::now() });
            shared.count.send_replace(received.len());
            shared.replies[received.len().min(shared.replies.len()) - 1].clone()
        }
        Err(reason) => {
            eprintln!("refused, because of {reason}:\n{body:#}");
            Reply::json(400, json!({"error": {"message": reason, "type": "invalid_request_error"}}))
        }
    };
    shared.released.subscribe().wait_for(|released| *released || !reply.held).await.unwrap();
    // Seven bytes at a time split events, and characters too.
    let pieces: Vec<_> = reply.body.as_bytes().chunks(7).map(Bytes::copy_from_slice).collect();
    let end = stream::pending().take(usize::from(reply.stalls));
    let body = Body::from_stream(stream::iter(pieces).chain(end).map(Ok::<_, Infallible>));
    let response = Response::builder().status(reply.status);
    reply
        .headers
        .iter()
        .fold(response, |response, (name, value)| response.header(*name, value))
        .body(body)
        .unwrap()
}
