//! What trains the local router.

use super::{ExitKind, Project, ToolKind};
use crate::{Text, routing::Intent};

const REPEAT: &[&str] = &[
    "can you repeat that",
    "say that again please",
    "what was the question",
    "sorry, I didn't catch that",
    "come again?",
    "I missed what you just said",
    "could you ask me that once more",
    "what did you ask me",
    "pardon?",
    "one more time please",
];

const CANCEL: &[&str] = &[
    "never mind",
    "forget it",
    "stop this",
    "I don't want to go on with this",
    "let's not do this after all",
    "I've changed my mind, leave it",
    "cancel that",
    "abort",
    "drop it, I'll do this another time",
    "get me out of here",
];

const HUMAN: &[&str] = &[
    "I want to talk to a person",
    "can I speak to a human",
    "put me through to someone",
    "is there a real person there",
    "get me a live agent",
    "connect me with your staff",
    "I don't want to talk to a bot",
    "let me speak to a representative",
    "I need somebody from customer service",
    "operator please",
];

impl Project {
    /// What trains the local router: every intent that has examples, the built-in ones included.
    /// A trigger's text counts as an example.
    pub fn intents(&self) -> Vec<(Intent, Vec<Text>)> {
        let targets = self.routable.iter().map(|target| {
            let entrance = self.entrance(*target);
            let examples = entrance.examples.iter().chain(&entrance.trigger).cloned().collect();
            (Intent::Target(entrance.name.clone()), examples)
        });
        let tools = (self.tools())
            .filter(|tool| matches!(tool.kind, ToolKind::RouteToFlow(_)))
            .map(|tool| (Intent::Tool(tool.name.clone()), tool.offer.examples.clone()));
        let nodes = self
            .flows
            .iter()
            .flat_map(|(name, flow)| flow.nodes.values().map(move |node| (name, node)));
        let outcomes = nodes.flat_map(|(flow, node)| {
            let exits = match &node.kind {
                super::NodeKind::Agent(agent) => &agent.exits[..],
                _ => &[],
            };
            exits.iter().filter(|exit| matches!(exit.kind, ExitKind::Outcome)).map(move |exit| {
                let (flow, node, name) = (flow.clone(), node.name.clone(), exit.edge.label.clone());
                (Intent::Outcome { flow, node, name }, exit.offer.examples.clone())
            })
        });
        let built_in = [(Intent::Repeat, REPEAT), (Intent::Cancel, CANCEL), (Intent::Human, HUMAN)]
            .map(|(intent, examples)| {
                (intent, examples.iter().copied().map(Text::new_static).collect())
            });
        let all = targets.chain(tools).chain(outcomes).chain(built_in);
        all.filter(|(_, examples): &(_, Vec<_>)| !examples.is_empty()).collect()
    }
}
