//! How often a model is called, and how much of a prompt a provider's cache could reuse.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use turnwise::{
    Builder, Input, Project,
    engine::model::{Call, Decision, ModelRequest},
};

use crate::{
    drive::{Customer, WINDOW},
    figures::{Figure, figure},
    stand_ins::{ModelFn, ModelServer},
    workloads::{AgentCustomer, start_agent},
};

const MENU: &str = "name: menu
start: menu
variables:
  topic: {type: string}
flows:
  menu:
    start: choose
    nodes:
      choose:
        ask: {text: What is it about?, into: topic, buttons: [Refund, Other]}
        next: talk
      sorry: {end: {}}
      talk:
        agent: {goal: Agree on a refund.}
        on_error: sorry
        exits:
          - {to: choose, selectors: [{text: '^back$'}]}
          - {outcome: agreed, description: the customer agreed, to: choose}";

pub async fn measure() -> Result<Vec<Figure>> {
    let mut figures = calls().await?;
    figures.push(figure(
        "prompt bytes that repeat the last request's prefix, over 500 turns",
        reuse().await?,
        "%",
    ));
    Ok(figures)
}

async fn calls() -> Result<Vec<Figure>> {
    let calls = Arc::new(AtomicU32::new(0));
    let counted = calls.clone();
    let model = ModelFn(move |request: &ModelRequest| {
        counted.fetch_add(1, Relaxed);
        let decision = match request.history.last() {
            Some(turnwise::engine::model::Entry::Said(_, text)) if text == "Yes please" => {
                Decision { exits: vec![Call::new("agreed", json!({}))], ..Decision::default() }
            }
            _ => crate::stand_ins::say("Would you like a refund?"),
        };
        (Duration::ZERO, decision)
    });
    let asking_twice = MENU.replace("next: talk", "next: choose");
    let mut figures = Vec::new();
    let turnwise = Builder::new(Project::from_yaml(&asking_twice)?)
        .store_at("memory")
        .model(model)
        .start()
        .await?;
    for (what, project, input) in [
        ("a button", asking_twice.as_str(), Input::button("Refund")),
        ("a selector", MENU, Input::text("back")),
        ("a decision", MENU, Input::text("Yes please")),
    ] {
        turnwise.reload(Project::from_yaml(project)?).await?;
        turnwise.send(what, "Hello").await?;
        turnwise.send(what, Input::button("Other")).await?;
        calls.store(0, Relaxed);
        let answer = turnwise.send(what, input).await?;
        ensure!(answer.node.as_deref() == Some("choose"), "{what} did not lead on");
        figures.push(figure(format!("model calls for {what}"), calls.load(Relaxed).into(), ""));
    }
    Ok(figures)
}

/// Providers read the tools first, and then the messages.
async fn reuse() -> Result<f64> {
    let server = ModelServer::start()?;
    server.take_requests();
    let turnwise = start_agent(&server.url(), WINDOW as u64).await?;
    let mut customer = AgentCustomer { id: "customer".into(), turnwise };
    for turn in 0..500 {
        customer.turn(turn).await?;
    }
    let mut prompts = Vec::new();
    for body in server.take_requests() {
        let body: Value = serde_json::from_str(&body)?;
        prompts.push(format!("{}{}", body["tools"], body["messages"]));
    }
    let shared =
        |pair: &[String]| pair[0].bytes().zip(pair[1].bytes()).take_while(|(a, b)| a == b).count();
    let repeated: usize = prompts.windows(2).map(shared).sum();
    Ok(100.0 * repeated as f64 / prompts.iter().map(String::len).sum::<usize>() as f64)
}
