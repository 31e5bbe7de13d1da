//! A conversation as it looks from outside.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{GateId, Name, Object, Seq, Text, Time};

/// Where a conversation stands, with sensitive values masked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// Who answers the next message.
    pub owner: Owner,
    /// The flow of `node`.
    pub flow: Option<Name>,
    /// The node that waits or works.
    pub node: Option<Name>,
    /// The state of the current execution, or else of the session's last.
    pub status: Option<Status>,
    /// The hops of this session.
    pub transfers: u32,
    /// The variables that are set.
    pub variables: Object,
    /// The confirmations that wait.
    pub gates: Vec<GateView>,
    /// The handover, while a human is the owner.
    pub handover: Option<Handover>,
    /// How the session's last execution ended, unless another has begun.
    pub execution: Option<Ending>,
    /// The transcript's last message.
    pub last_seq: Seq,
}

/// Who answers the next message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    /// The agent of this name.
    Agent(Name),
    /// The flow of this name.
    Flow(Name),
    /// A person.
    Human,
}

impl Owner {
    /// `agent`, `flow` or `human`.
    pub fn kind(&self) -> &'static str {
        match self {
            Owner::Agent(_) => "agent",
            Owner::Flow(_) => "flow",
            Owner::Human => "human",
        }
    }

    /// The agent's or the flow's name, or `human`.
    pub fn name(&self) -> &str {
        match self {
            Owner::Agent(name) | Owner::Flow(name) => name,
            Owner::Human => "human",
        }
    }
}

/// The state of an execution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// A model or a tool is at work.
    Running,
    /// It waits for a message, an event, a timer or a human.
    Waiting,
    /// It waits for an approval.
    AwaitingConfirmation,
    /// It reached an `end` or a `transfer`.
    Completed,
    /// It was cancelled, or a confirmation was declined.
    Cancelled,
    /// A confirmation went unanswered, or the session expired.
    TimedOut,
    /// It failed with no way out for that.
    Failed,
    /// The conversation went elsewhere.
    Left,
}

impl Status {
    /// Its name in scenarios and in the API.
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Running => "running",
            Status::Waiting => "waiting",
            Status::AwaitingConfirmation => "awaiting_confirmation",
            Status::Completed => "completed",
            Status::Cancelled => "cancelled",
            Status::TimedOut => "timed_out",
            Status::Failed => "failed",
            Status::Left => "left",
        }
    }
}

/// How an execution ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// The flow of `node`.
    pub flow: Name,
    /// The node at which it ended.
    pub node: Name,
    /// How.
    pub status: Status,
    /// The `end` node's label.
    pub outcome: Option<Name>,
    /// The `end` node's result.
    pub result: Option<Value>,
}

/// A confirmation that waits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GateView {
    /// What an approval names.
    pub id: GateId,
    /// Who must answer.
    pub by: Approver,
    /// The question.
    pub text: Text,
    /// The tool whose call is held, if it is not a transition.
    pub tool: Option<Name>,
    /// The held call's arguments.
    pub args: Option<Value>,
    /// When it times out.
    pub deadline: Time,
}

/// Who answers a confirmation.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Approver {
    /// The customer.
    #[default]
    Customer,
    /// An operator.
    Operator,
}

/// A conversation in human hands, or waiting for them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handover {
    /// The `handover` node's queue.
    pub queue: Option<Name>,
    /// The `handover` node's note.
    pub note: Option<Text>,
    /// Since when.
    pub since: Time,
    /// Whether an operator has taken it.
    pub taken: bool,
    /// That operator's name, if known.
    pub operator: Option<Name>,
}

/// What the gateway is to do with a voice call. In JSON it is `"hang_up"` or `{"transfer": NUMBER}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallControl {
    /// End it.
    HangUp,
    /// Put it through to this number.
    Transfer(Text),
}
