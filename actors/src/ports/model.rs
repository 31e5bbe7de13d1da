//! The port to language models.

use std::sync::Arc;

use async_trait::async_trait;
use turnwise_engine::{
    Project,
    model::{Decision, ModelError, ModelRequest},
};

/// Answers for agents.
#[async_trait]
pub trait Model: Send + Sync + 'static {
    /// Decides. Timeouts, retries and fallbacks are the implementation's. The runtime drops the future when nobody
    /// waits for it any more, and takes a panic as a failure. It runs in a `chat` span, on which the implementation
    /// may record `gen_ai.request.model`, `gen_ai.response.model` and `gen_ai.provider.name`.
    async fn decide(
        &self,
        request: &ModelRequest,
        preview: &Preview,
    ) -> Result<Decision, ModelError>;

    /// Runs before a project version takes effect. An error, which says what to do, turns the version down.
    async fn prepare(&self, _project: &Arc<Project>) -> Result<(), String> {
        Ok(())
    }
}

type Sink = Box<dyn Fn(Option<&str>) + Send + Sync>;

/// Takes a reply's text while it is being written. The default one discards it.
#[derive(Default)]
pub struct Preview(Option<Sink>);

impl Preview {
    /// Gives each fragment to `sink`, and `None` when the fragments so far are void.
    pub fn new(sink: impl Fn(Option<&str>) + Send + Sync + 'static) -> Preview {
        Preview(Some(Box::new(sink)))
    }

    /// Whether anybody is watching. If not, there is no need to stream.
    pub fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// Adds a fragment of text for the customer.
    pub fn push(&self, fragment: &str) {
        if let Some(sink) = &self.0 {
            sink(Some(fragment));
        }
    }

    /// Takes back the fragments so far, as before a retry.
    pub fn reset(&self) {
        if let Some(sink) = &self.0 {
            sink(None);
        }
    }
}
