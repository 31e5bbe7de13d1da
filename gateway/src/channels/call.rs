//! One HTTP call to a messaging service.

use std::{fmt::Display, time::Duration};

use http::{StatusCode, header::RETRY_AFTER};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use turnwise_engine::Object;

use super::SendError;

/// A full batch of Telegram's updates is the largest answer that is read.
const ANSWER_BYTES: usize = 8 << 20;

/// Follows no redirect, which would carry a token or a customer's text elsewhere.
pub fn client() -> reqwest::Result<reqwest::Client> {
    reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(Duration::from_secs(5))
        .timeout(Duration::from_secs(15))
        .user_agent(concat!("turnwise/", env!("CARGO_PKG_VERSION")))
        .build()
}

/// What a service answered.
pub struct Answer {
    pub status: StatusCode,
    pub retry_after: Option<Duration>,
    body: Vec<u8>,
}

/// Makes the request. Only a missing answer is an error.
pub async fn call(request: reqwest::RequestBuilder) -> Result<Answer, SendError> {
    let mut response = request.send().await.map_err(unanswered)?;
    let retry_after =
        response.headers().get(RETRY_AFTER).and_then(|value| wait(value.to_str().ok()?));
    let mut body = Vec::new();
    while body.len() < ANSWER_BYTES
        && let Some(chunk) = response.chunk().await.map_err(unanswered)?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(Answer { status: response.status(), retry_after, body })
}

/// `Retry-After` is a number of seconds or a date.
fn wait(header: &str) -> Option<Duration> {
    header.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header).ok()?;
        date.duration_since(jiff::Timestamp::now()).try_into().ok()
    })
}

/// The error's own text would show the URL, and Telegram's holds the token.
fn unanswered(error: reqwest::Error) -> SendError {
    SendError::Unavailable(match error {
        _ if error.is_connect() => "no connection".into(),
        _ if error.is_timeout() => "no answer in time".into(),
        _ => "the request broke off".into(),
    })
}

impl Answer {
    /// The body, if it is this JSON. A proxy's error page is not.
    pub fn json<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.body).ok()
    }

    /// What the status says. A refused token is worth trying again, since someone may be replacing it.
    pub fn outcome(&self, code: Option<impl Display>) -> Result<(), SendError> {
        let status = self.status.as_u16();
        let reason = || match &code {
            Some(code) => format!("HTTP {status}, code {code}"),
            None => format!("HTTP {status}"),
        };
        match status {
            200..300 => Ok(()),
            429 => Err(SendError::Throttled(self.retry_after)),
            401 | 408 | 500.. if self.retry_after.is_some() => {
                Err(SendError::Throttled(self.retry_after))
            }
            401 | 408 | 500.. => Err(SendError::Unavailable(reason())),
            _ => Err(SendError::Refused(reason())),
        }
    }
}

/// A request's body: the content, then the message's own form over it, then the recipient, which nothing overrides.
pub fn body(content: impl Serialize, own_form: Option<&Object>, recipient: Value) -> Object {
    let fields = |value| match value {
        Value::Object(fields) => fields,
        _ => Object::new(),
    };
    let mut body = fields(serde_json::json!(content));
    body.extend(own_form.cloned().unwrap_or_default());
    body.extend(fields(recipient));
    body
}
