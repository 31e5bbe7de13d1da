//! The OpenAI-compatible provider, against a loopback server that is as strict as OpenAI.

mod captures;
mod configuration;
mod replies;
mod responses;
mod scripted;
mod server;
mod stress;
mod strict;

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use turnwise_actors::{Model, Preview};
use turnwise_engine::{
    Project, Role,
    model::{Decision, Entry, Exchange, ModelError, ModelRequest, Offer, Purpose, Returned},
};
use turnwise_providers::{Environment, models::OpenAi};

/// What the customer writes. No error and no log may repeat it.
const PRIVATE: &str = "my card is 4111-1111";

/// An agent's turn in a project with these `models`.
fn request(models: Value) -> ModelRequest {
    let project = json!({"name": "shop", "start": "desk", "agents": {"desk": {"instructions": "Help."}}, "models": models});
    ModelRequest {
        project: Arc::new(Project::from_yaml(&project.to_string()).unwrap()),
        model: None,
        agent: "desk".into(),
        purpose: Purpose::Agent,
        goal: None,
        instructions: "Help.".into(),
        summary: None,
        history: vec![Entry::Said(Role::Customer, PRIVATE.into())],
        tools: Vec::new(),
        exits: Vec::new(),
        fills: Vec::new(),
        routes: Vec::new(),
        page: None,
    }
}

fn offer(name: &str) -> Arc<Offer> {
    let schema =
        json!({"type": "object", "properties": {"order_id": {"type": "string", "minLength": 2}}});
    Arc::new(Offer {
        name: name.into(),
        description: "It fits.".into(),
        schema: Some(schema),
        examples: Vec::new(),
    })
}

/// The history entry that the engine makes of a decision's calls.
fn exchange(decision: Decision) -> Entry {
    let calls = decision.calls.into_iter().map(|call| Returned {
        id: call.id,
        name: call.name,
        args: call.args.unwrap_or(json!({})),
        result: "shipped".into(),
    });
    Entry::Tools(Arc::new(Exchange {
        agent: "desk".into(),
        calls: calls.collect(),
        opaque: decision.opaque,
    }))
}

fn provider(variables: &[(&str, &str)]) -> OpenAi {
    OpenAi::with_environment(Environment::from_iter(variables.iter().copied()))
}

async fn ask(request: &ModelRequest) -> Result<Decision, ModelError> {
    provider(&[]).decide(request, &Preview::default()).await
}

/// Asks while watching. Gives the fragments of the preview as well, with `<reset>` where they were taken back.
async fn watch(request: &ModelRequest) -> (Result<Decision, ModelError>, Vec<String>) {
    let fragments = Arc::new(Mutex::new(Vec::new()));
    let sink = fragments.clone();
    let preview =
        Preview::new(move |fragment| sink.lock().push(fragment.unwrap_or("<reset>").to_owned()));
    let answer = provider(&[]).decide(request, &preview).await;
    (answer, fragments.lock().clone())
}

fn failure(answer: Result<Decision, ModelError>) -> String {
    let error = answer.unwrap_err().to_string();
    assert!(!error.contains("4111-1111"), "{error}");
    error
}
