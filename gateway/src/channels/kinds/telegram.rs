//! The Telegram Bot API, by webhook or by polling.

use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};
use turnwise_engine::Button;

use crate::{
    Secret,
    channels::{
        call::{body, call},
        setup::{Setup, SetupError},
        *,
    },
};

const LONG_POLL: Duration = Duration::from_secs(25);

pub struct Telegram {
    client: reqwest::Client,
    base_url: String,
    token: Secret,
    /// A bot that polls has none, and takes no webhook.
    webhook_secret: Option<Secret>,
}

impl Telegram {
    pub fn new(setup: &Setup<'_>) -> Result<Telegram, SetupError> {
        Ok(Telegram {
            client: setup.client.clone(),
            base_url: setup.base_url("https://api.telegram.org")?,
            token: setup.token()?,
            webhook_secret: (!setup.settings.polling).then(|| setup.secret()).transpose()?,
        })
    }

    fn request(&self, method: &str) -> reqwest::RequestBuilder {
        self.client.post(format!("{}/bot{}/{method}", self.base_url, self.token.expose()))
    }

    async fn result_of(request: reqwest::RequestBuilder) -> Result<Value, SendError> {
        let mut answer = call(request).await?;
        let reply: Reply = answer.json().unwrap_or_default();
        answer.retry_after = reply.parameters.retry_after.map(Duration::from_secs);
        answer.outcome(reply.error_code)?;
        reply
            .ok
            .then_some(reply.result)
            .ok_or(SendError::Unavailable("the answer was not ok".into()))
    }

    fn read(&self, update: Update) -> Option<Incoming> {
        // Every bot counts its own updates, and a token begins with its bot's public id.
        let bot = self.token.expose().split_once(':').map_or("", |(bot, _)| bot);
        let id = format!("{bot}:{}", update.update_id);
        if let Some(press) = update.callback_query {
            let chat = press.message.map_or(press.from.id, |message| message.chat.id);
            let incoming = Incoming::new(address(chat, &press.from), id, Act::Pressed(press.data?));
            return Some(Incoming { receipt: Some(press.id), ..incoming });
        }
        let mut message = update.message?;
        let from = message.from.filter(|from| !from.is_bot)?;
        let files = [
            // The sizes of one photo, the largest last.
            ("image", message.photo.pop()),
            ("audio", message.voice.or(message.audio)),
            ("video", message.video.or(message.video_note)),
            ("sticker", message.sticker),
            ("document", message.document),
        ];
        let media = files.into_iter().filter_map(|(kind, file)| {
            let File { file_id, mime_type, file_name } = file?;
            Some(Media { kind, id: Some(file_id), url: None, mime_type, name: file_name })
        });
        let attached = Attached {
            media: media.collect(),
            location: message.location,
            contacts: message.contact.into_iter().collect(),
        };
        let text = message.text.or(message.caption);
        let incoming = Incoming::message(address(message.chat.id, &from), id, text, attached)?;
        Some(Incoming { written: message.date, ..incoming })
    }
}

/// Groups have negative ids. Each member has a conversation of their own, so that none answers for another.
fn address(chat: i64, from: &User) -> String {
    if chat < 0 { format!("{chat}:{}", from.id) } else { chat.to_string() }
}

#[async_trait]
impl Connector for Telegram {
    fn layout(&self, buttons: &[Button]) -> Layout {
        let text_with_buttons = (buttons.len() <= 100).then_some(4096);
        Layout { text: 4096, text_with_buttons, measure: utf16_len }
    }

    fn receive(&self, request: &Webhook<'_>) -> Result<Received, Rejection> {
        let given = request.signed_header("x-telegram-bot-api-secret-token")?;
        if !self.webhook_secret.as_ref().is_some_and(|secret| secret.matches(given)) {
            return Err(Rejection::Signature);
        }
        Ok(self.read(request.json()?).into_iter().collect())
    }

    async fn send(&self, part: &Part<'_>) -> Result<(), SendError> {
        let chat = part.to.split(':').next().and_then(|chat| chat.parse::<i64>().ok());
        let chat = chat.ok_or(SendError::Refused("the address is no chat id".into()))?;
        // Without `parse_mode` nothing in the text is markup.
        let mut content = json!({"text": part.text});
        if !part.keys.is_empty() {
            let row = |key: &Key| json!([{"text": key.label, "callback_data": key.payload}]);
            content["reply_markup"] =
                json!({"inline_keyboard": Value::from_iter(part.keys.iter().map(row))});
        }
        let body = body(content, part.own_form, json!({"chat_id": chat}));
        Telegram::result_of(self.request("sendMessage").json(&body)).await.map(drop)
    }

    async fn acknowledge(&self, receipt: &str) -> Result<(), SendError> {
        let body = json!({"callback_query_id": receipt});
        Telegram::result_of(self.request("answerCallbackQuery").json(&body)).await.map(drop)
    }

    async fn poll(&self, cursor: Option<i64>) -> Option<Result<Polled, SendError>> {
        if self.webhook_secret.is_some() {
            return None;
        }
        let body = json!({
            "offset": cursor.unwrap_or(0),
            "timeout": LONG_POLL.as_secs(),
            "allowed_updates": ["message", "callback_query"],
        });
        let request = self.request("getUpdates").timeout(LONG_POLL * 2).json(&body);
        Some(Telegram::result_of(request).await.map(|result| {
            let updates = result.as_array().map_or(&[][..], Vec::as_slice);
            // An idle bot's ids start again at random, so no cursor outlives the call that confirmed it.
            let cursor =
                updates.last().and_then(|update| update["update_id"].as_i64()?.checked_add(1));
            let readable = updates.iter().filter_map(|update| Update::deserialize(update).ok());
            Polled { incoming: readable.filter_map(|update| self.read(update)).collect(), cursor }
        }))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    ok: bool,
    result: Value,
    error_code: Option<u32>,
    parameters: Parameters,
}

#[derive(Default, Deserialize)]
struct Parameters {
    retry_after: Option<u64>,
}

#[derive(Deserialize)]
struct Update {
    update_id: i64,
    message: Option<Message>,
    callback_query: Option<Press>,
}

#[derive(Deserialize)]
struct Press {
    id: String,
    from: User,
    message: Option<Message>,
    data: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    chat: Chat,
    from: Option<User>,
    date: Option<i64>,
    text: Option<String>,
    caption: Option<String>,
    #[serde(default)]
    photo: Vec<File>,
    voice: Option<File>,
    audio: Option<File>,
    video: Option<File>,
    video_note: Option<File>,
    sticker: Option<File>,
    document: Option<File>,
    location: Option<Value>,
    contact: Option<Value>,
}

#[derive(Deserialize)]
struct Chat {
    id: i64,
}

#[derive(Deserialize)]
struct User {
    id: i64,
    #[serde(default)]
    is_bot: bool,
}

#[derive(Deserialize)]
struct File {
    file_id: String,
    mime_type: Option<String>,
    file_name: Option<String>,
}
