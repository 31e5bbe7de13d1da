//! A model and tools that cost nothing and touch nothing.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use turnwise::{
    Model, Preview, Tool,
    engine::{
        model::{Decision, ModelError, ModelRequest},
        tool::{ToolError, ToolRequest},
    },
};

/// Says one line after this long, and never calls a tool or takes an exit.
pub struct StandInModel(pub Duration);

#[async_trait]
impl Model for StandInModel {
    async fn decide(&self, _: &ModelRequest, _: &Preview) -> Result<Decision, ModelError> {
        if !self.0.is_zero() {
            tokio::time::sleep(self.0).await;
        }
        Ok(Decision {
            say: "This is the load test's stand-in model.".into(),
            ..Decision::default()
        })
    }
}

/// Answers every call with an empty object.
pub struct StandInTools;

#[async_trait]
impl Tool for StandInTools {
    async fn call(&self, _: &ToolRequest) -> Result<Value, ToolError> {
        Ok(json!({}))
    }
}
