//! Event streams.

use http::Method;
use serde_json::{Value, json};

use crate::rig::*;

pub struct Events {
    response: reqwest::Response,
    buffer: String,
    last_id: String,
}

impl Events {
    pub async fn open(request: reqwest::RequestBuilder) -> Events {
        let response = request.send().await.unwrap();
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Events { response, buffer: String::new(), last_id: String::new() }
    }

    /// The next event's name and data, or `None` at the stream's end.
    pub async fn next(&mut self) -> Option<(String, Value)> {
        loop {
            let Some(end) = self.buffer.find("\n\n") else {
                self.buffer += str::from_utf8(&self.response.chunk().await.unwrap()?).unwrap();
                continue;
            };
            let block = String::from_iter(self.buffer.drain(..end + 2));
            let field = |name| block.lines().find_map(|line| line.strip_prefix(name));
            if let Some(id) = field("id: ") {
                self.last_id = id.into();
            }
            if let Some(name) = field("event: ") {
                return Some((name.into(), field("data: ").unwrap().parse().unwrap()));
            }
        }
    }

    /// The next events, each as its name and its text or name.
    pub async fn take(&mut self, count: usize) -> Vec<String> {
        let mut events = Vec::new();
        while events.len() < count {
            let (name, data) = self.next().await.unwrap();
            events.push(format!(
                "{name} {}",
                data["text"].as_str().or(data["name"].as_str()).unwrap_or("-")
            ));
        }
        events
    }
}

#[tokio::test]
async fn a_reply_streams_as_previews_before_it_is_stored() {
    let rig = Rig::start().await;
    let mut events = Events::open(rig.request(KEY, Method::GET, "/c/events")).await;
    rig.post("/c/messages?wait=false", json!({"text": "agent"})).await;
    assert_eq!(events.take(3).await, ["message agent", "owner helper", "preview Hello "]);
    assert_eq!(rig.transcript("c").await, ["agent"]);
    rig.setup.model.0.add_permits(1);
    assert_eq!(events.take(3).await, ["preview there.", "message Hello there.", "turn -"]);
}

#[tokio::test]
async fn a_stream_resumes_within_a_step_after_a_restart() {
    let rig = Rig::start().await;
    rig.say("c", "hello").await;
    let mut events = Events::open(rig.request(KEY, Method::GET, "/c/events?after=0")).await;
    assert_eq!(events.take(1).await, ["message hello"]);
    let last_id = events.last_id.clone();
    let rig = rig.restart().await;
    while events.next().await.is_some() {}

    rig.say("c", "Lemon").await;
    let resumed =
        rig.request(KEY, Method::GET, "/c/events?after=0").header("last-event-id", last_id);
    assert_eq!(
        Events::open(resumed).await.take(3).await,
        ["message Which cake?", "turn -", "message Lemon"]
    );
}

#[tokio::test]
async fn a_stream_goes_on_from_a_view_and_ends_at_erasure() {
    let rig = Rig::start().await;
    rig.say("c", "hello").await;
    let after = rig.get("/c").await.1["last_event_id"].clone();
    rig.say("c", "Lemon").await;
    let mut events =
        Events::open(rig.request(KEY, Method::GET, &format!("/c/events?after={after}"))).await;
    assert_eq!(events.take(3).await, ["message Lemon", "message What shall it say?", "turn -"]);
    answer(rig.request(KEY, Method::DELETE, "/c")).await;
    assert_eq!(events.next().await, None);
}
