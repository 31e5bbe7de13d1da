//! Holds a trial's calls of tools that are not idempotent, until the person says what is to happen.

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{oneshot, watch};
use turnwise_actors::Tool;
use turnwise_engine::{
    Name, Project, Text,
    model::Offer,
    project::McpServer,
    tool::{ToolError, ToolRequest},
};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Call the real tool.
    Run,
    /// Fail the call.
    Refuse,
    /// Answer with this, in the tool's place.
    Pretend(Value),
}

pub struct Guard {
    tools: Arc<dyn Tool>,
    pub held: watch::Sender<Vec<Held>>,
    /// The results to pretend, by idempotency key.
    pretended: Mutex<HashMap<Text, Value>>,
}

pub struct Held {
    /// The call's idempotency key.
    pub id: Text,
    pub tool: Name,
    /// The real arguments, sensitive ones included.
    pub args: Value,
    verdict: oneshot::Sender<Verdict>,
}

impl Guard {
    pub fn new(tools: Arc<dyn Tool>) -> Guard {
        Guard { tools, held: watch::Sender::default(), pretended: Mutex::default() }
    }

    /// Says whether the call was still held.
    pub fn settle(&self, id: &str, verdict: Verdict) -> bool {
        self.held.send_if_modified(|held| {
            let call = held.extract_if(.., |call| call.id == id).next();
            call.map(|call| call.verdict.send(verdict)).is_some()
        })
    }
}

/// `prepare` is not passed on: the tools are the live ones, and would stop the servers that a draft no longer names.
#[async_trait]
impl Tool for Guard {
    async fn permit(&self, request: &ToolRequest) -> Result<(), ToolError> {
        let (id, tool) = (request.idempotency_key.clone(), request.tool());
        if tool.idempotent {
            return self.tools.permit(request).await;
        }
        let (verdict, decided) = oneshot::channel();
        let call =
            Held { id: id.clone(), tool: tool.name.clone(), args: request.args.clone(), verdict };
        self.held.send_modify(|held| held.push(call));
        match decided.await {
            Ok(Verdict::Run) => self.tools.permit(request).await,
            Ok(Verdict::Pretend(result)) => {
                self.pretended.lock().insert(id, result);
                Ok(())
            }
            Ok(Verdict::Refuse) | Err(_) => {
                Err(ToolError::refused("the call was refused in the console"))
            }
        }
    }

    async fn call(&self, request: &ToolRequest) -> Result<Value, ToolError> {
        let pretended = self.pretended.lock().remove(&request.idempotency_key);
        match pretended {
            Some(result) => Ok(result),
            None => self.tools.call(request).await,
        }
    }

    async fn list(
        &self,
        project: &Project,
        server: &McpServer,
    ) -> Result<Option<Vec<Offer>>, String> {
        self.tools.list(project, server).await
    }
}
