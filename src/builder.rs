//! Puts a project, its tools, a model and a store together.

use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};
use turnwise_actors::{
    Clock, Error, Model, Ports, Router, Settings, SystemClock, Tool, Turnwise, store::Store,
};
use turnwise_engine::{Name, Project, tool::ToolError};
use turnwise_providers::{
    models::OpenAi,
    stores,
    tools::{CallContext, Toolbox},
};

/// Sets up a [`Turnwise`]. It must be given a store. Unless told otherwise, it asks the OpenAI-compatible model that
/// the project or the environment names, and runs the project's `http` tools.
#[must_use]
pub struct Builder {
    project: Arc<Project>,
    store: Option<StoreChoice>,
    model: Option<Arc<dyn Model>>,
    toolbox: Toolbox,
    tools: Option<Arc<dyn Tool>>,
    router: Option<Arc<dyn Router>>,
    clock: Arc<dyn Clock>,
    settings: Settings,
}

enum StoreChoice {
    At(String),
    Open(Arc<dyn Store>),
}

impl Builder {
    /// Begins with a project, such as one from [`crate::load`].
    pub fn new(project: impl Into<Arc<Project>>) -> Builder {
        Builder {
            project: project.into(),
            store: None,
            model: None,
            toolbox: Toolbox::new(),
            tools: None,
            router: default_router(),
            clock: Arc::new(SystemClock),
            settings: Settings::default(),
        }
    }

    /// Keeps conversations at a SQLite path, at a `postgres://` URL, or in `memory`.
    pub fn store_at(self, location: impl Into<String>) -> Builder {
        Builder { store: Some(StoreChoice::At(location.into())), ..self }
    }

    /// Keeps conversations in this store.
    pub fn store(self, store: Arc<dyn Store>) -> Builder {
        Builder { store: Some(StoreChoice::Open(store)), ..self }
    }

    /// Lets this model answer for every agent.
    pub fn model(self, model: impl Model) -> Builder {
        Builder { model: Some(Arc::new(model)), ..self }
    }

    /// Makes `function` the body of the `native` tool of this name.
    pub fn tool<A, R, F>(
        mut self,
        name: impl Into<Name>,
        function: impl Fn(A) -> F + Send + Sync + 'static,
    ) -> Builder
    where
        A: DeserializeOwned,
        R: Serialize,
        F: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        self.toolbox.register(name, function);
        self
    }

    /// As [`Builder::tool`], for a function that needs the idempotency key, the conversation or its variables.
    pub fn tool_with_context<A, R, F>(
        mut self,
        name: impl Into<Name>,
        function: impl Fn(A, CallContext) -> F + Send + Sync + 'static,
    ) -> Builder
    where
        A: DeserializeOwned,
        R: Serialize,
        F: Future<Output = Result<R, ToolError>> + Send + 'static,
    {
        self.toolbox.register_with_context(name, function);
        self
    }

    /// Runs every `http`, `native` and `mcp` tool through this, in place of the built-in and the registered ones.
    pub fn tools(self, tools: impl Tool) -> Builder {
        Builder { tools: Some(Arc::new(tools)), ..self }
    }

    /// Uses this in place of the built-in local router.
    pub fn router(self, router: Arc<dyn Router>) -> Builder {
        Builder { router: Some(router), ..self }
    }

    /// Lets conversations see this clock's time.
    pub fn clock(self, clock: Arc<dyn Clock>) -> Builder {
        Builder { clock, ..self }
    }

    /// Sets the runtime's limits and habits.
    pub fn settings(self, settings: Settings) -> Builder {
        Builder { settings, ..self }
    }

    /// Opens the store and starts. It fails with no store, or with a `native` tool that is not registered.
    pub async fn start(self) -> Result<Turnwise, Error> {
        let (project, ports, settings) = self.into_parts().await?;
        Turnwise::start(project, ports, settings).await
    }

    /// Opens the store, and gives what [`Turnwise::start`] or a gateway starts with.
    pub async fn into_parts(self) -> Result<(Arc<Project>, Ports, Settings), Error> {
        // Memory would lose conversations without a word, and a library should not pick a file to write.
        let no_store = "choose a store with `store_at`: a SQLite path, a postgres:// URL, or `memory` for one that is lost at exit";
        let ports = Ports {
            store: match self.store.ok_or_else(|| Error::Setup(no_store.into()))? {
                StoreChoice::At(location) => stores::open(&location).await?,
                StoreChoice::Open(store) => store,
            },
            model: self.model.unwrap_or_else(|| Arc::new(OpenAi::new())),
            tool: self.tools.unwrap_or_else(|| Arc::new(self.toolbox)),
            router: self.router,
            clock: self.clock,
        };
        Ok((self.project, ports, self.settings))
    }
}

/// The built-in router, where it is compiled in. It does nothing for a project without `router`.
pub(crate) fn default_router() -> Option<Arc<dyn Router>> {
    cfg_select! {
        feature = "router" => Some(turnwise_providers::router::LocalRouter::shared()),
        _ => None,
    }
}
