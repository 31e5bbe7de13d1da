//! What every channel does.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use async_trait::async_trait;
use http::StatusCode;
use serde_json::json;
use turnwise_engine::Button;
use turnwise_gateway::channels::*;

use crate::{
    rig::*,
    wires::{WIRES, Wire, now},
};

async fn carries_a_conversation(wire: Wire) {
    let rig = Rig::start().await;
    rig.service().script.lock().answers.push_back(Some(wire.throttle()));
    wire.write(&rig, 1, "hello").await;
    wire.write(&rig, 1, "hello").await;
    let menu = rig.service().accepted(1).await.remove(0);
    let throttled = rig.service().failed(1).await.remove(0);
    if !matches!(wire, Wire::WhatsApp | Wire::Twilio) {
        assert!(
            menu.at - throttled.at >= Duration::from_millis(990),
            "the wait that was asked for is kept"
        );
    }

    // The service is down while the next reply is due, and so is the gateway before it is back.
    rig.service().script.lock().then = Some(StatusCode::BAD_GATEWAY);
    let press = wire.press(2, &menu, 1);
    assert_eq!(wire.deliver(&rig, 2, &press).await, 200);
    rig.service().failed(2).await;
    let setup = rig.stop().await;
    setup.service.script.lock().then = None;
    let rig = setup.start().await;

    assert_eq!(wire.deliver(&rig, 2, &press).await, 200);
    wire.write(&rig, 3, "Happy birthday").await;
    let question =
        if wire == Wire::Twilio { "Which cake?\n\n1. Lemon\n2. Chocolate" } else { "Which cake?" };
    assert_eq!(
        wire.received(&rig, 3).await,
        [question, "What shall it say?", "a-chocolate: Happy birthday"]
    );
    assert_eq!(rig.transcript(&wire.conversation()).await.len(), 6);
}

#[tokio::test]
async fn telegram_carries_buttons_duplicates_throttling_and_a_restart() {
    carries_a_conversation(Wire::Telegram).await;
}

#[tokio::test]
async fn whatsapp_carries_buttons_duplicates_throttling_and_a_restart() {
    carries_a_conversation(Wire::WhatsApp).await;
}

#[tokio::test]
async fn twilio_carries_buttons_duplicates_throttling_and_a_restart() {
    carries_a_conversation(Wire::Twilio).await;
}

#[tokio::test]
async fn slack_carries_buttons_duplicates_throttling_and_a_restart() {
    carries_a_conversation(Wire::Slack).await;
}

#[tokio::test]
async fn standard_webhooks_carry_buttons_duplicates_throttling_and_a_restart() {
    carries_a_conversation(Wire::Webhook).await;
}

#[tokio::test]
async fn a_missing_wrong_or_old_signature_is_refused_and_stores_nothing() {
    let rig = Rig::start().await;
    for wire in WIRES {
        let body = wire.text(1, "hello");
        let signed = wire.sign(1, now(), &body);
        let mut wrong = signed.clone();
        wrong[0].1.pop();
        let mut attempts = vec![(Vec::new(), body.clone()), (wrong, body.clone())];
        if wire != Wire::Telegram {
            attempts.push((signed, body.replace("hello", "other")));
        }
        if matches!(wire, Wire::Slack | Wire::Webhook) {
            attempts
                .extend([-400, 400].map(|skew| (wire.sign(1, now() + skew, &body), body.clone())));
        }
        for (headers, body) in attempts {
            assert_eq!(
                wire.post(&rig, &headers, &body).await.status(),
                401,
                "{wire:?} {headers:?}"
            );
        }
    }
    assert_eq!(rig.get("").await.1["conversations"], json!([]));
}

#[tokio::test]
async fn a_signed_body_that_cannot_be_read_is_a_bad_request() {
    let rig = Rig::start().await;
    for wire in WIRES {
        assert_eq!(wire.deliver(&rig, 1, "{\"cut\": ").await, 400, "{wire:?}");
    }
    for name in ["fax", "%ff"] {
        let unknown = rig.client.post(format!("{}/channels/{name}", rig.url));
        assert_eq!(answer(unknown).await.1["error"]["code"], "not_found");
    }
}

#[tokio::test]
async fn a_press_on_an_earlier_menu_is_not_the_answer() {
    for wire in [Wire::Telegram, Wire::WhatsApp, Wire::Slack, Wire::Webhook] {
        let rig = Rig::start().await;
        wire.write(&rig, 1, "hello").await;
        let old_menu = rig.service().accepted(1).await.remove(0);
        for (id, text) in [(2, "Lemon"), (3, "Cheers"), (4, "another")] {
            wire.write(&rig, id, text).await;
        }
        assert_eq!(wire.received(&rig, 4).await[3], "Which cake?");

        assert_eq!(wire.deliver(&rig, 5, &wire.press(5, &old_menu, 1)).await, 200);
        assert_eq!(
            rig.get(&format!("/{}", wire.conversation())).await.1["node"],
            "which",
            "{wire:?}"
        );
    }
}

