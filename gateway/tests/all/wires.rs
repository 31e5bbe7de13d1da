//! Each service's side of the wire, written apart from the gateway's.

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use http::StatusCode;
use serde_json::{Value, json};

use crate::{rig::*, stand_in::Call};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wire {
    Telegram,
    WhatsApp,
    Twilio,
    Slack,
    Webhook,
}

use Wire::*;

pub const WIRES: [Wire; 5] = [Telegram, WhatsApp, Twilio, Slack, Webhook];

pub fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

fn mac<M: Mac + KeyInit>(key: &[u8], text: &str) -> Vec<u8> {
    M::new_from_slice(key).unwrap().chain_update(text).finalize().into_bytes().to_vec()
}

pub fn form(fields: Value) -> String {
    serde_urlencoded::to_string(fields).unwrap()
}

/// A notification of WhatsApp's, with these `messages` or `statuses`.
pub fn whatsapp(mut value: Value) -> String {
    value["metadata"] = json!({"phone_number_id": "1001"});
    json!({"entry": [{"changes": [{"field": "messages", "value": value}]}]}).to_string()
}

pub fn slack(id: u32, mut event: Value) -> String {
    event["ts"] = format!("{}.{id:06}", now()).into();
    json!({"type": "event_callback", "event_id": format!("Ev{id}"), "event": event}).to_string()
}

