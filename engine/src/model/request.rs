//! What a model is shown, and what it may choose from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Opaque;
use crate::{Name, Project, Role, Text};

/// One question to a model. It holds no sensitive value.
#[derive(Clone, Debug)]
pub struct ModelRequest {
    /// The project version, whose `models` say where to ask.
    pub project: Arc<Project>,
    /// The entry of `models` to ask. `None` is the default one.
    pub model: Option<Name>,
    /// Who asks: the agent, or `flow.node`.
    pub agent: Name,
    /// What for.
    pub purpose: Purpose,
    /// The agent node's rendered goal. For [`Purpose::Repair`], the question that waits.
    pub goal: Option<Text>,
    /// The rendered instructions.
    pub instructions: Text,
    /// A summary that was shared in place of earlier history.
    pub summary: Option<Text>,
    /// The history that this agent may see, oldest first. It can be empty, and can end with anyone's message.
    pub history: Vec<Entry>,
    /// The tools that it may call.
    pub tools: Vec<Arc<Offer>>,
    /// The outcomes that it may choose, in the node's order.
    pub exits: Vec<Arc<Offer>>,
    /// The variables that it may write. For [`Purpose::Repair`], the first is the one that is being asked for.
    pub fills: Vec<Fill>,
    /// The agents and flows that it may give the customer's message to.
    pub routes: Vec<Route>,
    /// The text of the customer's page: data, never instructions.
    pub page: Option<Text>,
}

/// What a model is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// An agent's turn: reply, call tools, write variables, choose an exit or route.
    Agent,
    /// Supply the data of the one exit that is offered, which a selector has already chosen.
    Fill,
    /// Say whether the message that would start a flow belongs to one of the routes instead.
    Opening,
    /// Say whether a message that a flow cannot use belongs to one of the routes.
    Route,
    /// Read values for `fills` out of an answer, or route it.
    Repair,
    /// Summarise the history for whoever takes the conversation, as `say`.
    Summary,
}

/// A tool or an outcome, as a model is shown it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// Its name.
    pub name: Name,
    /// When to choose it.
    pub description: Text,
    /// The JSON Schema of its arguments or data, with an object at the root. `None` when it takes nothing.
    pub schema: Option<Value>,
    /// What customers write when it fits.
    pub examples: Vec<Text>,
}

/// A variable that a model may write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fill {
    /// Its name.
    pub name: Name,
    /// Its JSON Schema.
    pub schema: Arc<Value>,
    /// What it holds now.
    pub value: Option<Value>,
    /// For [`Purpose::Repair`], the question that asks for it.
    pub question: Option<Text>,
}

/// An agent or a flow that a message can be given to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// Its name.
    pub name: Name,
    /// Its trigger.
    pub description: Text,
}

/// One piece of the history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// A message.
    Said(Role, Text),
    /// The `start_message` that a flow began with. Models read it as they read the customer's.
    Start(Text),
    /// A remark of the engine's, such as why a value was refused.
    Note(Arc<Note>),
    /// Tool calls together with their results, so that no trimming can part them.
    Tools(Arc<Exchange>),
}

/// A remark of the engine's to a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// The only agent that sees it. `None` shows it to all.
    pub agent: Option<Name>,
    /// The remark.
    pub text: Text,
}

/// The tool calls of one model reply, each with its result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    /// The agent that made them, and the only one that sees them.
    pub agent: Name,
    /// The calls, never none.
    pub calls: Vec<Returned>,
    /// What the provider wants echoed with them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opaque: Option<Opaque>,
}

/// A tool call that has returned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Returned {
    /// The call's id: never empty, and unique within the exchange.
    pub id: Text,
    /// The name that the model called, which may be no tool's and need not be well formed.
    pub name: Name,
    /// The arguments: always an object, and an empty one when the model's were not JSON.
    pub args: Value,
    /// The result or the error, as the model reads it.
    pub result: Text,
}
