//! What a model is shown, and how its answer is read.

mod lowering;
mod reading;
mod schemas;

use std::sync::Arc;

use serde_json::{Value, json};
use turnwise_engine::{
    Project, Role,
    model::{Completion, Entry, Fill, ModelRequest, Offer, Purpose, RawCall, Route},
};

/// An agent with nothing to choose, to whom the customer has said hello.
fn request() -> ModelRequest {
    let project =
        Project::from_yaml("{name: shop, start: desk, agents: {desk: {instructions: Help.}}}");
    ModelRequest {
        project: Arc::new(project.unwrap()),
        model: None,
        agent: "desk".into(),
        purpose: Purpose::Agent,
        goal: None,
        instructions: "Help.".into(),
        summary: None,
        history: vec![customer("Hello")],
        tools: Vec::new(),
        exits: Vec::new(),
        fills: Vec::new(),
        routes: Vec::new(),
        page: None,
    }
}

fn customer(text: &str) -> Entry {
    Entry::Said(Role::Customer, text.into())
}

fn offer(name: &str, schema: Option<Value>) -> Arc<Offer> {
    let description = format!("when {name} fits").into();
    Arc::new(Offer { name: name.into(), description, schema, examples: Vec::new() })
}

fn fill(name: &str, value: Option<&str>) -> Fill {
    Fill {
        name: name.into(),
        schema: json!({"type": "string"}).into(),
        value: value.map(Value::from),
        question: None,
    }
}

fn route(name: &str) -> Route {
    Route { name: name.into(), description: format!("questions of {name}").into() }
}

fn written(text: impl ToString) -> Completion {
    Completion { text: text.to_string(), ..Completion::default() }
}

fn called(calls: &[(&str, Value)]) -> Completion {
    let call = |(name, args): &(&str, Value)| RawCall {
        id: "".into(),
        name: (*name).into(),
        arguments: args.to_string(),
    };
    Completion { calls: calls.iter().map(call).collect(), ..Completion::default() }
}
