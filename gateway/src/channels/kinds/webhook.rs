//! Standard Webhooks, both ways.

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use http::header::CONTENT_TYPE;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_actors::Delivery;
use turnwise_engine::{Button, Fact};
use url::Url;

use crate::{
    api::shapes::{Gate, Handover, Message},
    channels::{
        call::call,
        setup::{Setup, SetupError},
        signature::{HmacSha256, check, sign},
        *,
    },
    ids::fingerprint,
};

pub struct StandardWebhook {
    client: reqwest::Client,
    url: Url,
    key: Vec<u8>,
}

impl StandardWebhook {
    pub fn new(setup: &Setup<'_>) -> Result<StandardWebhook, SetupError> {
        let secret = setup.secret()?;
        let encoded = secret.expose().strip_prefix("whsec_").unwrap_or(secret.expose());
        let key = BASE64_STANDARD.decode(encoded).ok().filter(|key| key.len() >= 24);
        Ok(StandardWebhook {
            client: setup.client.clone(),
            url: setup.url("url", &setup.settings.url)?,
            key: key.ok_or(SetupError::WebhookSecret)?,
        })
    }

    /// Tells the business that a customer waits for a person.
    pub async fn announce(&self, delivery: &Delivery) -> Result<(), SendError> {
        let conversation = &delivery.conversation;
        let news = match delivery.fact.clone() {
            Fact::HandoverRequested(handover) => {
                News::Handover { conversation, handover: (*handover).into() }
            }
            Fact::GateOpened(gate) => News::Approval { conversation, gate: (*gate).into() },
            _ => return Ok(()),
        };
        self.post(&delivery.key, news).await
    }

    fn signature(&self, id: &str, timestamp: &str, body: &[u8]) -> String {
        let signed = [id.as_bytes(), b".", timestamp.as_bytes(), b".", body];
        format!("v1,{}", BASE64_STANDARD.encode(sign::<HmacSha256>(&self.key, &signed)))
    }

    async fn post(&self, key: &str, news: News<'_>) -> Result<(), SendError> {
        let now = Timestamp::now();
        let (id, timestamp) = (format!("msg_{}", fingerprint(key)), now.as_second().to_string());
        let body = serde_json::json!(Outgoing { news, timestamp: now }).to_string();
        let request = self.client.post(self.url.clone()).header(CONTENT_TYPE, "application/json");
        let request =
            request.header("webhook-signature", self.signature(&id, &timestamp, body.as_bytes()));
        let request = request.header("webhook-id", id).header("webhook-timestamp", timestamp);
        let answer = call(request.body(body)).await?;
        // The standard retries every failure but 410, so that a bad deployment of the receiver loses nothing.
        match answer.outcome(None::<u32>) {
            Err(SendError::Refused(reason)) if answer.status != 410 => {
                Err(SendError::Unavailable(reason))
            }
            outcome => outcome,
        }
    }
}

#[async_trait]
impl Connector for StandardWebhook {
    fn layout(&self, _buttons: &[Button]) -> Layout {
        Layout { text: usize::MAX, text_with_buttons: Some(usize::MAX), measure: str::len }
    }

    fn receive(&self, request: &Webhook<'_>) -> Result<Received, Rejection> {
        let id = request.signed_header("webhook-id")?;
        let expected =
            self.signature(id, request.fresh_timestamp("webhook-timestamp")?, request.body);
        let mut signatures = request.signed_header("webhook-signature")?.split(' ');
        signatures.find_map(|given| check(&expected, given).ok()).ok_or(Rejection::Signature)?;

        let envelope: Envelope = request.json()?;
        match envelope.kind.as_str() {
            "message.received" => {}
            "message.sent" | "handover.requested" | "approval.requested" => {
                return Ok(Received::default());
            }
            _ => return Err(Rejection::malformed("`type` must be `message.received`")),
        }
        let message: FromCustomer =
            serde_json::from_value(envelope.data).map_err(Rejection::malformed)?;
        let act = match (message.text, message.button) {
            (Some(text), None) => Act::Wrote(text),
            (None, Some(id)) => Act::Chose { id, of: message.of },
            _ => return Err(Rejection::malformed("send exactly one of `text` and `button`")),
        };
        Ok(Received::from_iter([Incoming {
            data: message.data,
            ..Incoming::new(message.from, id, act)
        }]))
    }

    async fn send(&self, part: &Part<'_>) -> Result<(), SendError> {
        let message = Message::new(part.message.clone(), None);
        self.post(&part.id, News::Sent { conversation: part.conversation, to: part.to, message })
            .await
    }
}

#[derive(Serialize)]
struct Outgoing<'a> {
    #[serde(flatten)]
    news: News<'a>,
    timestamp: Timestamp,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "data")]
enum News<'a> {
    #[serde(rename = "message.sent")]
    Sent {
        conversation: &'a str,
        to: &'a str,
        #[serde(flatten)]
        message: Message,
    },
    #[serde(rename = "handover.requested")]
    Handover {
        conversation: &'a str,
        #[serde(flatten)]
        handover: Handover,
    },
    #[serde(rename = "approval.requested")]
    Approval { conversation: &'a str, gate: Gate },
}

#[derive(Deserialize)]
struct Envelope {
    #[serde(rename = "type")]
    kind: String,
    data: Value,
}

#[derive(Deserialize)]
struct FromCustomer {
    from: String,
    text: Option<String>,
    button: Option<String>,
    of: Option<turnwise_engine::Seq>,
    data: Option<Value>,
}
