//! What the engine asks of the local router, and what it hears back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Name, Project, Text, model::Route, project::Entrance};

/// How many examples stand in for a trigger that has no text.
const EXAMPLES_SHOWN: usize = 3;

/// Something that a message can mean.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    /// It is for this agent or flow.
    Target(Name),
    /// It calls for this `route_to_flow` tool.
    Tool(Name),
    /// It is an outcome of an agent node.
    Outcome {
        /// The flow.
        flow: Name,
        /// The node.
        node: Name,
        /// The outcome.
        name: Name,
    },
    /// The customer wants the question again.
    Repeat,
    /// The customer wants to stop.
    Cancel,
    /// The customer wants a person.
    Human,
}

impl Intent {
    /// Its bare name, for traces and reports.
    pub fn name(&self) -> &str {
        match self {
            Intent::Target(name) | Intent::Tool(name) | Intent::Outcome { name, .. } => name,
            Intent::Repeat => "repeat",
            Intent::Cancel => "cancel",
            Intent::Human => "human",
        }
    }
}

/// A message to classify.
#[derive(Clone, Debug)]
pub struct RouterRequest {
    /// The version whose [`Project::intents`] train the classifier.
    pub project: Arc<Project>,
    /// The message.
    pub text: Text,
    /// What it can mean at this point of the conversation.
    pub candidates: Vec<Intent>,
}

/// The router's answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guess {
    /// The likeliest candidates, best first, with their probabilities: a short list, however many there are.
    pub ranked: Vec<(Intent, f32)>,
    /// Whether the first may be acted on without a model.
    pub sure: bool,
}

impl Project {
    /// An agent or a flow as a model is shown it when it routes.
    pub fn route(&self, name: &str) -> Option<Route> {
        self.target(name).map(|target| self.entrance(target).route())
    }
}

impl Entrance {
    pub(crate) fn route(&self) -> Route {
        let examples = &self.examples[..self.examples.len().min(EXAMPLES_SHOWN)];
        let by_examples = || format!("messages such as: {}", examples.join(" / ")).into();
        Route {
            name: self.name.clone(),
            description: self.trigger.clone().unwrap_or_else(by_examples),
        }
    }
}
