//! Twilio Messaging.

use std::collections::BTreeSet;

use async_trait::async_trait;
use axum::response::IntoResponse;
use base64::{Engine, prelude::BASE64_STANDARD};
use http::header::CONTENT_TYPE;
use serde::Deserialize;
use serde_json::{Value, json};
use turnwise_engine::Button;
use url::{Position, Url};

use crate::{
    Secret,
    channels::{
        call::{body, call},
        setup::{Setup, SetupError},
        signature::{HmacSha1, check, sign},
        *,
    },
};

pub struct Twilio {
    client: reqwest::Client,
    base_url: String,
    account_sid: String,
    from: String,
    token: Secret,
    /// Twilio signs the URL that it calls, which a server behind a proxy cannot see.
    public_url: Url,
}

impl Twilio {
    pub fn new(setup: &Setup<'_>) -> Result<Twilio, SetupError> {
        let settings = setup.settings;
        Ok(Twilio {
            client: setup.client.clone(),
            base_url: setup.base_url("https://api.twilio.com")?,
            account_sid: setup.required("account_sid", &settings.account_sid)?,
            from: setup.required("from", &settings.from)?,
            token: setup.token()?,
            public_url: setup.url("public_url", &settings.public_url)?,
        })
    }

    /// Twilio signs the URL with its port or without, and never its credentials or fragment.
    fn verify(&self, fields: &BTreeSet<(String, String)>, given: &str) -> Result<(), Rejection> {
        let url = &self.public_url;
        let host = format!("{}://{}", url.scheme(), url.host_str().unwrap_or_default());
        let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
        let check_with = |port: &str| {
            let mut pieces = vec![&*host, port, &url[Position::BeforePath..Position::AfterQuery]];
            pieces.extend(fields.iter().flat_map(|(name, value)| [&**name, value]));
            let mac =
                sign::<HmacSha1>(self.token.expose().as_bytes(), &[pieces.concat().as_bytes()]);
            check(&BASE64_STANDARD.encode(mac), given)
        };
        check_with("").or(check_with(&port))
    }

    fn read(&self, fields: &BTreeSet<(String, String)>) -> Result<Option<Incoming>, Rejection> {
        let field =
            |name: &str| fields.iter().find(|(key, _)| key == name).map(|(_, value)| value.clone());
        let required =
            |name| field(name).ok_or_else(|| Rejection::malformed(format!("`{name}` is missing")));
        let id = required("MessageSid")?;
        match field("MessageStatus").as_deref() {
            None | Some("received") => {}
            Some(status @ ("failed" | "undelivered")) => {
                let reason =
                    field("ErrorCode").map_or(status.into(), |code| format!("code {code}"));
                return Ok(Some(Incoming::new(required("To")?, id, Act::Undelivered(reason))));
            }
            Some(_) => return Ok(None),
        }
        let from = required("From")?;
        if from == self.from {
            return Ok(None);
        }
        if let Some(payload) = field("ButtonPayload") {
            return Ok(Some(Incoming::new(from, id, Act::Pressed(payload))));
        }
        let media = (0..10).map_while(|index| {
            let url = Some(field(&format!("MediaUrl{index}"))?);
            Some(Media { url, ..Media::of_type(field(&format!("MediaContentType{index}"))) })
        });
        let attached = Attached { media: media.collect(), ..Attached::default() };
        Ok(Incoming::message(from, id, field("Body"), attached))
    }
}

#[async_trait]
impl Connector for Twilio {
    fn layout(&self, _buttons: &[Button]) -> Layout {
        Layout { text: 1600, text_with_buttons: None, measure: utf16_len }
    }

    fn receive(&self, request: &Webhook<'_>) -> Result<Received, Rejection> {
        let given = request.signed_header("x-twilio-signature")?;
        // Twilio sends a few dozen fields. A stranger's million would be sorted before the signature is known.
        let fields = url::form_urlencoded::parse(request.body).into_owned().take(1000).collect();
        self.verify(&fields, given)?;
        Ok(Received {
            incoming: self.read(&fields)?.into_iter().collect(),
            answer: ([(CONTENT_TYPE, "text/xml")], "<Response/>").into_response(),
        })
    }

    async fn send(&self, part: &Part<'_>) -> Result<(), SendError> {
        let sender = if self.from.starts_with("MG") { "MessagingServiceSid" } else { "From" };
        let mut content = json!({sender: self.from, "StatusCallback": self.public_url});
        if !part.own_form.is_some_and(|form| form.contains_key("ContentSid")) {
            content["Body"] = part.text.into();
        }
        let form = body(content, part.own_form, json!({"To": part.to})).into_iter();
        let form = Vec::from_iter(form.map(|(name, value)| match value {
            Value::String(text) => (name, text),
            other => (name, other.to_string()),
        }));
        let url =
            format!("{}/2010-04-01/Accounts/{}/Messages.json", self.base_url, self.account_sid);
        let request =
            self.client.post(url).basic_auth(&self.account_sid, Some(self.token.expose()));
        let answer = call(request.form(&form)).await?;
        answer.outcome(answer.json::<Failure>().map(|failure| failure.code))
    }
}

#[derive(Deserialize)]
struct Failure {
    code: u32,
}
