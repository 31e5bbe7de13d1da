//! Turnwise's side of the comparison.

use std::{
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tokio::runtime::Runtime;
use turnwise::{
    Builder, Clock, Input, Project, Role, Seq, SystemClock, Turnwise,
    engine::{Catalog, Conversation, Event, Fact, Text},
};

use crate::drive::{self, AGENT_WARM_UP, Customer, FLOW_CONVERSATIONS, Run, WINDOW};

/// Turns that fill the window, at three messages each.
pub const FLOW_WARM_UP: u64 = WINDOW.div_ceil(3) as u64;

pub fn run(piece: &[&str]) -> Result<Run> {
    let [workload, seconds, address @ ..] = piece else { bail!("no time is given") };
    let time = Duration::from_secs_f64(seconds.parse()?);
    match (*workload, address) {
        ("flow-step", []) => flow_step(time),
        ("flow-memory", []) => Runtime::new()?.block_on(flow("memory", time)),
        ("flow-sqlite" | "flow-postgres", [store]) => Runtime::new()?.block_on(flow(store, time)),
        ("agent-turn", [url]) => Runtime::new()?.block_on(agent(url, time)),
        _ => bail!("no such workload: {piece:?}"),
    }
}

pub fn loop_project() -> Result<Project> {
    Ok(Project::from_yaml(include_str!("../loop.yaml"))?)
}

fn input(text: &str, turn: u64) -> Input {
    Input::text(text).with_id(format!("message-{turn}"))
}

fn flow_step(time: Duration) -> Result<Run> {
    let catalog = Catalog::new(Arc::new(loop_project()?));
    let now = SystemClock.now();
    let mut conversations = Vec::new();
    for number in 0..FLOW_CONVERSATIONS {
        let mut conversation = Conversation::new(format!("customer-{number}"), now);
        conversation.step(&catalog, Event::Input("hello".into()), now)?;
        conversations.push(conversation);
    }
    let mut round = |turn| -> Result<()> {
        let now = SystemClock.now();
        for conversation in &mut conversations {
            let event = Event::Input(input(drive::exchange(turn).0, turn));
            let step = black_box(conversation.step(&catalog, event, now)?);
            let replies = step.facts.iter().filter_map(|fact| match fact {
                Fact::Message(it) if it.role == Role::Assistant => Some(it.text.as_str()),
                _ => None,
            });
            drive::check_replies(turn, replies)?;
        }
        Ok(())
    };

    (0..FLOW_WARM_UP).try_for_each(&mut round)?;
    let (began, mut rounds) = (Instant::now(), 0);
    while began.elapsed() < time {
        round(FLOW_WARM_UP + rounds)?;
        rounds += 1;
    }
    let seconds = began.elapsed().as_secs_f64();
    conversations.iter().try_for_each(|it| check_window(it.history().count()))?;
    Ok(Run { turns: rounds * FLOW_CONVERSATIONS as u64, seconds })
}

fn check_window(messages: usize) -> Result<()> {
    ensure!(messages >= WINDOW, "the window holds only {messages} messages");
    Ok(())
}

/// A customer of the loop, who has been asked its question.
pub struct FlowCustomer {
    pub id: Text,
    pub turnwise: Turnwise,
}

impl FlowCustomer {
    pub async fn greet(turnwise: Turnwise, number: usize) -> Result<FlowCustomer> {
        let id = Text::from(format!("customer-{number}"));
        turnwise.send(&id, "hello").await?;
        Ok(FlowCustomer { id, turnwise })
    }
}

impl Customer for FlowCustomer {
    async fn turn(&mut self, turn: u64) -> Result<()> {
        let answer = self.turnwise.send(&self.id, input(drive::exchange(turn).0, turn)).await?;
        drive::check_replies(turn, answer.messages.iter().map(|message| message.text.as_str()))
    }

    async fn audit(&mut self, turns: u64) -> Result<()> {
        // The greeting and the first question, then three messages a turn.
        let last = self.turnwise.transcript(&self.id, Seq(1 + 3 * turns), 9).await?;
        ensure!(last.items.len() == 1, "the stored transcript has the wrong length");
        check_window(self.turnwise.history(&self.id).await?.len())
    }
}

async fn flow(store: &str, time: Duration) -> Result<Run> {
    let turnwise = Builder::new(loop_project()?).store_at(store).start().await?;
    let greet = |number| FlowCustomer::greet(turnwise.clone(), number);
    drive::drive(drive::each(0..FLOW_CONVERSATIONS, greet).await?, FLOW_WARM_UP, time).await
}

#[derive(Deserialize)]
struct Order {
    order: String,
}

#[derive(Serialize)]
struct Whereabouts {
    order: String,
    status: &'static str,
}

/// An agent with one native tool, on the model at `url`. Its history holds `history` entries.
pub async fn start_agent(url: &str, history: u64) -> Result<Turnwise> {
    let (instructions, description) = (drive::INSTRUCTIONS, drive::TOOL_DESCRIPTION);
    let project = Project::from_yaml(&format!(
        "name: desk
start: desk
limits: {{history: {history}}}
models:
  default: {{name: stand-in, base_url: '{url}', decide: tools}}
agents:
  desk: {{instructions: '{instructions}', tools: [order_status]}}
tools:
  order_status: {{description: '{description}', parameters: {{order: {{type: string}}}}, native: true}}"
    ))?;
    let look_up = |Order { order }| async { Ok(Whereabouts { order, status: "out for delivery" }) };
    Ok(Builder::new(project).store_at("memory").tool("order_status", look_up).start().await?)
}

pub struct AgentCustomer {
    pub id: Text,
    pub turnwise: Turnwise,
}

impl Customer for AgentCustomer {
    async fn turn(&mut self, turn: u64) -> Result<()> {
        let answer = self.turnwise.send(&self.id, input(drive::AGENT_QUESTION, turn)).await?;
        ensure!(answer.messages.iter().map(|it| &it.text).eq([drive::AGENT_REPLY]), "wrong reply");
        Ok(())
    }

    async fn audit(&mut self, turns: u64) -> Result<()> {
        let last = self.turnwise.transcript(&self.id, Seq(2 * turns - 1), 9).await?;
        ensure!(last.items.len() == 1, "the stored transcript has the wrong length");
        Ok(())
    }
}

async fn agent(url: &str, time: Duration) -> Result<Run> {
    let turnwise = start_agent(url, WINDOW as u64).await?;
    let customers = (0..drive::AGENT_CONVERSATIONS)
        .map(|it| AgentCustomer { id: format!("customer-{it}").into(), turnwise: turnwise.clone() })
        .collect();
    drive::drive(customers, AGENT_WARM_UP, time).await
}
