//! Tools, called by a flow on the real runtime.

mod http;
#[cfg(feature = "mcp")]
mod mcp;
mod native;

use std::sync::Arc;

use serde_json::{Value, json};
use turnwise_actors::{Error, Ports, Settings, SystemClock, Turnwise};
use turnwise_engine::{Input, Project};
use turnwise_providers::{models::ScriptedModel, stores::MemoryStore, tools::Toolbox};

async fn start(project: Value, toolbox: Toolbox, model: ScriptedModel) -> Result<Turnwise, Error> {
    let project =
        Project::from_yaml(&project.to_string()).unwrap_or_else(|report| panic!("{report}"));
    let ports = Ports {
        model: Arc::new(model),
        tool: Arc::new(toolbox),
        router: None,
        store: Arc::new(MemoryStore::new()),
        clock: Arc::new(SystemClock),
    };
    Turnwise::start(Arc::new(project), ports, Settings::default()).await
}

/// A flow that calls this tool with each message as `text`, and says what came of it.
fn caller(mut tool: Value) -> Value {
    tool["description"] = "Does it.".into();
    tool["parameters"] = json!({"text": {"type": "string"}});
    json!({"name": "shop", "start": "main", "tools": {"it": tool}, "flows": {"main": {"start": "call", "nodes": {
        "call": {"call": {"tool": "it", "args": {"text": "{{ input.text }}"}}, "next": "worked", "on_error": "failed"},
        "worked": {"end": {"say": "{\"result\": {{ output | default(none) | tojson }} }"}},
        "failed": {"end": {"say": "{{ output | tojson }}"}},
    }}}})
}

/// `{"result": …}`, or the error as the flow reads it.
async fn outcome(turnwise: &Turnwise, text: &str) -> Value {
    let answer = turnwise.send("ada", Input::text(text)).await.unwrap();
    serde_json::from_str(&answer.messages[0].text).unwrap_or_else(|_| panic!("{answer:?}"))
}
