//! `mcp` tools: a client of MCP servers.

mod connection;
mod outcome;

use std::{path::PathBuf, sync::Arc, time::Duration};

use connection::Connection;
use dashmap::DashMap;
use parking_lot::Mutex;
use rmcp::model::CallToolRequestParams;
use serde_json::Value;
use turnwise_engine::{
    Object, Project,
    model::Offer,
    project::{McpAddress, McpServer},
    tool::{ToolError, ToolRequest},
};

use super::{Toolbox, secrets::Secrets};

/// A launcher such as `npx` may have to download the server first.
const START_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_PAGES: usize = 100;
const IDEMPOTENCY_KEY: &str = "turnwise/idempotencyKey";

#[derive(Default)]
pub(super) struct Servers {
    /// Entries and project versions that name the same server share it.
    slots: DashMap<McpAddress, Arc<Slot>>,
    /// The current project's folder. A version that was read from the store has none of its own.
    folder: Mutex<Option<PathBuf>>,
}

type Slot = tokio::sync::Mutex<Option<Arc<Connection>>>;

impl Toolbox {
    pub(super) async fn list_served(
        &self,
        project: &Project,
        server: &McpServer,
    ) -> Result<Vec<Offer>, String> {
        *self.mcp.folder.lock() = project.folder().map(PathBuf::from);
        let connection = self.connection(server).await?;
        let listing = tokio::time::timeout(
            START_TIMEOUT,
            connection.list_all_tools_with_max_pages(MAX_PAGES),
        );
        let failed = |why: String| self.failure(server, "did not list its tools", &why);
        let listed = listing.await.map_err(|_| failed("it took too long".into()))?;
        let offer = |tool: rmcp::model::Tool| Offer {
            name: tool.name.as_ref().into(),
            description: tool.description.as_deref().unwrap_or_default().trim().into(),
            schema: Some(Object::clone(&tool.input_schema).into()),
            examples: Vec::new(),
        };
        Ok(listed
            .map_err(|error| failed(outcome::cause(&error)))?
            .items
            .into_iter()
            .map(offer)
            .collect())
    }

    /// Stops the servers that a new version no longer names. An older execution that needs one starts it again.
    pub(super) fn keep_servers_of(&self, project: &Project) {
        let named: Vec<_> =
            project.mcp_servers().iter().filter_map(|server| self.address(server).ok()).collect();
        self.mcp.slots.retain(|address, _| named.contains(address));
    }

    /// Starts the server, unless it is running.
    pub(super) async fn start_server(&self, server: &McpServer) -> Result<(), ToolError> {
        self.connection(server).await.map(drop).map_err(ToolError::refused)
    }

    pub(super) async fn call_served(
        &self,
        server: &McpServer,
        request: &ToolRequest,
    ) -> Result<Value, ToolError> {
        let connection = self.connection(server).await.map_err(ToolError::refused)?;
        let arguments = request.args.as_object().cloned().unwrap_or_default();
        let mut params =
            CallToolRequestParams::new(request.tool().name.to_string()).with_arguments(arguments);
        let key = (IDEMPOTENCY_KEY.to_owned(), Value::from(request.idempotency_key.as_str()));
        params.meta = Some(Object::from_iter([key]).into());
        outcome::read(connection.call_tool(params).await, self.secrets(server))
    }

    async fn connection(&self, server: &McpServer) -> Result<Arc<Connection>, String> {
        let failed = |why: &str| self.failure(server, "cannot be reached", why);
        let address = self.address(server).map_err(|why| failed(&why))?;
        let slot = self.mcp.slots.entry(address.clone()).or_default().clone();
        let connect = async {
            let mut slot = slot.lock().await;
            if let Some(connection) =
                slot.as_ref().filter(|connection| !connection.is_transport_closed())
            {
                return Ok(connection.clone());
            }
            if slot.take().is_some() {
                tracing::warn!(server = %server.name, "the MCP server has gone; starting it again");
            }
            let folder = self.mcp.folder.lock().clone();
            let connection =
                connection::open(address, folder, &self.environment, &self.http).await?;
            Ok(slot.insert(Arc::new(connection)).clone())
        };
        let connected: Result<_, String> = tokio::time::timeout(START_TIMEOUT, connect)
            .await
            .map_err(|_| failed("it did not answer in time"))?;
        connected.map_err(|why| failed(&why))
    }

    fn address(&self, server: &McpServer) -> Result<McpAddress, String> {
        server.address(&self.secrets(server).to_json()).map_err(|error| error.0)
    }

    fn secrets(&self, server: &McpServer) -> Secrets {
        Secrets::read(server.env_names(), &self.environment)
    }

    fn failure(&self, server: &McpServer, what: &str, why: &str) -> String {
        let why = self.secrets(server).mask(why.into());
        format!("the MCP server `{}` {what}: {}", server.name, why.as_str().unwrap_or_default())
    }
}