#[tokio::test]
async fn a_flood_from_one_sender_is_refused_and_others_are_served() {
    let mut setup = Setup::new().await;
    setup.options.sender_burst = NonZeroU32::new(3).unwrap();
    setup.options.sender_rate = NonZeroU32::MIN;
    let rig = setup.start().await;
    let wire = Wire::Telegram;
    let mut id = 0;
    let refusal = eventually(async || {
        id += 1;
        let response = wire.post(&rig, &wire.sign(id, now(), ""), &wire.text(id, "hello")).await;
        (response.status() != 200).then_some(response)
    });
    let refusal = refusal.await;
    assert_eq!(
        (refusal.status().as_u16(), refusal.headers()["retry-after"].to_str().unwrap()),
        (429, "1")
    );
    assert!(id > 3);
    assert_eq!(wire.deliver(&rig, 0, &wire.text(0, "hello").replace("7001", "7002")).await, 200);
}

#[tokio::test]
async fn nothing_is_acknowledged_while_the_store_is_away() {
    let rig = Rig::start().await;
    let ready = async || answer(rig.client.get(format!("{}/readyz", rig.url))).await.0;
    assert_eq!(ready().await, 200);
    rig.ports.store.close().await.unwrap();
    for wire in WIRES {
        assert_eq!(wire.deliver(&rig, 1, &wire.text(1, "hello")).await, 503, "{wire:?}");
    }
    assert_eq!(ready().await, 503);
    assert_eq!(answer(rig.client.get(format!("{}/healthz", rig.url))).await.0, 200);
}

#[tokio::test]
async fn a_channel_without_its_secret_does_not_start() {
    for (from, to, complaint) in [
        (
            "secret_env: SECRET, base",
            "secret_env: UNSET, base",
            "`telegram` cannot start: set the environment variable UNSET",
        ),
        ("token_env: TOKEN,", "token_env: BLANK,", "set the environment variable BLANK"),
        (
            "secret_env: WEBHOOK_SECRET",
            "secret_env: SECRET",
            "`webhook` cannot start: its secret must be `whsec_`",
        ),
    ] {
        let setup = Setup { yaml: PROJECT.replace(from, to), ..Setup::new().await };
        let error = setup.try_start().await.err().unwrap().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[tokio::test]
async fn a_reload_brings_channels_and_a_bad_one_changes_nothing() {
    let (flows, _) = PROJECT.split_once("channels:").unwrap();
    let rig = Setup { yaml: flows.into(), ..Setup::new().await }.start().await;
    let wire = Wire::Slack;
    let broken = PROJECT.replace("WEBHOOK_SECRET", "UNSET").replace("Which cake?", "Broken?");
    assert!(rig.gateway.reload(rig.setup.project(&broken)).await.is_err());
    assert_eq!(wire.deliver(&rig, 1, &wire.text(1, "hello")).await, 404);
    assert_eq!(texts(&rig.say("c", "hello").await), ["Which cake?"]);

    rig.gateway.reload(rig.setup.project(PROJECT)).await.unwrap();
    wire.write(&rig, 1, "hello").await;
    assert_eq!(wire.received(&rig, 1).await, ["Which cake?"]);
}

/// Takes `TEXT` as its body, and shows twelve characters at a time.
struct Pager(tokio::sync::mpsc::UnboundedSender<String>);

#[async_trait]
impl Connector for Pager {
    fn layout(&self, _: &[Button]) -> Layout {
        Layout { text: 12, text_with_buttons: None, measure: utf16_len }
    }

    fn receive(&self, request: &Webhook<'_>) -> Result<Received, Rejection> {
        let act = Act::Wrote(String::from_utf8_lossy(request.body).into());
        Ok(Received::from_iter([Incoming::new("nurse", request.query, act)]))
    }

    async fn send(&self, part: &Part<'_>) -> Result<(), SendError> {
        self.0
            .send(format!("{}: {}", part.to, part.text))
            .map_err(|_| SendError::Refused("gone".into()))
    }
}

#[tokio::test]
async fn an_embedder_mounts_the_router_with_a_channel_of_their_own() {
    let (pages, mut paged) = tokio::sync::mpsc::unbounded_channel();
    let mut setup = Setup::new().await;
    setup.options.connectors.insert("pager".into(), Arc::new(Pager(pages)));
    let rig = setup.start().await;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/bot/channels/pager?1", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, axum::Router::new().nest("/bot", rig.gateway.router())).into_future(),
    );

    assert_eq!(answer(rig.client.post(url).body("hello")).await.0, 200);
    for expected in ["nurse: Which cake?", "nurse: 1. Lemon", "nurse: 2. Chocolate"] {
        assert_eq!(paged.recv().await.unwrap(), expected);
    }
}
