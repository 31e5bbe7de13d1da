//! What a kind of channel implements.

use std::time::Duration;

use async_trait::async_trait;
use axum::response::Response;
use http::{HeaderMap, Method};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use turnwise_engine::{Button, Message, Object, Seq, Time};

use super::layout::Layout;

/// The wire format of one messaging service. The gateway does the rest: limits, storing, de-duplication, splitting,
/// order and retries.
#[async_trait]
pub trait Connector: Send + Sync + 'static {
    /// How a message with these buttons, which may be none, can be shown.
    fn layout(&self, buttons: &[Button]) -> Layout;

    /// Checks a webhook's signature, and reads it. What is no customer's doing, such as an echo, is left out.
    fn receive(&self, request: &Webhook<'_>) -> Result<Received, Rejection>;

    /// Sends one part of a message, once.
    async fn send(&self, part: &Part<'_>) -> Result<(), SendError>;

    /// Tells the service that the input with this [`Incoming::receipt`] is stored.
    async fn acknowledge(&self, _receipt: &str) -> Result<(), SendError> {
        Ok(())
    }

    /// Waits for input that follows `cursor`. A service that calls the webhook gives `None`.
    async fn poll(&self, _cursor: Option<i64>) -> Option<Result<Polled, SendError>> {
        None
    }
}

/// A request to a channel's webhook.
pub struct Webhook<'a> {
    /// `POST`, or `GET` for a handshake.
    pub method: &'a Method,
    /// The query string, without its `?`.
    pub query: &'a str,
    /// The headers.
    pub headers: &'a HeaderMap,
    /// The body, byte for byte.
    pub body: &'a [u8],
    /// When it arrived.
    pub now: Time,
}

impl Webhook<'_> {
    /// A header that the signature rests on.
    pub fn signed_header(&self, name: &str) -> Result<&str, Rejection> {
        self.headers.get(name).and_then(|value| value.to_str().ok()).ok_or(Rejection::Signature)
    }

    /// A header of seconds since the epoch that must be within five minutes of now, so that a recorded request
    /// cannot be played again later.
    pub fn fresh_timestamp(&self, name: &str) -> Result<&str, Rejection> {
        let header = self.signed_header(name)?;
        let seconds: i64 = header.parse().map_err(|_| Rejection::Signature)?;
        if seconds.abs_diff(self.now.0 / 1000) > 300 {
            return Err(Rejection::Expired);
        }
        Ok(header)
    }

    /// The body as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Rejection> {
        serde_json::from_slice(self.body).map_err(Rejection::malformed)
    }
}

/// Why a webhook is not taken.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Rejection {
    /// It is not from the service.
    #[error("the signature is missing or wrong; check the channel's secret")]
    Signature,
    /// It was signed too long ago.
    #[error("the request's timestamp is more than five minutes from this server's clock")]
    Expired,
    /// It is signed, and cannot be read.
    #[error("the body cannot be read: {0}")]
    Malformed(String),
}

impl Rejection {
    /// A body that cannot be read, for this reason.
    pub fn malformed(reason: impl ToString) -> Rejection {
        Rejection::Malformed(reason.to_string())
    }
}

/// What a webhook brought.
#[derive(Default)]
pub struct Received {
    /// The inputs, oldest first.
    pub incoming: Vec<Incoming>,
    /// The answer once they are stored. The default is an empty 200.
    pub answer: Response,
}

impl FromIterator<Incoming> for Received {
    fn from_iter<I: IntoIterator<Item = Incoming>>(incoming: I) -> Received {
        Received { incoming: incoming.into_iter().collect(), ..Received::default() }
    }
}

/// What polling brought.
pub struct Polled {
    /// The inputs, oldest first.
    pub incoming: Vec<Incoming>,
    /// Where to go on once they are stored.
    pub cursor: Option<i64>,
}