impl Wire {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn address(self) -> &'static str {
        match self {
            Telegram | WhatsApp | Webhook => "7001",
            Twilio => "+7001",
            Slack => "D7001",
        }
    }

    pub fn conversation(self) -> String {
        format!("{}:{}", self.name(), self.address())
    }

    /// The body with which the service reports a message.
    pub fn text(self, id: u32, text: &str) -> String {
        let from = self.address();
        match self {
            Telegram => {
                let message = json!({"chat": {"id": 7001}, "from": {"id": 7001}, "date": now(), "text": text});
                json!({"update_id": id, "message": message}).to_string()
            }
            WhatsApp => whatsapp(json!({"messages": [
                {"id": format!("wamid.{id}"), "from": from, "timestamp": now().to_string(), "text": {"body": text}},
            ]})),
            Twilio => form(json!({"MessageSid": format!("SM{id}"), "From": from, "Body": text})),
            Slack => {
                slack(id, json!({"type": "message", "channel": from, "user": "U1", "text": text}))
            }
            Webhook => json!({"type": "message.received", "data": {"from": from, "text": text}})
                .to_string(),
        }
    }

    /// The body with which it reports a press of the button at `index` of the message that `shown` sent.
    pub fn press(self, id: u32, shown: &Call, index: usize) -> String {
        let (from, shown) = (self.address(), &shown.body);
        match self {
            Telegram => {
                let data = &shown["reply_markup"]["inline_keyboard"][index][0]["callback_data"];
                assert!(data.as_str().unwrap().len() <= 64);
                json!({"update_id": id, "callback_query": {"id": "q1", "from": {"id": 7001}, "data": data}}).to_string()
            }
            WhatsApp => whatsapp(json!({"messages": [{
                "id": format!("wamid.{id}"),
                "from": from,
                "interactive": {"button_reply": shown["interactive"]["action"]["buttons"][index]["reply"]},
            }]})),
            Twilio => self.text(id, &(index + 1).to_string()),
            Slack => {
                let action = json!({"value": shown["blocks"][1]["elements"][index]["value"], "action_ts": format!("1.{id}")});
                let payload = json!({
                    "type": "block_actions", "user": {"id": "U1"}, "channel": {"id": from}, "container": {}, "actions": [action],
                });
                form(json!({"payload": payload.to_string()}))
            }
            Webhook => {
                let data = json!({"from": from, "button": shown["data"]["buttons"][index]["id"], "of": shown["data"]["seq"]});
                json!({"type": "message.received", "data": data}).to_string()
            }
        }
    }

    /// The headers that sign `body` at the second `at`.
    pub fn sign(self, id: u32, at: i64, body: &str) -> Vec<(&'static str, String)> {
        let sha256 = mac::<Hmac<sha2::Sha256>>;
        match self {
            Telegram => vec![("x-telegram-bot-api-secret-token", SECRET.into())],
            WhatsApp => vec![(
                "x-hub-signature-256",
                format!("sha256={}", hex::encode(sha256(SECRET.as_bytes(), body))),
            )],
            Twilio => {
                let mut fields: Vec<(String, String)> = serde_urlencoded::from_str(body).unwrap();
                fields.sort();
                let fields =
                    String::from_iter(fields.into_iter().map(|(name, value)| name + &value));
                let signed = format!("https://bakery.example/channels/twilio?x=1{fields}");
                vec![(
                    "x-twilio-signature",
                    BASE64_STANDARD.encode(mac::<Hmac<sha1::Sha1>>(TOKEN.as_bytes(), &signed)),
                )]
            }
            Slack => {
                let signature = hex::encode(sha256(SECRET.as_bytes(), &format!("v0:{at}:{body}")));
                vec![
                    ("x-slack-signature", format!("v0={signature}")),
                    ("x-slack-request-timestamp", at.to_string()),
                ]
            }
            Webhook => {
                let key = BASE64_STANDARD.decode(&WEBHOOK_SECRET[6..]).unwrap();
                let signature =
                    BASE64_STANDARD.encode(sha256(&key, &format!("msg_{id}.{at}.{body}")));
                vec![
                    ("webhook-signature", format!("v1,b2xkZXIga2V5 v1,{signature}")),
                    ("webhook-id", format!("msg_{id}")),
                    ("webhook-timestamp", at.to_string()),
                ]
            }
        }
    }

    pub async fn post(
        self,
        rig: &Rig,
        headers: &[(&str, String)],
        body: &str,
    ) -> reqwest::Response {
        let request =
            rig.client.post(format!("{}/channels/{}", rig.url, self.name())).body(body.to_owned());
        headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value))
            .send()
            .await
            .unwrap()
    }

    /// Signs a body, posts it, and gives the status.
    pub async fn deliver(self, rig: &Rig, id: u32, body: &str) -> u16 {
        self.post(rig, &self.sign(id, now(), body), body).await.status().as_u16()
    }

    pub async fn write(self, rig: &Rig, id: u32, text: &str) {
        assert_eq!(self.deliver(rig, id, &self.text(id, text)).await, 200, "{self:?}");
    }

    /// How the service says "too fast", asking for a second's wait where it can.
    pub fn throttle(self) -> Response {
        let too_many = StatusCode::TOO_MANY_REQUESTS;
        match self {
            Telegram => (too_many, Json(json!({"ok": false, "parameters": {"retry_after": 1}})))
                .into_response(),
            WhatsApp => {
                (StatusCode::BAD_REQUEST, Json(json!({"error": {"code": 131056}}))).into_response()
            }
            Twilio => (too_many, Json(json!({"code": 20429}))).into_response(),
            Slack | Webhook => (too_many, [("retry-after", "1")]).into_response(),
        }
    }

    /// The text that a call sent, once it is checked to be addressed to the customer.
    pub fn sent(self, call: &Call) -> String {
        let body = &call.body;
        let (to, text) = match self {
            Telegram => (&body["chat_id"], &body["text"]),
            WhatsApp if body["type"] == "text" => (&body["to"], &body["text"]["body"]),
            WhatsApp => (&body["to"], &body["interactive"]["body"]["text"]),
            Twilio => (&body["To"], &body["Body"]),
            Slack => (&body["channel"], &body["text"]),
            Webhook => (&body["data"]["to"], &body["data"]["text"]),
        };
        assert_eq!(to.to_string().trim_matches('"'), self.address(), "{body}");
        text.as_str().unwrap().to_owned()
    }

    /// Waits for `count` accepted sends, and gives the texts of all.
    pub async fn received(self, rig: &Rig, count: usize) -> Vec<String> {
        rig.service().accepted(count).await.iter().map(|call| self.sent(call)).collect()
    }
}
