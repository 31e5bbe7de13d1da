//! Models behind OpenAI's APIs, whoever serves them.

mod address;
mod attempt;
mod chat;
mod endpoint;
mod fault;
mod responses;
mod slots;
mod transport;
mod wire;

use std::sync::Arc;

use address::Address;
use async_trait::async_trait;
use dashmap::DashMap;
use endpoint::Endpoint;
use turnwise_actors::{Model, Preview};
use turnwise_engine::{
    Name, Project,
    model::{Decision, ModelError, ModelRequest, Usage},
};

use crate::{Environment, web::LazyClient};

const DEFAULT: &str = "default";

/// Asks the OpenAI-compatible servers that a project's `models` name.
///
/// What the project leaves unset comes from `OPENAI_MODEL`, `OPENAI_BASE_URL` and `OPENAI_API_KEY`. Nothing is read
/// until the first call, so a project that needs no model needs none of them.
#[derive(Default)]
pub struct OpenAi {
    environment: Environment,
    http: LazyClient,
    /// Project versions that leave an entry of `models` as it was share its endpoint, and so its limit.
    endpoints: DashMap<Name, Vec<Arc<Endpoint>>>,
}

impl OpenAi {
    /// Reads keys and defaults from the process's environment.
    pub fn new() -> OpenAi {
        OpenAi::default()
    }

    /// Reads keys and defaults from this environment.
    pub fn with_environment(environment: Environment) -> OpenAi {
        OpenAi { environment, ..OpenAi::default() }
    }

    /// What to set, for each model that the project has or its agents need, and that cannot be asked as things stand.
    pub fn missing_settings(&self, project: &Project) -> Vec<String> {
        let definition = project.definition();
        let steps = definition
            .flows
            .values()
            .flat_map(|flow| flow.nodes.values())
            .flat_map(|node| &node.agent);
        let mut chosen = definition
            .agents
            .values()
            .map(|agent| &agent.model)
            .chain(steps.map(|step| &step.model));
        let is_implied = !definition.models.contains_key(DEFAULT)
            && chosen.any(|model| model.as_deref().is_none_or(|name| name == DEFAULT));
        let implied = is_implied.then(Default::default);
        let all = definition.models.values().chain(&implied);
        all.filter_map(|settings| Address::resolve(settings, &self.environment).err()).collect()
    }

    fn endpoint(&self, project: &Project, name: &str) -> Result<Arc<Endpoint>, ModelError> {
        let unset = Default::default();
        let settings = project.definition().models.get(name).unwrap_or(&unset);
        let find = |known: &[Arc<Endpoint>]| {
            known.iter().find(|endpoint| endpoint.settings == *settings).cloned()
        };
        if let Some(endpoint) = self.endpoints.get(name).and_then(|known| find(&known)) {
            return Ok(endpoint);
        }
        let address =
            Address::resolve(settings, &self.environment).map_err(ModelError::NotConfigured)?;
        let http = self.http.get().map_err(ModelError::Failed)?.clone();
        let mut known = self.endpoints.entry(name.into()).or_default();
        Ok(find(&known).unwrap_or_else(|| {
            let endpoint = Arc::new(Endpoint::new(settings, address, http));
            known.push(endpoint.clone());
            endpoint
        }))
    }
}

#[async_trait]
impl Model for OpenAi {
    async fn decide(
        &self,
        request: &ModelRequest,
        preview: &Preview,
    ) -> Result<Decision, ModelError> {
        let models = &request.project.definition().models;
        let mut name = request.model.as_deref().unwrap_or(DEFAULT);
        let mut failed = Vec::new();
        let mut usage = Usage::default();
        loop {
            let answer = async {
                self.endpoint(&request.project, name)?.decide(request, preview, &mut usage).await
            };
            let error = match answer.await {
                Ok(decision) => return Ok(Decision { usage, ..decision }),
                Err(error) => error,
            };
            preview.reset();
            failed.push(name);
            let fallback = models.get(name).and_then(|settings| settings.fallback.as_deref());
            let Some(fallback) = fallback.filter(|fallback| !failed.contains(fallback)) else {
                // The runtime counts the tokens of decisions, and these led to none.
                let tokens = usage.input_tokens.saturating_add(usage.output_tokens);
                metrics::counter!("turnwise_model_failed_call_tokens_total").increment(tokens);
                return Err(error);
            };
            tracing::warn!(model = name, fallback, %error, "asking the fallback model");
            metrics::counter!("turnwise_model_fallbacks_total").increment(1);
            name = fallback;
        }
    }
}
