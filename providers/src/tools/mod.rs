//! The implementation of the [`Tool`] port.

mod http;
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
    project::ToolKind,
    tool::{ToolError, ToolRequest},
};

use crate::{Environment, web::LazyClient};

/// Runs a project's `http` tools, and its `native` ones once they are registered.
#[derive(Default)]
pub struct Toolbox {
    environment: Environment,
    http: LazyClient,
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
            _ => self.function(&tool.name).map_err(ToolError::refused)?(request)?.await,
        }
    }

    async fn prepare(&self, project: &Arc<Project>) -> Result<(), String> {
        let mut native = project.tools().filter(|tool| matches!(tool.kind, ToolKind::Native));
        native.try_for_each(|tool| self.function(&tool.name).map(drop))
    }
}
