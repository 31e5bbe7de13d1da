//! What a customer, an operator or the business sends to a conversation.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{GateId, Name, Object, Seq, Text, Time, values::is_default};

/// One thing that is sent to a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The sender's id for it. The same id again takes no effect and gets the same answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Text>,
    /// What it is.
    pub content: Content,
    /// What templates read as `input.data`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Box<Value>>,
    /// Who the customer is and what their channel can do. It holds until another input says otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<Box<Channel>>,
    /// The latest moment at which it can have been written. What is older than a confirmation does not answer it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written_at: Option<Time>,
}

/// The kinds of [`Input`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// The customer wrote. It may be empty when `data` carries media.
    Text(Text),
    /// The customer pressed a button.
    Button {
        /// The button's id.
        id: Text,
        /// The message that showed it, where the channel knows.
        of: Option<Seq>,
    },
    /// The business reports an event. Never build one from what a customer sent.
    Event(Name),
    /// The channel reports the HTML of the page that the customer is on.
    Page(String),
    /// An operator acts.
    Operator {
        /// The operator's name, if known.
        name: Option<Name>,
        /// What they do.
        action: OperatorAction,
    },
    /// The customer hung up, which ends the session.
    HangUp,
    /// Prepares the conversation, and runs nothing.
    Prepare {
        /// The agent or flow that stands in for the project's `start`.
        start: Option<Name>,
        /// Variables to write, each validated.
        variables: Box<Object>,
    },
}

/// What an operator can do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OperatorAction {
    /// Takes the conversation. The bot is silent until it is released.
    TakeOver,
    /// Writes to the customer, taking the conversation over if need be.
    Say(Text),
    /// Gives the conversation back.
    Release,
    /// Approves a confirmation. Its id is needed when several wait.
    Approve(Option<GateId>),
    /// Declines a confirmation. Its id is needed when several wait.
    Reject(Option<GateId>),
    /// Cancels what is waiting or running.
    Cancel,
    /// Ends the session.
    Reset,
}

/// The customer of a conversation, and what their channel can do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Channel {
    /// What templates read as `customer.channel`.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Name,
    /// What templates read as `customer.id`. The conversation's id stands in for an empty one.
    #[serde(skip_serializing_if = "is_default")]
    pub customer: Text,
    /// The channel takes one reply a request, so flows that an agent starts wait for the next message.
    #[serde(skip_serializing_if = "is_default")]
    pub deferred: bool,
    /// The messages of tool flows are not sent.
    #[serde(skip_serializing_if = "is_default")]
    pub mute_tool_flows: bool,
    /// Buttons are shown as a numbered list, so a typed number presses one.
    #[serde(skip_serializing_if = "is_default")]
    pub numbered_buttons: bool,
}

impl Input {
    /// A customer's message.
    pub fn text(text: impl Into<Text>) -> Input {
        Content::Text(text.into()).into()
    }

    /// A press of the button with this id.
    pub fn button(id: impl Into<Text>) -> Input {
        Content::Button { id: id.into(), of: None }.into()
    }

    /// An event from the business.
    pub fn event(name: impl Into<Name>) -> Input {
        Content::Event(name.into()).into()
    }

    /// The page that the customer is on.
    pub fn page(html: impl Into<String>) -> Input {
        Content::Page(html.into()).into()
    }

    /// An action by an operator who is not named.
    pub fn operator(action: OperatorAction) -> Input {
        Content::Operator { name: None, action }.into()
    }

    /// Gives it an id, which makes it safe to send again.
    pub fn with_id(self, id: impl Into<Text>) -> Input {
        Input { id: Some(id.into()), ..self }
    }

    /// Gives it `input.data`.
    pub fn with_data(self, data: Value) -> Input {
        Input { data: Some(Box::new(data)), ..self }
    }

    /// Says who the customer is and what their channel can do.
    pub fn with_channel(self, channel: Channel) -> Input {
        Input { channel: Some(Box::new(channel)), ..self }
    }
}

impl From<Content> for Input {
    fn from(content: Content) -> Input {
        Input { id: None, content, data: None, channel: None, written_at: None }
    }
}

impl From<&str> for Input {
    fn from(text: &str) -> Input {
        Input::text(text)
    }
}

impl From<String> for Input {
    fn from(text: String) -> Input {
        Input::text(text)
    }
}
