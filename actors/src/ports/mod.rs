//! What the runtime needs from outside.

mod clock;
mod model;
pub mod store;

use std::sync::Arc;

use async_trait::async_trait;
pub use clock::{Clock, ManualClock, SystemClock};
pub use model::{Model, Preview};
use serde_json::Value;
use turnwise_engine::{
    Project,
    model::Offer,
    project::McpServer,
    routing::{Guess, RouterRequest},
    tool::{ToolError, ToolRequest},
};

/// One implementation of each port.
#[derive(Clone)]
pub struct Ports {
    /// Answers for agents.
    pub model: Arc<dyn Model>,
    /// Runs every `http`, `native` and `mcp` tool.
    pub tool: Arc<dyn Tool>,
    /// The local router, if there is one.
    pub router: Option<Arc<dyn Router>>,
    /// Keeps conversations.
    pub store: Arc<dyn store::Store>,
    /// Tells the time.
    pub clock: Arc<dyn Clock>,
}

/// Runs the tools that reach outside the engine.
#[async_trait]
pub trait Tool: Send + Sync + 'static {
    /// Makes one attempt, and never repeats it. The runtime drops the future at the tool's timeout, and takes a panic
    /// as an unknown outcome.
    async fn call(&self, request: &ToolRequest) -> Result<Value, ToolError>;

    /// The tools of one of the project's MCP servers, or `None` when they are not known. It runs before
    /// [`Tool::prepare`], and an error turns the version down.
    async fn list(
        &self,
        _project: &Project,
        _server: &McpServer,
    ) -> Result<Option<Vec<Offer>>, String> {
        Ok(None)
    }

    /// Runs before each attempt, and before its timeout begins, so it may wait for a person. An error is the attempt's
    /// result.
    async fn permit(&self, _request: &ToolRequest) -> Result<(), ToolError> {
        Ok(())
    }

    /// Runs before a project version takes effect. An error, which says what to do, turns the version down.
    async fn prepare(&self, _project: &Arc<Project>) -> Result<(), String> {
        Ok(())
    }
}

/// Classifies messages without a model.
#[async_trait]
pub trait Router: Send + Sync + 'static {
    /// Ranks the request's candidates, or gives `None` when it cannot. The request may be for an older project version
    /// that this process has not prepared.
    async fn route(&self, request: &RouterRequest) -> Option<Guess>;

    /// Runs before a project version takes effect. An error, which says what to do, turns the version down.
    async fn prepare(&self, _project: &Arc<Project>) -> Result<(), String> {
        Ok(())
    }
}
