//! The Slack Events API, and presses of Block Kit buttons.

use std::sync::LazyLock;

use async_trait::async_trait;
use axum::{Json, response::IntoResponse};
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};
use turnwise_engine::Button;

use crate::{
    Secret,
    channels::{
        call::{body, call},
        setup::{Setup, SetupError},
        signature::{HmacSha256, check, sign},
        *,
    },
};

/// Errors of a token that someone may be replacing, and of trouble on Slack's side.
const PASSING: [&str; 7] = [
    "invalid_auth",
    "token_expired",
    "token_revoked",
    "fatal_error",
    "internal_error",
    "request_timeout",
    "service_unavailable",
];

pub struct Slack {
    client: reqwest::Client,
    base_url: String,
    token: Secret,
    signing_secret: Secret,
}

impl Slack {
    pub fn new(setup: &Setup<'_>) -> Result<Slack, SetupError> {
        Ok(Slack {
            client: setup.client.clone(),
            base_url: setup.base_url("https://slack.com/api")?,
            token: setup.token()?,
            signing_secret: setup.secret()?,
        })
    }
}

/// Unescaped, `<!channel>` in a reply would alert everyone.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn escaped_len(text: &str) -> usize {
    utf16_len(&escape(text))
}

/// What the customer typed. Slack escapes it, and turns addresses into `<mailto:a@b.c|a@b.c>`.
fn typed(text: &str) -> String {
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"<[a-z]+:[^|>]*\|([^>]*)>|<([a-z]+:[^|>]*)>").expect("it is valid")
    });
    LINK.replace_all(text, "$1$2").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

/// A direct message is one conversation. Elsewhere each member has their own, so that none answers for another.
fn address(channel: &str, user: &str, thread: Option<&str>) -> String {
    match thread {
        None if channel.starts_with('D') => channel.to_owned(),
        None => format!("{channel}:{user}"),
        Some(thread) => format!("{channel}:{user}:{thread}"),
    }
}

#[async_trait]
impl Connector for Slack {
    fn layout(&self, buttons: &[Button]) -> Layout {
        let fits =
            buttons.len() <= 25 && buttons.iter().all(|button| escaped_len(&button.label) <= 75);
        Layout { text: 4000, text_with_buttons: fits.then_some(3000), measure: escaped_len }
    }

    fn receive(&self, request: &Webhook<'_>) -> Result<Received, Rejection> {
        let timestamp = request.fresh_timestamp("x-slack-request-timestamp")?;
        let signed = [b"v0:", timestamp.as_bytes(), b":", request.body];
        let mac = sign::<HmacSha256>(self.signing_secret.expose().as_bytes(), &signed);
        check(&format!("v0={}", hex::encode(mac)), request.signed_header("x-slack-signature")?)?;

        let envelope = match serde_urlencoded::from_bytes::<Form>(request.body) {
            Ok(form) if request.body.starts_with(b"payload=") => {
                serde_json::from_str(&form.payload).map_err(Rejection::malformed)?
            }
            _ => request.json()?,
        };
        Ok(match envelope {
            Envelope::UrlVerification { challenge } => Received {
                answer: Json(json!({"challenge": challenge})).into_response(),
                incoming: Vec::new(),
            },
            Envelope::EventCallback { event_id, event: Event::Message(message) } => {
                message.read(event_id).into_iter().collect()
            }
            Envelope::BlockActions { user, channel: Some(channel), container, actions } => {
                let address = address(&channel.id, &user.id, container.thread_ts.as_deref());
                let press = |Action { value, action_ts }| {
                    Some(Incoming::new(
                        &address,
                        format!("press:{action_ts}"),
                        Act::Pressed(value?),
                    ))
                };
                actions.into_iter().filter_map(press).collect()
            }
            _ => Received::default(),
        })
    }

    async fn send(&self, part: &Part<'_>) -> Result<(), SendError> {
        let plain = |text| json!({"type": "plain_text", "text": escape(text)});
        let mut content = json!({"text": escape(part.text), "mrkdwn": false});
        if !part.keys.is_empty() {
            let buttons = part.keys.iter().map(|Key { label, payload }| {
                json!({"type": "button", "text": plain(label), "action_id": payload, "value": payload})
            });
            content["blocks"] = json!([
                {"type": "section", "text": plain(part.text)},
                {"type": "actions", "elements": Value::from_iter(buttons)},
            ]);
        }
        let mut address = part.to.split(':');
        let mut recipient = json!({"channel": address.next()});
        if let Some(thread) = address.nth(1) {
            recipient["thread_ts"] = thread.into();
        }
        let request = self.client.post(format!("{}/chat.postMessage", self.base_url));
        let body = body(content, part.own_form, recipient);
        let answer = call(request.bearer_auth(self.token.expose()).json(&body)).await?;
        // Slack reports most failures with status 200.
        let reply: Reply = answer.json().unwrap_or_default();
        answer.outcome(reply.error.as_ref())?;
        match reply.error.as_deref() {
            _ if reply.ok => Ok(()),
            Some("ratelimited" | "rate_limited") => Err(SendError::Throttled(answer.retry_after)),
            Some(code) if !PASSING.contains(&code) => {
                Err(SendError::Refused(format!("code {code}")))
            }
            code => Err(SendError::Unavailable(format!("code {}", code.unwrap_or("unknown")))),
        }
    }
}

impl Message {
    fn read(self, id: String) -> Option<Incoming> {
        // Other subtypes are edits, deletions and notices. The bot's own messages come back with a `bot_id`.
        let is_new =
            matches!(self.subtype.as_deref(), None | Some("file_share" | "thread_broadcast"));
        let user = self.user.filter(|_| is_new && self.bot_id.is_none())?;
        let media = self.files.into_iter().map(|File { id, name, mimetype, url_private }| Media {
            id,
            url: url_private,
            name,
            ..Media::of_type(mimetype)
        });
        let attached = Attached { media: media.collect(), ..Attached::default() };
        let address = address(&self.channel, &user, self.thread_ts.as_deref());
        let written = self.ts.split('.').next().and_then(|seconds| seconds.parse().ok());
        let incoming = Incoming::message(address, id, self.text.as_deref().map(typed), attached)?;
        Some(Incoming { written, ..incoming })
    }
}

#[derive(Deserialize)]
struct Form {
    payload: String,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Envelope {
    UrlVerification {
        challenge: String,
    },
    EventCallback {
        event_id: String,
        event: Event,
    },
    BlockActions {
        user: Id,
        channel: Option<Id>,
        container: Container,
        actions: Vec<Action>,
    },
    #[serde(other)]
    Other,
}

/// A mention is among the others: it also comes as a message.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    Message(Message),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Message {
    channel: String,
    ts: String,
    user: Option<String>,
    text: Option<String>,
    thread_ts: Option<String>,
    subtype: Option<String>,
    bot_id: Option<String>,
    #[serde(default)]
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    id: Option<String>,
    name: Option<String>,
    mimetype: Option<String>,
    url_private: Option<String>,
}

#[derive(Deserialize)]
struct Id {
    id: String,
}

#[derive(Deserialize)]
struct Container {
    thread_ts: Option<String>,
}

#[derive(Deserialize)]
struct Action {
    value: Option<String>,
    action_ts: String,
}

#[derive(Default, Deserialize)]
struct Reply {
    ok: bool,
    error: Option<String>,
}
