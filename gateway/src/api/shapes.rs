//! The JSON that the API and the webhooks give out. It is apart from the engine's types, whose form is the store's.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_actors::{Answer, Summary};
use turnwise_engine::{self as engine, Name, Object, Text, Time};
use utoipa::ToSchema;

use super::events::EventId;

/// Gives an enum of the engine a schema.
macro_rules! mirror {
    ($(#[$doc:meta])* $name:ident { $($variant:ident),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($variant),* }

        impl From<engine::$name> for $name {
            fn from(value: engine::$name) -> $name {
                match value { $(engine::$name::$variant => $name::$variant),* }
            }
        }

        impl From<$name> for engine::$name {
            fn from(value: $name) -> engine::$name {
                match value { $($name::$variant => engine::$name::$variant),* }
            }
        }
    };
}

pub(crate) use mirror;

mirror! {
    /// The state of the current execution of a flow, or else of the session's last.
    Status { Running, Waiting, AwaitingConfirmation, Completed, Cancelled, TimedOut, Failed, Left }
}
mirror! {
    /// Who wrote a message.
    Role { Customer, Assistant, Operator }
}
mirror! {
    /// Who must answer a confirmation.
    Approver { Customer, Operator }
}

/// How a turn ended.
#[derive(Serialize, ToSchema)]
pub struct Turn {
    /// The replies, in order.
    messages: Vec<Message>,
    #[serde(flatten)]
    standing: Standing,
}

/// Where a turn left the conversation.
#[derive(Serialize, ToSchema)]
pub struct Standing {
    owner: Owner,
    /// The node that waits.
    #[schema(value_type = Option<String>, required)]
    node: Option<Name>,
    #[schema(required)]
    status: Option<Status>,
    #[schema(required)]
    call_control: Option<CallControl>,
}

/// One message of a transcript.
#[derive(Serialize, ToSchema)]
pub struct Message {
    /// Its place in the transcript, from 1.
    seq: u64,
    role: Role,
    #[schema(value_type = String)]
    text: Text,
    buttons: Vec<Button>,
    /// The name of the operator who wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    operator: Option<Name>,
    /// A channel's own form of it, such as a WhatsApp template.
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: Option<Value>,
    /// When it was stored. A turn's answer leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    at: Option<Timestamp>,
}

/// A button under a message.
#[derive(Serialize, ToSchema)]
pub struct Button {
    /// What to send as `button`.
    #[schema(value_type = String)]
    id: Text,
    #[schema(value_type = String)]
    label: Text,
}

/// Who answers the next message.
#[derive(Serialize, ToSchema)]
pub struct Owner {
    #[schema(pattern = "^(agent|flow|human)$")]
    kind: &'static str,
    /// The agent's or the flow's name, or `human`.
    #[schema(value_type = String)]
    name: Name,
}

/// What to do with a voice call.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CallControl {
    HangUp,
    /// Put it through to this number.
    Transfer(String),
}

/// Where a conversation stands. Sensitive values are masked.
#[derive(Serialize, ToSchema)]
pub struct Conversation {
    id: String,
    owner: Owner,
    /// The flow of `node`.
    #[schema(value_type = Option<String>, required)]
    flow: Option<Name>,
    /// The node that waits or works.
    #[schema(value_type = Option<String>, required)]
    node: Option<Name>,
    #[schema(required)]
    status: Option<Status>,
    /// The hops of this session.
    transfers: u32,
    #[schema(value_type = Object)]
    variables: Object,
    /// The confirmations that wait.
    gates: Vec<Gate>,
    #[schema(required)]
    handover: Option<Handover>,
    execution: Execution,
    /// The transcript's last message.
    last_seq: u64,
    /// Pass it to the event stream to hear all that follows this view.
    last_event_id: u64,
    /// Since when it has had this owner, status and queue.
    #[schema(value_type = String, format = DateTime)]
    since: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    updated_at: Timestamp,
}

/// What the `end` node of the session's last execution gave. Both are null until there is one.
#[derive(Default, Serialize, ToSchema)]
pub struct Execution {
    #[schema(value_type = Option<String>, required)]
    outcome: Option<Name>,
    #[schema(required)]
    result: Option<Value>,
}

