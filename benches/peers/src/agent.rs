//! The agent turn on rig.

use std::{convert::Infallible, sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use rig::{
    agent::{Agent, AgentBuilder},
    message::Message,
    providers::openai::OpenAIConfig,
    tool::{Tool, ToolContext},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::drive::{self, AGENT_WARM_UP, Customer, Run};

const HISTORY: usize = 4 * AGENT_WARM_UP as usize;

struct OrderStatus;

#[derive(Deserialize)]
struct Order {
    order: String,
}

#[derive(Serialize)]
struct Whereabouts {
    order: String,
    status: &'static str,
}

impl Tool for OrderStatus {
    const NAME: &'static str = "order_status";
    type Args = Order;
    type Output = Whereabouts;
    type Error = Infallible;

    fn description(&self) -> String {
        drive::TOOL_DESCRIPTION.into()
    }

    fn parameters(&self) -> serde_json::Value {
        json!({"type": "object", "properties": {"order": {"type": "string"}}, "required": ["order"]})
    }

    async fn call(&self, _: &mut ToolContext, args: Order) -> Result<Whereabouts, Infallible> {
        Ok(Whereabouts { order: args.order, status: "out for delivery" })
    }
}

struct AgentCustomer {
    agent: Arc<Agent>,
    history: Vec<Message>,
}

impl Customer for AgentCustomer {
    async fn turn(&mut self, _: u64) -> Result<()> {
        let prompt = self.agent.prompt(drive::AGENT_QUESTION);
        let response = prompt.history(self.history.clone()).max_turns(3).await?;
        ensure!(response.output() == drive::AGENT_REPLY, "wrong reply");
        ensure!(response.requests() == 2, "the turn did not take two model calls");
        self.history.extend_from_slice(response.messages());
        self.history.drain(..self.history.len().saturating_sub(HISTORY));
        Ok(())
    }

    async fn audit(&mut self, _: u64) -> Result<()> {
        ensure!(self.history.len() == HISTORY, "the history is not full");
        Ok(())
    }
}

pub async fn run(url: &str, time: Duration) -> Result<Run> {
    let model = OpenAIConfig::new("unused").with_base_url(url).client().chat("stand-in");
    let agent = AgentBuilder::new(model).preamble(drive::INSTRUCTIONS).tool(OrderStatus).build();
    let agent = Arc::new(agent);
    let customers = (0..drive::AGENT_CONVERSATIONS)
        .map(|_| AgentCustomer { agent: agent.clone(), history: Vec::new() })
        .collect();
    drive::drive(customers, AGENT_WARM_UP, time).await
}
