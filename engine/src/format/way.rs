//! The ways out of a node.

use heck::ToSnakeCase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Message,
    section::{from_text, optional, section},
};
use crate::{Approver, Name};

/// A way out of a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Way {
    /// The name of a node in the same flow.
    To(Name),
    /// A node, and a confirmation on the way.
    Full(FullWay),
}

from_text!(Way => Way::To);

section! {
    /// A way out that can ask for approval.
    pub struct FullWay {
        optional {
            /// The name of a node in the same flow.
            to: Option<Name>,
            /// Asks for approval first.
            require_confirmation: Option<Confirmation>,
        }
    }
}

impl From<FullWay> for Way {
    fn from(way: FullWay) -> Way {
        Way::Full(way)
    }
}

impl Way {
    /// The node that it leads to, if it is wired.
    pub fn target(&self) -> Option<&Name> {
        match self {
            Way::To(node) => Some(node),
            Way::Full(way) => way.to.as_ref(),
        }
    }
}

/// Whether something needs approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Confirmation {
    /// `true` asks the customer, in the engine's own words.
    Required(bool),
    /// Who is asked, and how.
    Gate(Box<Gate>),
}

optional!(Confirmation);

impl Confirmation {
    /// Its settings, unless it is `false`.
    pub fn gate(&self) -> Option<&Gate> {
        static PLAIN: Gate = Gate { by: None, text: None, timeout: None, on_decline: None };
        match self {
            Confirmation::Required(required) => required.then_some(&PLAIN),
            Confirmation::Gate(gate) => Some(gate),
        }
    }
}

impl From<bool> for Confirmation {
    fn from(required: bool) -> Confirmation {
        Confirmation::Required(required)
    }
}

impl From<Gate> for Confirmation {
    fn from(gate: Gate) -> Confirmation {
        Confirmation::Gate(Box::new(gate))
    }
}

section! {
    /// A request for approval.
    pub struct Gate {
        optional {
            /// Who approves. The default is `customer`.
            by: Option<Approver>,
            /// The question.
            text: Option<Message>,
            /// How long to wait for the answer. The default is `1h`.
            timeout: Option<String>,
            /// Where to go when it is declined. Without it, the flow ends as cancelled.
            on_decline: Option<Way>,
        }
    }
}

section! {
    /// An exit: an outcome that the model chooses, or else one of `tool`, `response` and `selectors`.
    pub struct Exit {
        optional {
            /// The outcome's name. Without one it is called `to_<target>`.
            outcome: Option<Name>,
            /// When the model should choose it.
            description: Option<String>,
            /// What customers write when it fits.
            examples: Vec<String>,
            /// Taken when this tool succeeds.
            tool: Option<Name>,
            /// Taken as soon as the agent has replied.
            response: bool,
            /// Taken, with no model, when one of these matches.
            selectors: Option<Vec<Selector>>,
            /// The JSON Schema of an object that the model supplies. The next node reads it as `output`.
            schema: Option<Value>,
            /// Where it leads.
            to: Option<Way>,
            /// Asks for approval first.
            require_confirmation: Option<Confirmation>,
        }
    }
}

impl Exit {
    /// The node that it leads to, if it is wired.
    pub fn target(&self) -> Option<&Name> {
        self.to.as_ref()?.target()
    }

    /// Its name within its node. An outcome's is folded to snake case.
    pub fn label(&self) -> Name {
        let target = || self.target().map(|node| node.to_snake_case()).unwrap_or_default();
        match self {
            Exit { selectors: Some(_), .. } => format!("to_{}_via_selector", target()).into(),
            Exit { tool: Some(tool), .. } => tool.clone(),
            Exit { response: true, .. } => Name::new_static("response"),
            Exit { outcome: Some(name), .. } => name.to_snake_case().into(),
            _ => format!("to_{}", target()).into(),
        }
    }
}

/// A test that needs no model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Selector {
    /// A regular expression that the customer's message matches.
    Text(String),
    /// The id of the button that was pressed.
    Button(Name),
    /// The name of the event that came.
    Event(Name),
    /// A bare expression that is true.
    If(String),
    /// A CSS selector that matches on the page that the channel reported.
    Css(Name),
}