/// A confirmation that waits.
#[derive(Serialize, ToSchema)]
pub struct Gate {
    /// What to send as `gate`.
    id: u64,
    by: Approver,
    /// The question.
    #[schema(value_type = String)]
    text: Text,
    /// The tool whose call is held, unless a transition is.
    #[schema(value_type = Option<String>, required)]
    tool: Option<Name>,
    /// The held call's arguments.
    #[schema(required)]
    args: Option<Value>,
    /// When it times out.
    #[schema(value_type = String, format = DateTime)]
    deadline: Timestamp,
}

/// A conversation in human hands, or waiting for them.
#[derive(Serialize, ToSchema)]
pub struct Handover {
    #[schema(value_type = Option<String>, required)]
    queue: Option<Name>,
    /// What the flow wants the operator to know.
    #[schema(value_type = Option<String>, required)]
    note: Option<Text>,
    #[schema(value_type = String, format = DateTime)]
    since: Timestamp,
    /// Whether an operator has taken it over.
    taken: bool,
    /// That operator's name.
    #[schema(value_type = Option<String>, required)]
    operator: Option<Name>,
}

impl From<Answer> for Turn {
    fn from(Answer { messages, owner, node, status, call_control }: Answer) -> Turn {
        Turn {
            messages: messages.into_iter().map(|message| Message::new(message, None)).collect(),
            standing: Standing::new(&owner, node, status, call_control),
        }
    }
}

impl Standing {
    pub fn new(
        owner: &engine::Owner,
        node: Option<Name>,
        status: Option<engine::Status>,
        call_control: Option<engine::CallControl>,
    ) -> Standing {
        let call_control = call_control.map(|control| match control {
            engine::CallControl::HangUp => CallControl::HangUp,
            engine::CallControl::Transfer(number) => CallControl::Transfer(number.into()),
        });
        Standing { owner: owner.into(), node, status: status.map(Status::from), call_control }
    }
}

impl Message {
    pub fn new(message: engine::Message, at: Option<Time>) -> Message {
        let button = |engine::Button { id, label }| Button { id, label };
        Message {
            seq: message.seq.0,
            role: message.role.into(),
            text: message.text,
            buttons: message.buttons.into_iter().map(button).collect(),
            operator: message.operator,
            channel: message.channel.map(|form| *form),
            at: at.map(Timestamp::from),
        }
    }
}

impl From<&engine::Owner> for Owner {
    fn from(owner: &engine::Owner) -> Owner {
        Owner { kind: owner.kind(), name: owner.name().into() }
    }
}

impl From<Summary> for Conversation {
    fn from(Summary { id, updated_at, since, position, view }: Summary) -> Conversation {
        Conversation {
            id: id.into(),
            owner: (&view.owner).into(),
            flow: view.flow,
            node: view.node,
            status: view.status.map(Status::from),
            transfers: view.transfers,
            variables: view.variables,
            gates: view.gates.into_iter().map(Gate::from).collect(),
            handover: view.handover.map(Handover::from),
            execution: view.execution.into(),
            last_seq: view.last_seq.0,
            last_event_id: EventId::end_of(position).0,
            since: since.into(),
            updated_at: updated_at.into(),
        }
    }
}

impl From<Option<engine::Ending>> for Execution {
    fn from(ending: Option<engine::Ending>) -> Execution {
        ending
            .map(|ending| Execution { outcome: ending.outcome, result: ending.result })
            .unwrap_or_default()
    }
}

impl From<engine::GateView> for Gate {
    fn from(engine::GateView { id, by, text, tool, args, deadline }: engine::GateView) -> Gate {
        Gate { id: id.0, by: by.into(), text, tool, args, deadline: deadline.into() }
    }
}

impl From<engine::Handover> for Handover {
    fn from(
        engine::Handover { queue, note, since, taken, operator }: engine::Handover,
    ) -> Handover {
        Handover { queue, note, since: since.into(), taken, operator }
    }
}
