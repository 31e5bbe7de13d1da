//! A model that decides at random, and a backend that notes every call.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use turnwise_actors::{Model, Preview, Tool};
use turnwise_engine::{
    Fact,
    model::{Call, Decision, ModelError, ModelRequest},
    tool::{ToolError, ToolRequest},
};

use super::{
    ledger::{INTENT, Run},
    world::{World, chance, pause},
};

pub struct Outside(pub Arc<World>);

#[async_trait]
impl Model for Outside {
    async fn decide(&self, _: &ModelRequest, _: &Preview) -> Result<Decision, ModelError> {
        pause(if chance(20) { 5_000 } else { 300 }).await;
        // No two decisions are alike, so that a repeat can be told from a new call.
        let unique = || format!("{:x}", fastrand::u64(..));
        let calls = |tools: &[&str]| {
            let calls =
                tools.iter().map(|tool| Call::new(*tool, json!({"item": unique()}))).collect();
            Ok(Decision { calls, ..Decision::default() })
        };
        match fastrand::u8(..20) {
            0 => Err(ModelError::Timeout),
            1 => std::panic::resume_unwind(Box::new("the model panics")),
            2 | 3 => calls(&["charge"]),
            4 => calls(&["look_up"]),
            5 => calls(&["look_up", "charge", "reserve"]),
            6 | 7 => calls(&["reserve"]),
            8..=10 => calls(&["order"]),
            _ => Ok(Decision { say: unique(), ..Decision::default() }),
        }
    }
}

#[async_trait]
impl Tool for Outside {
    async fn call(&self, request: &ToolRequest) -> Result<Value, ToolError> {
        let (world, tool) = (&self.0, request.tool());

        let is_intent = |fact: &Fact| matches!(fact, Fact::ToolStarted { tool: name, args } if *name == tool.name && **args == request.args);
        let mut is_stored = false;
        for after in
            (0..world.head(&request.conversation).await.map_or(0, |head| head.position)).rev()
        {
            let steps = world.witness.steps(&request.conversation, after, 1).await.unwrap().items;
            is_stored = steps[0].facts.iter().any(is_intent);
            if is_stored {
                break;
            }
        }
        {
            let mut ledger = world.ledger.lock();
            ledger.require(is_stored, INTENT, || {
                format!("{} began before its intent was stored", tool.name)
            });
            ledger.runs.push(Run {
                call: format!("{} {}", tool.name, request.args),
                key: request.idempotency_key.to_string(),
                idempotent: tool.idempotent,
            });
        }
        pause(if chance(20) { 4_000 } else { 300 }).await;
        match fastrand::u8(..15) {
            0 => Err(ToolError::refused("no")),
            1 => std::panic::resume_unwind(Box::new("the tool panics")),
            _ => Ok(json!("done")),
        }
    }
}
