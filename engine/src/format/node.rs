//! The nodes of a flow.

use serde::Serialize;
use serde_json::Value;

use super::{
    AgentStep, Buttons, Confirmation, Exit, Localized, Map, Message, Way,
    section::{present, section},
};
use crate::{Name, project::Sharing};

section! {
    /// One step of a flow: one kind key, and its ways out beside it.
    pub struct Node {
        optional {
            /// Sends a message.
            say: Option<Message>,
            /// Asks a question, and reads the answer into a variable.
            ask: Option<Ask>,
            /// Writes variables. Null unsets one.
            set: Option<Map<Value>>,
            /// Takes the first arm whose condition is true, or `else`.
            branch: Option<Vec<Arm>>,
            /// Calls a tool. Its result is `output`.
            call: Option<Call>,
            /// Lets an agent talk until it takes one of the `exits`.
            agent: Option<AgentStep>,
            /// Runs another flow here. Its result is `output`.
            run: Option<Name>,
            /// Pauses for a time, or until an event.
            wait: Option<Wait>,
            /// Gives the conversation to a person, until they release it.
            handover: Option<Handover>,
            /// Ends the flow, and gives the conversation to an agent.
            transfer: Option<Transfer>,
            /// Ends a tool flow, and gives this value to the agent.
            #[serde(deserialize_with = "present")]
            result: Option<Value>,
            /// Ends the flow.
            end: Option<End>,
            /// Where the flow goes on.
            next: Option<Way>,
            /// Where a `branch` goes when no arm is true.
            #[serde(rename = "else")]
            otherwise: Option<Way>,
            /// The exits of an `agent`, or the selector exits of an `ask`, in order.
            exits: Vec<Exit>,
            /// Where to go when the node fails.
            on_error: Option<Way>,
            /// Where an `ask` goes when its attempts are used up.
            on_give_up: Option<Way>,
            /// Where an `ask`, a `wait` or a `handover` goes when its time runs out.
            on_timeout: Option<Way>,
            /// The codes of warnings to silence at this node.
            allow: Vec<Name>,
        }
    }
}

/// The kinds of node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is documented at its key in `Node`")]
pub enum Kind {
    Say,
    Ask,
    Set,
    Branch,
    Call,
    Agent,
    Run,
    Wait,
    Handover,
    Transfer,
    Result,
    End,
}

impl Kind {
    /// The key that makes a node of this kind.
    pub fn key(self) -> &'static str {
        match self {
            Kind::Say => "say",
            Kind::Ask => "ask",
            Kind::Set => "set",
            Kind::Branch => "branch",
            Kind::Call => "call",
            Kind::Agent => "agent",
            Kind::Run => "run",
            Kind::Wait => "wait",
            Kind::Handover => "handover",
            Kind::Transfer => "transfer",
            Kind::Result => "result",
            Kind::End => "end",
        }
    }

    /// Whether any kind of node has a way out with this key.
    pub(crate) fn is_way_out(key: &str) -> bool {
        [Kind::Ask, Kind::Branch].iter().any(|kind| kind.ways_out().contains(&key))
    }

    /// The keys of the ways out that such a node may have.
    pub fn ways_out(self) -> &'static [&'static str] {
        match self {
            Kind::Say | Kind::Set | Kind::Call | Kind::Run => &["next", "on_error"],
            Kind::Ask => &["next", "exits", "on_give_up", "on_timeout", "on_error"],
            Kind::Branch => &["else", "on_error"],
            Kind::Agent => &["exits", "on_error"],
            Kind::Wait | Kind::Handover => &["next", "on_timeout", "on_error"],
            Kind::Transfer | Kind::Result | Kind::End => &[],
        }
    }
}

impl Node {
    /// Its kind. Only a node with a mistake in it has none.
    pub fn kind(&self) -> Option<Kind> {
        self.kinds().next()
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = Kind> {
        let keys = [
            (Kind::Ask, self.ask.is_some()),
            (Kind::Agent, self.agent.is_some()),
            (Kind::Branch, self.branch.is_some()),
            (Kind::Call, self.call.is_some()),
            (Kind::Run, self.run.is_some()),
            (Kind::Wait, self.wait.is_some()),
            (Kind::Handover, self.handover.is_some()),
            (Kind::Transfer, self.transfer.is_some()),
            (Kind::Result, self.result.is_some()),
            (Kind::End, self.end.is_some()),
            (Kind::Set, self.set.is_some()),
            (Kind::Say, self.say.is_some()),
        ];
        keys.into_iter().filter_map(|(kind, present)| present.then_some(kind))
    }

    /// The keys of the ways out that it has.
    pub(crate) fn way_keys(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("next", self.next.is_some()),
            ("else", self.otherwise.is_some()),
            ("exits", !self.exits.is_empty()),
            ("on_error", self.on_error.is_some()),
            ("on_give_up", self.on_give_up.is_some()),
            ("on_timeout", self.on_timeout.is_some()),
        ];
        keys.into_iter().filter_map(|(key, present)| present.then_some(key))
    }
}

section! {
    /// A question.
    pub struct Ask {
        required {
            /// What is asked.
            text: Localized,
            /// The variable that takes the answer.
            into: Name,
        }
        optional {
            /// Answers to press. A typed label or number works too.
            buttons: Option<Buttons>,
            /// The question in a channel's own form, such as a WhatsApp template.
            channel: Option<Value>,
            /// What to say after an answer that does not fit.
            retry: Option<Message>,
            /// How many answers may fail before `on_give_up`. The default is 3.
            #[schemars(range(min = 1))]
            attempts: Option<u32>,
            /// How long to wait before `on_timeout`: a duration, a point in time, or a template of either.
            timeout: Option<String>,
            /// Lets a model read every answer, not only those that do not fit.
            understand: bool,
        }
    }
}

section! {
    /// One arm of a `branch`.
    pub struct Arm {
        required {
            /// A bare expression.
            #[serde(rename = "if")]
            condition: String,
        }
        optional {
            /// Where to go when it is true.
            to: Option<Way>,
            /// Asks for approval first.
            require_confirmation: Option<Confirmation>,
        }
    }
}

section! {
    /// A call of a tool.
    pub struct Call {
        required {
            /// The tool.
            tool: Name,
        }
        optional {
            /// Its arguments: a map whose texts are templates, or one `{{ expression }}` that gives a map.
            args: Option<Value>,
            /// A variable that takes the result.
            into: Option<Name>,
        }
    }
}

section! {
    /// A pause. With both keys, the event takes `next` and the end of the time takes `on_timeout`.
    pub struct Wait {
        optional {
            /// A duration, a point in time, or a template of either.
            #[serde(rename = "for")]
            duration: Option<String>,
            /// The event to wait for.
            event: Option<Name>,
        }
    }
}

section! {
    /// A handover to a person.
    pub struct Handover {
        optional {
            /// The operators' queue. A template.
            queue: Option<String>,
            /// What the operator is told. A template.
            note: Option<String>,
            /// How long to wait for an operator before `on_timeout`.
            timeout: Option<String>,
        }
    }
}

section! {
    /// A transfer to an agent.
    pub struct Transfer {
        required {
            /// The agent.
            to: Name,
        }
        optional {
            /// How much history the agent sees. The default is `full`.
            history: Option<Sharing>,
        }
    }
}

section! {
    /// The end of a flow.
    pub struct End {
        optional {
            /// A label for how it ended.
            outcome: Option<Name>,
            /// A last message.
            say: Option<Message>,
            /// What a caller reads. Its texts are templates.
            result: Option<Value>,
            /// The JSON Schema that the result must fit.
            schema: Option<Value>,
        }
    }
}
