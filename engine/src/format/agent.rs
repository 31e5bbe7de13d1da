//! Agents, on their own and as a step of a flow.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::section::{from_text, section};
use crate::Name;

section! {
    /// A language model that talks with the customer and calls tools.
    pub struct Agent {
        optional {
            /// What the model is told. A template.
            instructions: Option<String>,
            /// The tools that it may call.
            tools: Vec<Name>,
            /// The variables that it may see and write.
            fills: Vec<Name>,
            /// Which messages are routed to it.
            trigger: Option<Trigger>,
            /// What customers write when they need it.
            examples: Vec<String>,
            /// While this expression is false, nothing is routed or transferred to it.
            #[serde(rename = "if")]
            condition: Option<String>,
            /// The entry of `models` that it uses.
            model: Option<Name>,
            /// Its model calls in one turn.
            #[schemars(range(min = 1))]
            max_steps: Option<u32>,
        }
    }
}

section! {
    /// An agent as one step of a flow. It keeps the conversation until it takes one of the node's `exits`.
    pub struct AgentStep {
        optional {
            /// What this step is to achieve. A template.
            goal: Option<String>,
            /// How to go about it. A template.
            instructions: Option<String>,
            /// The tools that it may call.
            tools: Vec<Name>,
            /// The variables that it may see and write.
            fills: Vec<Name>,
            /// The entry of `models` that it uses.
            model: Option<Name>,
            /// Its model calls in one turn.
            #[schemars(range(min = 1))]
            max_steps: Option<u32>,
            /// Offers no outcome until the customer has written since the node was entered.
            needs_reply: bool,
            /// Shows the model the text of the page that the customer is on.
            sees_page: bool,
        }
    }
}

/// What brings a conversation to an agent or a flow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Trigger {
    /// A description of the customer's messages that belong here.
    Text(String),
    /// An event of the business.
    Event(EventTrigger),
}

from_text!(Trigger => Trigger::Text);

section! {
    /// An event that starts a flow.
    pub struct EventTrigger {
        required {
            /// The event's name.
            event: Name,
        }
        optional {}
    }
}

impl Trigger {
    /// A trigger on this event.
    pub fn on_event(name: impl Into<Name>) -> Trigger {
        Trigger::Event(EventTrigger::new(name))
    }

    /// Its description, unless it is an event.
    pub fn text(&self) -> Option<&str> {
        match self {
            Trigger::Text(text) => Some(text),
            Trigger::Event(_) => None,
        }
    }

    /// Its event, unless it is a description.
    pub fn event(&self) -> Option<&Name> {
        match self {
            Trigger::Text(_) => None,
            Trigger::Event(trigger) => Some(&trigger.event),
        }
    }
}
