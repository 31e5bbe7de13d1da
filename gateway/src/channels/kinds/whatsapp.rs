//! The WhatsApp Cloud API.

use std::collections::HashSet;

use async_trait::async_trait;
use axum::response::IntoResponse;
use http::Method;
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

/// Error codes that mean "too fast", whatever the HTTP status.
const THROTTLED: [u32; 4] = [4, 80007, 130429, 131056];
/// Error codes of a token that has expired, and of trouble on Meta's side.
const PASSING: [u32; 5] = [1, 2, 190, 131000, 131016];

pub struct WhatsApp {
    client: reqwest::Client,
    base_url: String,
    phone_number_id: String,
    token: Secret,
    app_secret: Secret,
    verify_token: Secret,
}

impl WhatsApp {
    pub fn new(setup: &Setup<'_>) -> Result<WhatsApp, SetupError> {
        let settings = setup.settings;
        Ok(WhatsApp {
            client: setup.client.clone(),
            base_url: setup.base_url("https://graph.facebook.com/v26.0")?,
            phone_number_id: setup.required("phone_number_id", &settings.phone_number_id)?,
            token: setup.token()?,
            app_secret: setup.secret()?,
            verify_token: setup.environment("verify_token_env", &settings.verify_token_env)?,
        })
    }

    fn handshake(&self, query: &str) -> Result<Received, Rejection> {
        let handshake = serde_urlencoded::from_str::<Handshake>(query).ok().filter(|handshake| {
            handshake.mode == "subscribe" && self.verify_token.matches(&handshake.verify_token)
        });
        let answer = handshake.ok_or(Rejection::Signature)?.challenge.into_response();
        Ok(Received { answer, ..Received::default() })
    }
}

/// Whether the labels can be so many buttons of this length. WhatsApp refuses two of one label.
fn fit<'a>(labels: impl ExactSizeIterator<Item = &'a str>, count: usize, length: usize) -> bool {
    let mut seen = HashSet::new();
    labels.len() <= count
        && labels.into_iter().all(|label| utf16_len(label) <= length && seen.insert(label))
}

fn content(part: &Part<'_>) -> Value {
    if let Some(own_form) = part.own_form {
        let kind = own_form.keys().find(|key| ["template", "interactive"].contains(&key.as_str()));
        return json!({"type": kind});
    }
    if part.keys.is_empty() {
        return json!({"type": "text", "text": {"body": part.text}});
    }
    let choices = part.keys.iter().map(|key| json!({"id": key.payload, "title": key.label}));
    let (kind, action) = if fit(part.keys.iter().map(|key| &*key.label), 3, 20) {
        let buttons = choices.map(|reply| json!({"type": "reply", "reply": reply}));
        ("button", json!({"buttons": Value::from_iter(buttons)}))
    } else {
        // The list opens from a button, and this label needs no translation.
        ("list", json!({"button": "☰", "sections": [{"rows": Value::from_iter(choices)}]}))
    };
    json!({"type": "interactive", "interactive": {"type": kind, "body": {"text": part.text}, "action": action}})
}

#[async_trait]
impl Connector for WhatsApp {
    fn layout(&self, buttons: &[Button]) -> Layout {
        let fits = fit(buttons.iter().map(|button| &*button.label), 10, 24);
        Layout { text: 4096, text_with_buttons: fits.then_some(1024), measure: utf16_len }
    }

    fn receive(&self, request: &Webhook<'_>) -> Result<Received, Rejection> {
        if request.method == Method::GET {
            return self.handshake(request.query);
        }
        let mac = sign::<HmacSha256>(self.app_secret.expose().as_bytes(), &[request.body]);
        check(
            &format!("sha256={}", hex::encode(mac)),
            request.signed_header("x-hub-signature-256")?,
        )?;

        let mut incoming = Vec::new();
        let changes =
            request.json::<Notification>()?.entry.into_iter().flat_map(|entry| entry.changes);
        // One app's webhook serves all of its numbers, and other fields hold echoes and old history.
        for change in changes.filter(|change| change.field == "messages") {
            let news: News = serde_json::from_value(change.value).map_err(Rejection::malformed)?;
            if news.metadata.phone_number_id == self.phone_number_id {
                let contact = news.contacts.first().and_then(|contact| contact.user_id.as_deref());
                incoming
                    .extend(news.messages.into_iter().filter_map(|message| message.read(contact)));
                incoming.extend(news.statuses.into_iter().filter_map(Status::read));
            }
        }
        incoming.sort_by_key(|incoming| incoming.written);
        Ok(incoming.into_iter().collect())
    }

