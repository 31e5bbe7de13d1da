//! Replies on their way out.

use std::time::Duration;

use axum::{Json, response::IntoResponse};
use http::StatusCode;
use serde_json::json;

use crate::{
    rig::*,
    wires::{Wire, form, whatsapp},
};

async fn operator_says(rig: &Rig, wire: Wire, text: &str) {
    let path = format!("/{}/operator", wire.conversation());
    assert_eq!(rig.post(&path, json!({"action": "say", "text": text})).await.0, 200);
}

async fn outbox_is_empty(rig: &Rig) {
    eventually(async || {
        rig.gateway.turnwise().settle().await.unwrap();
        (rig.ports.store.outbox_len().await.unwrap() == 0).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_long_reply_goes_on_at_the_part_that_was_throttled_and_nothing_overtakes_it() {
    let (rig, wire) = (Rig::start().await, Wire::Twilio);
    wire.write(&rig, 1, "hello").await;
    rig.service().accepted(1).await;
    rig.service().script.lock().answers.extend([None, Some(wire.throttle())]);
    let paragraphs = ["a", "b", "c"].map(|letter| letter.repeat(1500));
    operator_says(&rig, wire, &paragraphs.join("\n\n")).await;
    operator_says(&rig, wire, "That is all.").await;

    let [a, b, c] = paragraphs;
    assert_eq!(wire.received(&rig, 5).await[1..], [a, b, c, "That is all.".into()]);
}

#[tokio::test]
async fn a_throttled_conversation_holds_up_no_other() {
    let (rig, wire) = (Rig::start().await, Wire::Slack);
    let an_hour = (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]).into_response();
    rig.service().script.lock().answers.push_back(Some(an_hour));
    wire.deliver(&rig, 1, &wire.text(1, "hello").replace("D7001", "D7002")).await;
    rig.service().failed(1).await;
    wire.write(&rig, 2, "hello").await;
    assert_eq!(wire.received(&rig, 1).await, ["Which cake?"]);
}

#[tokio::test]
async fn a_refused_reply_raises_delivery_failed_once_though_the_next_is_refused_too() {
    let (rig, wire) = (Rig::start().await, Wire::Telegram);
    rig.service().script.lock().then = Some(StatusCode::FORBIDDEN);
    wire.write(&rig, 1, "template").await;
    rig.service().failed(2).await;
    outbox_is_empty(&rig).await;
    let told = ["template", "Your cake is ready.", "Not delivered (HTTP 403)."];
    assert_eq!(rig.transcript(&wire.conversation()).await, told);

    wire.write(&rig, 2, "template").await;
    rig.service().failed(4).await;
    outbox_is_empty(&rig).await;
    assert_eq!(rig.transcript(&wire.conversation()).await, [told, told].concat());
}

#[tokio::test]
async fn a_reply_that_keeps_failing_is_given_up_at_its_age() {
    let mut setup = Setup::new().await;
    setup.options.give_up_after = Duration::ZERO;
    let (rig, wire) = (setup.start().await, Wire::Telegram);
    rig.service().script.lock().answers.push_back(Some(StatusCode::BAD_GATEWAY.into_response()));
    wire.write(&rig, 1, "template").await;
    assert_eq!(wire.received(&rig, 1).await, ["Not delivered (HTTP 502)."]);
}

#[tokio::test]
async fn slack_fails_with_status_200() {
    let (rig, wire) = (Rig::start().await, Wire::Slack);
    let failure = |error| Some(Json(json!({"ok": false, "error": error})).into_response());
    rig.service().script.lock().answers.extend([failure("internal_error"), failure("is_archived")]);
    wire.write(&rig, 1, "template").await;
    assert_eq!(wire.received(&rig, 1).await, ["Not delivered (code is_archived)."]);
}

#[tokio::test]
async fn a_failure_that_is_reported_later_raises_delivery_failed() {
    let status = |status| json!({"id": "w", "status": status, "recipient_id": "7001", "errors": [{"code": 30005}]});
    let callback = |status| {
        form(
            json!({"MessageSid": "S", "MessageStatus": status, "To": "+7001", "ErrorCode": "30005"}),
        )
    };
    for (wire, reports) in [
        (
            Wire::WhatsApp,
            ["read", "failed"].map(|name| whatsapp(json!({"statuses": [status(name)]}))),
        ),
        (Wire::Twilio, ["sent", "undelivered"].map(callback)),
    ] {
        let rig = Rig::start().await;
        assert_eq!(wire.deliver(&rig, 1, &reports[1]).await, 200);
        assert_eq!(
            rig.get("").await.1["conversations"],
            json!([]),
            "a report alone makes no conversation"
        );

        wire.write(&rig, 2, "template").await;
        for (report, messages) in [(0, 2), (1, 3), (1, 3)] {
            assert_eq!(wire.deliver(&rig, 3, &reports[report]).await, 200);
            assert_eq!(rig.transcript(&wire.conversation()).await.len(), messages);
        }
        assert_eq!(wire.sent(&rig.service().accepted(2).await[1]), "Not delivered (code 30005).");
    }
}

#[tokio::test]
async fn an_event_from_the_api_reaches_a_customer_who_never_wrote() {
    let (rig, wire) = (Rig::start().await, Wire::Twilio);
    let event = json!({"event": "cake_ready", "data": {"time": "noon"}});
    assert_eq!(rig.post("/no-channel:1/messages", event.clone()).await.0, 200);
    assert_eq!(rig.ports.store.outbox_len().await.unwrap(), 0);
    assert_eq!(rig.post("/twilio:+7001/messages", event).await.0, 200);
    assert_eq!(wire.received(&rig, 1).await, ["Ready at noon."]);
}

#[tokio::test]
async fn a_webhook_keeps_its_id_across_retries_and_only_410_ends_them() {
    let (rig, wire) = (Rig::start().await, Wire::Webhook);
    let statuses = [StatusCode::NOT_FOUND, StatusCode::GONE];
    rig.service().script.lock().answers.extend(statuses.map(|status| Some(status.into_response())));
    wire.write(&rig, 1, "template").await;
    assert_eq!(wire.received(&rig, 1).await, ["Not delivered (HTTP 410)."]);
    let calls = [rig.service().failed(2).await, rig.service().accepted(1).await].concat();
    let ids = Vec::from_iter(calls.iter().map(|call| &call.headers["webhook-id"]));
    assert!(ids[0] == ids[1] && ids[1] != ids[2], "{ids:?}");
}
