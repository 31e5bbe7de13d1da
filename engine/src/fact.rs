//! What a conversation's log holds: its transcript, its history and its trace.
//!
//! Facts are stored for good. They hold names, never indices, and no sensitive value. Add fields with a default, and
//! rename nothing.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use smallvec::SmallVec;

use crate::{
    CallControl, Ending, GateId, GateView, Handover, Name, Object, Owner, Seq, Status, Text,
    Ticket,
    model::{Entry, Purpose, Usage},
    tool::ToolError,
    values::is_default,
};

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// A message joined the transcript. Those that are not the customer's are to be delivered.
    Message(Message),
    /// Something joined the history that models see, and not the transcript.
    Remembered(Entry),
    /// The business sent this event.
    Event(Name),
    /// The `data` of the message or event just before.
    Data(Box<Value>),
    /// An operator did something other than write.
    Operator {
        /// Their name, if known.
        name: Option<Name>,
        /// `take_over`, `release`, `approve`, `reject`, `cancel` or `reset`.
        action: Name,
    },
    /// A flow began: as an execution, under `run`, or as a tool flow.
    Began {
        /// The flow.
        flow: Name,
        /// Its first node.
        node: Name,
    },
    /// A flow went from one node to another.
    Took {
        /// The flow.
        flow: Name,
        /// The node that was left.
        node: Name,
        /// The way out, as [`crate::project::Edge::label`] names it.
        exit: Name,
        /// The node that was entered.
        to: Name,
        /// What chose it.
        #[serde(default, skip_serializing_if = "is_default")]
        by: Cause,
    },
    /// An execution ended.
    Ended(Box<Ending>),
    /// The conversation changed hands.
    OwnerChanged(Box<OwnerChange>),
    /// A transfer was refused.
    TransferRefused {
        /// Where it was to go.
        to: Name,
        /// Why it did not.
        reason: Text,
    },
    /// The conversation waits for an operator to take it.
    HandoverRequested(Box<Handover>),
    /// A confirmation is asked for.
    GateOpened(Box<GateView>),
    /// A confirmation was approved, or else declined, cancelled or left unanswered.
    GateSettled {
        /// Which one.
        gate: GateId,
        /// Whether it was approved.
        approved: bool,
    },
    /// A model is asked.
    ModelAsked {
        /// The agent, or `flow.node`.
        agent: Name,
        /// What for.
        purpose: Purpose,
    },
    /// The model that was last asked answered.
    ModelAnswered(Usage),
    /// What that model proposed, before any of it was validated, or that it failed.
    Decided(Box<Decided>),
    /// The local router was asked, and answered.
    RouterAnswered {
        /// The name of its best guess.
        best: Option<Name>,
        /// Whether it was sure.
        sure: bool,
    },
    /// A tool of any kind is about to run.
    ToolStarted {
        /// The tool.
        tool: Name,
        /// Its arguments.
        args: Box<Value>,
    },
    /// A tool ended.
    ToolFinished {
        /// The tool.
        tool: Name,
        /// Its result.
        result: Box<Result<Value, ToolError>>,
    },
    /// Something went wrong that the author should know of.
    Problem {
        /// The agent, or `flow.node`.
        at: Name,
        /// What, in a sentence.
        message: Text,
    },
    /// The session ended.
    SessionEnded,
    /// The conversation waits again.
    TurnEnded(TurnEnd),
}

/// One message of a transcript.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// Its place in the transcript.
    pub seq: Seq,
    /// Who wrote it.
    pub role: Role,
    /// What it says.
    pub text: Text,
    /// The buttons under it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buttons: Vec<Button>,
    /// A channel's own form of it, such as a WhatsApp template.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<Box<Value>>,
    /// The name of the operator who wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operator: Option<Name>,
    /// It joins the models' history later, when the work that it arrived during is done.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held: bool,
}

impl Message {
    /// One that is nothing but text.
    #[inline]
    pub fn plain(seq: Seq, role: Role, text: Text) -> Message {
        Message { seq, role, text, buttons: Vec::new(), channel: None, operator: None, held: false }
    }
}

/// A model's answer, as the trace keeps it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decided {
    /// Its text.
    #[serde(skip_serializing_if = "is_default")]
    pub say: Text,
    /// The exits that it chose, with their data.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exits: Vec<(Name, Value)>,
    /// The tools that it called, with their arguments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<(Name, Value)>,
    /// The variables that it wanted written.
    #[serde(skip_serializing_if = "Object::is_empty")]
    pub set: Object,
    /// Where it routed the message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<Name>,
    /// It gave no usable answer.
    #[serde(skip_serializing_if = "is_default")]
    pub failed: bool,
    /// It failed because there is no model to ask.
    #[serde(skip_serializing_if = "is_default")]
    pub not_configured: bool,
}

/// Who wrote a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The customer.
    Customer,
    /// A flow or an agent.
    Assistant,
    /// A person on the business's side.
    Operator,
}

/// A button that a customer can press.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    /// What a press sends back.
    pub id: Text,
    /// What it shows.
    pub label: Text,
}

impl Button {
    /// Whether a list of these is numbered. It is not when a label is a number itself, which a typed one could mean.
    pub(crate) fn are_numbered(buttons: &[Button]) -> bool {
        buttons.iter().all(|button| button.label.trim().parse::<u64>().is_err())
    }

    /// The buttons as lines of text, for where none can be shown.
    pub fn listed(buttons: &[Button]) -> impl Iterator<Item = String> {
        let numbered = Button::are_numbered(buttons);
        (1..).zip(buttons).map(move |(number, Button { label, .. })| {
            if numbered { format!("{number}. {label}") } else { format!("- {label}") }
        })
    }
}

/// What made a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The project's own wiring.
    #[default]
    Fixed,
    /// A selector.
    Selector,
    /// The local router.
    Router,
    /// A model.
    Model,
    /// A tool's success.
    Tool,
    /// The customer, by a button or a fixed word.
    Customer,
    /// An operator.
    Operator,
    /// An event.
    Event,
    /// A timer.
    Timer,
}

/// A move of the conversation from one owner to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnerChange {
    /// Who had it.
    pub from: Owner,
    /// Who has it.
    pub to: Owner,
    /// What moved it.
    pub by: Cause,
    /// For a transfer, how many the session has now made.
    pub hop: Option<u32>,
}

/// How a turn ended. Its replies are the messages after `after`, up to this fact, that are not the customer's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnEnd {
    /// The inputs that it answers: several after a burst, and none when a timer began it.
    pub tickets: SmallVec<[Ticket; 2]>,
    /// The transcript's last message before the turn.
    pub after: Seq,
    /// Who answers the next message.
    pub owner: Owner,
    /// The node that waits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<Name>,
    /// The state of the current execution, or else of the session's last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// What the gateway is to do with the call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call_control: Option<Box<CallControl>>,
}

impl Fact {
    /// What this fact adds to the history. Stepping and loading both build the history through it.
    #[inline(always)]
    pub fn history_entry(&self) -> Option<Entry> {
        match self {
            Fact::Message(message) if !message.held => {
                Some(Entry::Said(message.role, message.text.clone()))
            }
            Fact::Remembered(entry) => Some(entry.clone()),
            _ => None,
        }
    }
}