/// One input from a channel.
#[derive(Debug, PartialEq)]
pub struct Incoming {
    /// The customer's address, at which replies reach them. The conversation's id is `CHANNEL:ADDRESS`.
    pub address: String,
    /// The same on every redelivery.
    pub id: String,
    /// What happened.
    pub act: Act,
    /// What templates read as `input.data`.
    pub data: Option<Value>,
    /// When it was written, in seconds since the epoch by the service's clock.
    pub written: Option<i64>,
    /// What [`Connector::acknowledge`] needs, if it is to be called.
    pub receipt: Option<String>,
}

impl Incoming {
    /// An input with no data, time or receipt.
    pub fn new(address: impl Into<String>, id: impl Into<String>, act: Act) -> Incoming {
        let (address, id) = (address.into(), id.into());
        Incoming { address, id, act, data: None, written: None, receipt: None }
    }

    /// A message with what is attached to it. One that has neither text nor attachment is no input.
    pub fn message(
        address: String,
        id: String,
        text: Option<String>,
        attached: Attached,
    ) -> Option<Incoming> {
        let text = text.unwrap_or_default();
        let data = (attached != Attached::default()).then(|| serde_json::json!(attached));
        (!text.is_empty() || data.is_some())
            .then(|| Incoming { data, ..Incoming::new(address, id, Act::Wrote(text)) })
    }
}

/// All that can come from a channel. Events and operators' actions are not among it.
#[derive(Debug, PartialEq)]
pub enum Act {
    /// The customer wrote this.
    Wrote(String),
    /// The customer pressed the button with this [`Key::payload`].
    Pressed(String),
    /// The customer pressed a button, on a channel that carries buttons' own ids.
    Chose {
        /// The button's id.
        id: String,
        /// The message that showed it.
        of: Option<Seq>,
    },
    /// A message that the service had taken did not reach the customer, for this reason.
    Undelivered(String),
}

/// What comes with a message, as `input.data` shows it.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Attached {
    /// Pictures, recordings and files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<Media>,
    /// A place, in the service's own form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Value>,
    /// Contact cards, in the service's own form.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub contacts: Vec<Value>,
}

/// A file that stays with the service.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Media {
    /// `image`, `audio`, `video`, `sticker` or `document`.
    pub kind: &'static str,
    /// The service's id for it.
    pub id: Option<String>,
    /// Where it can be fetched.
    pub url: Option<String>,
    /// Its media type.
    pub mime_type: Option<String>,
    /// Its file name.
    pub name: Option<String>,
}

impl Media {
    /// A file whose kind follows from its media type.
    pub fn of_type(mime_type: Option<String>) -> Media {
        let is_of = |kind: &&str| mime_type.as_ref().is_some_and(|mime| mime.starts_with(kind));
        let kind = ["image", "audio", "video"].into_iter().find(is_of).unwrap_or("document");
        Media { kind, mime_type, ..Media::default() }
    }
}

/// As much of a message as the service takes at once.
#[derive(Debug)]
pub struct Part<'a> {
    /// The same on every attempt, and on no other part.
    pub id: String,
    /// The conversation's id.
    pub conversation: &'a str,
    /// The customer's address.
    pub to: &'a str,
    /// The whole message.
    pub message: &'a Message,
    /// This part's text.
    pub text: &'a str,
    /// The buttons, which the last part carries.
    pub keys: &'a [Key],
    /// The fields of the message's own form for this channel, which the last part carries.
    pub own_form: Option<&'a Object>,
}

/// A button as a channel shows it.
#[derive(Debug, PartialEq)]
pub struct Key {
    /// What it shows.
    pub label: String,
    /// What a press must bring back: at most 64 ASCII characters, and unique in its message.
    pub payload: String,
}

/// Why a call to a service failed. It is logged, so a reason holds codes only: no text, address or URL.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SendError {
    /// Too fast. The service may say how long to wait.
    #[error("throttled")]
    Throttled(Option<Duration>),
    /// It may work later.
    #[error("{0}")]
    Unavailable(String),
    /// It will never work.
    #[error("{0}")]
    Refused(String),
}

impl SendError {
    /// How long the service has asked to be left alone.
    pub(super) fn retry_after(&self) -> Option<Duration> {
        if let SendError::Throttled(wait) = self { *wait } else { None }
    }
}
