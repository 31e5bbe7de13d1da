//! The implementation of the [`Tool`] port.

mod http;
#[cfg(feature = "mcp")]
mod mcp;
mod native;
mod secrets;

use std::sync::Arc;

use async_trait::async_trait;
pub use native::CallContext;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use turnwise_actors::Tool;
use turnwise_engine::{
    Name, Project,
    model::Offer,
    project::{McpServer, ToolKind},
    tool::{ToolError, ToolRequest},
};

use crate::{Environment, web::LazyClient};

/// Runs a project's `http` and `mcp` tools, and its `native` ones once they are registered.
#[derive(Default)]
pub struct Toolbox {
    environment: Environment,
    http: LazyClient,
    #[cfg(feature = "mcp")]
    mcp: mcp::Servers,
    functions: foldhash::HashMap<Name, native::Function>,
}

impl Toolbox {
    /// Tools read `env` from the process's environment.
    pub fn new() -> Toolbox {
        Toolbox::default()
    }

    /// Tools read `env` from this environment.
    pub fn with_environment(environment: Environment) -> Toolbox {
        Toolbox { environment, ..Toolbox::default() }
    }

    /// Makes `function` the body of the `native` tool of this name.
    pub fn register<A, R, F>(
        &mut self,
        name: impl Into<Name>,
        function: impl Fn(A) -> F + Send + Sync + 'static,
    ) where
        A: DeserializeOwned,
        R: Serialize,
        F: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        self.register_with_context(name, move |args, _| function(args));
    }

    /// As [`Toolbox::register`], for a function that needs the idempotency key or the conversation.
    pub fn register_with_context<A, R, F>(
        &mut self,
        name: impl Into<Name>,
        function: impl Fn(A, CallContext) -> F + Send + Sync + 'static,
    ) where
        A: DeserializeOwned,
        R: Serialize,
        F: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        self.functions.insert(name.into(), native::erase(function));
    }

    fn function(&self, name: &str) -> Result<&native::Function, String> {
        self.functions.get(name).ok_or_else(|| {
            format!("the tool `{name}` is `native`, so the program that embeds Turnwise must register a function for it")
        })
    }
}

#[async_trait]
impl Tool for Toolbox {
    async fn call(&self, request: &ToolRequest) -> Result<Value, ToolError> {
        let tool = request.tool();
        match &tool.kind {
            ToolKind::Http(template) => {
                let client = self.http.get().map_err(ToolError::refused)?;
                http::call(client, template, request, &self.environment).await
            }
            #[cfg(feature = "mcp")]
            ToolKind::Mcp(server) => self.call_served(server, request).await,
            _ => self.function(&tool.name).map_err(ToolError::refused)?(request)?.await,
        }
    }

    #[cfg(feature = "mcp")]
    async fn list(
        &self,
        project: &Project,
        server: &McpServer,
    ) -> Result<Option<Vec<Offer>>, String> {
        self.list_served(project, server).await.map(Some)
    }

    #[cfg(not(feature = "mcp"))]
    async fn list(&self, _: &Project, server: &McpServer) -> Result<Option<Vec<Offer>>, String> {
        Err(format!(
            "`{}` is an MCP server: build Turnwise with the cargo feature `mcp`",
            server.name
        ))
    }

    /// The time that a dead MCP server takes to start again is not the tool's.
    #[cfg(feature = "mcp")]
    async fn permit(&self, request: &ToolRequest) -> Result<(), ToolError> {
        match &request.tool().kind {
            ToolKind::Mcp(server) => self.start_server(server).await,
            _ => Ok(()),
        }
    }

    async fn prepare(&self, project: &Arc<Project>) -> Result<(), String> {
        let mut native = project.tools().filter(|tool| matches!(tool.kind, ToolKind::Native));
        native.try_for_each(|tool| self.function(&tool.name).map(drop))?;
        #[cfg(feature = "mcp")]
        self.keep_servers_of(project);
        Ok(())
    }
}

/// JSON if the text is JSON, null if it is blank, and otherwise the text. Digits alone stay text unless `says_json`.
fn parse_text(text: String, says_json: bool) -> Value {
    match text.trim() {
        "" => Value::Null,
        json if says_json || json.starts_with(['{', '[']) => {
            serde_json::from_str(json).unwrap_or(text.into())
        }
        _ => text.into(),
    }
}