    async fn send(&self, part: &Part<'_>) -> Result<(), SendError> {
        let is_phone = part.to.trim_start_matches('+').bytes().all(|byte| byte.is_ascii_digit());
        let field = if is_phone { "to" } else { "recipient" };
        let recipient = json!({"messaging_product": "whatsapp", field: part.to});
        let request =
            self.client.post(format!("{}/{}/messages", self.base_url, self.phone_number_id));
        let body = body(content(part), part.own_form, recipient);
        let answer = call(request.bearer_auth(self.token.expose()).json(&body)).await?;
        match answer.json::<Failure>().map(|failure| failure.error.code) {
            Some(code) if THROTTLED.contains(&code) => {
                Err(SendError::Throttled(answer.retry_after))
            }
            Some(code) if PASSING.contains(&code) => {
                Err(SendError::Unavailable(format!("code {code}")))
            }
            code => answer.outcome(code),
        }
    }
}

impl Message {
    fn read(self, contact: Option<&str>) -> Option<Incoming> {
        // A customer with a username may show no phone number.
        let from = self.from.filter(|phone| !phone.is_empty());
        let address = from.or(self.from_user_id).or(contact.map(str::to_owned))?;
        let written = self.timestamp.and_then(|seconds| seconds.parse().ok());
        let choice = self.interactive.and_then(|reply| reply.button_reply.or(reply.list_reply));
        if let Some(payload) =
            choice.map(|choice| choice.id).or(self.button.map(|button| button.payload))
        {
            return Some(Incoming {
                written,
                ..Incoming::new(address, self.id, Act::Pressed(payload))
            });
        }
        let mut text = self.text.map(|text| text.body);
        let mut attached =
            Attached { location: self.location, contacts: self.contacts, media: Vec::new() };
        let kinds = ["image", "audio", "video", "sticker", "document"];
        let files = [self.image, self.audio, self.video, self.sticker, self.document];
        for (kind, file) in kinds.into_iter().zip(files) {
            let Some(File { id, mime_type, caption, filename }) = file else { continue };
            text = text.or(caption);
            attached.media.push(Media { kind, id: Some(id), url: None, mime_type, name: filename });
        }
        Some(Incoming { written, ..Incoming::message(address, self.id, text, attached)? })
    }
}

impl Status {
    fn read(self) -> Option<Incoming> {
        let address =
            self.recipient_id.filter(|phone| !phone.is_empty()).or(self.recipient_user_id)?;
        let reason =
            self.errors.first().map_or("failed".into(), |error| format!("code {}", error.code));
        (self.status == "failed").then(|| Incoming::new(address, self.id, Act::Undelivered(reason)))
    }
}

#[derive(Deserialize)]
struct Handshake {
    #[serde(rename = "hub.mode")]
    mode: String,
    #[serde(rename = "hub.verify_token")]
    verify_token: String,
    #[serde(rename = "hub.challenge")]
    challenge: String,
}

#[derive(Deserialize)]
struct Notification {
    entry: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Change {
    field: String,
    value: Value,
}

#[derive(Deserialize)]
struct News {
    metadata: Metadata,
    #[serde(default)]
    contacts: Vec<Contact>,
    #[serde(default)]
    messages: Vec<Message>,
    #[serde(default)]
    statuses: Vec<Status>,
}

#[derive(Deserialize)]
struct Metadata {
    phone_number_id: String,
}

#[derive(Deserialize)]
struct Contact {
    user_id: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    id: String,
    from: Option<String>,
    from_user_id: Option<String>,
    timestamp: Option<String>,
    text: Option<Text>,
    interactive: Option<Interactive>,
    button: Option<TemplateButton>,
    image: Option<File>,
    audio: Option<File>,
    video: Option<File>,
    sticker: Option<File>,
    document: Option<File>,
    location: Option<Value>,
    #[serde(default)]
    contacts: Vec<Value>,
}

#[derive(Deserialize)]
struct Text {
    body: String,
}

#[derive(Deserialize)]
struct Interactive {
    button_reply: Option<Choice>,
    list_reply: Option<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    id: String,
}

#[derive(Deserialize)]
struct TemplateButton {
    payload: String,
}

#[derive(Deserialize)]
struct File {
    id: String,
    mime_type: Option<String>,
    caption: Option<String>,
    filename: Option<String>,
}

#[derive(Deserialize)]
struct Status {
    id: String,
    status: String,
    recipient_id: Option<String>,
    recipient_user_id: Option<String>,
    #[serde(default)]
    errors: Vec<Code>,
}

#[derive(Deserialize)]
struct Failure {
    error: Code,
}

#[derive(Deserialize)]
struct Code {
    code: u32,
}
