//! What stands in for a model: over HTTP, and in the process.

use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::Result;
use async_trait::async_trait;
use axum::{Router, extract::State, http::header::CONTENT_TYPE, routing::post, serve::ListenerExt};
use tokio::sync::oneshot;
use turnwise::{
    Model, Preview,
    engine::model::{Decision, ModelError, ModelRequest},
};

use crate::drive::{AGENT_CONVERSATIONS, AGENT_REPLY, AGENT_WARM_UP};

/// An OpenAI-compatible server on a thread of its own. It calls the tool, and replies once it has the tool's result.
/// It searches a request and does not parse it, so that it takes little of the machine from the side being measured.
pub struct ModelServer {
    address: SocketAddr,
    seen: Arc<Seen>,
    _stop: oneshot::Sender<()>,
}

#[derive(Default)]
struct Seen {
    calls: AtomicU64,
    messages_after_warm_up: AtomicU64,
    /// The bodies since they were last taken, once they have been asked for.
    bodies: Mutex<Option<Vec<String>>>,
}

const WARM_UP_CALLS: u64 = 2 * AGENT_WARM_UP * AGENT_CONVERSATIONS as u64;

impl ModelServer {
    pub fn start() -> Result<ModelServer> {
        let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
        listener.set_nonblocking(true)?;
        let (address, seen) = (listener.local_addr()?, Arc::<Seen>::default());
        let routes =
            Router::new().route("/v1/chat/completions", post(complete)).with_state(seen.clone());
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener)?;
                let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
                tokio::spawn(axum::serve(listener, routes).into_future());
                let _ = stopped.await;
                anyhow::Ok(())
            })
        });
        Ok(ModelServer { address, seen, _stop: stop })
    }

    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    /// The calls, and the messages in them.
    pub fn after_warm_up(&self) -> (u64, u64) {
        let calls = self.seen.calls.load(Relaxed).saturating_sub(WARM_UP_CALLS);
        (calls, self.seen.messages_after_warm_up.load(Relaxed))
    }

    /// Gives the requests since the last call of this, and records from now on.
    pub fn take_requests(&self) -> Vec<String> {
        self.seen.bodies.lock().unwrap().replace(Vec::new()).unwrap_or_default()
    }
}

async fn complete(
    State(seen): State<Arc<Seen>>,
    body: String,
) -> impl axum::response::IntoResponse {
    const ROLE: &str = r#""role":""#;
    let (messages, last) =
        body.match_indices(ROLE).fold((0, 0), |(count, _), (at, _)| (count + 1, at));
    let call = seen.calls.fetch_add(1, Relaxed);
    if call >= WARM_UP_CALLS {
        seen.messages_after_warm_up.fetch_add(messages, Relaxed);
    }
    let (message, reason) = if body[last + ROLE.len()..].starts_with("tool") {
        (format!(r#""content":"{AGENT_REPLY}""#), "stop")
    } else {
        let function = r#"{"name":"order_status","arguments":"{\"order\":\"A-1042\"}"}"#;
        let call = format!(r#"{{"id":"call_{call:024}","type":"function","function":{function}}}"#);
        (format!(r#""content":null,"tool_calls":[{call}]"#), "tool_calls")
    };
    if let Some(bodies) = &mut *seen.bodies.lock().unwrap() {
        bodies.push(body);
    }
    let completion = format!(
        r#"{{"id":"chatcmpl-{call}","object":"chat.completion","created":1800000000,"model":"stand-in",
        "choices":[{{"index":0,"message":{{"role":"assistant",{message}}},"finish_reason":"{reason}"}}],
        "usage":{{"prompt_tokens":900,"completion_tokens":20,"total_tokens":920}}}}"#
    );
    ([(CONTENT_TYPE, "application/json")], completion)
}

/// A model that takes the time, and makes the decision, that its function gives.
pub struct ModelFn<F>(pub F);

#[async_trait]
impl<F: Fn(&ModelRequest) -> (Duration, Decision) + Send + Sync + 'static> Model for ModelFn<F> {
    async fn decide(&self, request: &ModelRequest, _: &Preview) -> Result<Decision, ModelError> {
        let (delay, decision) = self.0(request);
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        Ok(decision)
    }
}

pub fn say(text: &str) -> Decision {
    Decision { say: text.into(), ..Decision::default() }
}
