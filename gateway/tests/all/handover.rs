//! People in the conversation.

use http::Method;
use serde_json::{Value, json};
use turnwise_gateway::{Keys, Secret};

use crate::{events::Events, rig::*, wires::Wire};

async fn act(rig: &Rig, key: &str, id: &str, body: Value) -> (u16, Value) {
    answer(rig.request(key, Method::POST, &format!("/{id}/operator")).json(&body)).await
}

#[tokio::test]
async fn an_operator_finds_takes_answers_and_releases_a_waiting_customer() {
    let rig = Rig::start().await;
    rig.say("other", "hello").await;
    assert_eq!(rig.say("c", "person").await["owner"]["kind"], "human");
    let announcement = rig.service().accepted(1).await.remove(0).body;
    assert_eq!(announcement["type"], "handover.requested");
    assert_eq!(
        ["conversation", "queue", "note"].map(|key| &announcement["data"][key]),
        ["c", "counter", "Wants a person."]
    );

    let (_, inbox) = answer(rig.request("anas-key", Method::GET, "")).await;
    assert_eq!(inbox["conversations"].as_array().unwrap().len(), 1);
    assert_eq!(inbox["conversations"][0]["handover"]["note"], "Wants a person.");

    assert_eq!(act(&rig, "anas-key", "c", json!({"action": "take_over"})).await.0, 200);
    assert_eq!(
        act(&rig, "bos-key", "c", json!({"action": "take_over", "operator": "ana"})).await.0,
        409
    );
    let (_, said) = act(&rig, "anas-key", "c", json!({"action": "say", "text": "Ana here."})).await;
    assert_eq!(
        ["role", "operator", "text"].map(|key| &said["messages"][0][key]),
        ["operator", "ana", "Ana here."]
    );
    assert!(texts(&rig.say("c", "Thanks").await).is_empty());
    assert_eq!(
        texts(&act(&rig, "anas-key", "c", json!({"action": "release"})).await.1),
        ["Back with the bot."]
    );
    assert_eq!(act(&rig, KEY, "c", json!({"action": "release"})).await.0, 409);
}

#[tokio::test]
async fn an_approval_is_announced_settles_once_and_is_not_the_customers_to_give() {
    let rig = Rig::start().await;
    for (count, (action, reply)) in (1..).zip([("approve", "Refunded."), ("reject", "No refund.")])
    {
        rig.say(action, "refund").await;
        assert_eq!(rig.say(action, "yes").await["status"], "awaiting_confirmation");
        let gate = rig.get("?awaits_approval=true").await.1["conversations"][0]["gates"][0].take();
        let announcement = rig.service().accepted(count).await.pop().unwrap().body;
        assert_eq!(
            (&announcement["type"], &announcement["data"]["gate"]),
            (&json!("approval.requested"), &gate)
        );

        let decision = json!({"action": action, "gate": gate["id"]});
        assert_eq!(texts(&act(&rig, "anas-key", action, decision.clone()).await.1), [reply]);
        assert_eq!(act(&rig, "bos-key", action, decision).await.0, 409);
    }
}

#[tokio::test]
async fn an_operators_key_reaches_the_inbox_and_nothing_else() {
    let rig = Rig::start().await;
    rig.say("private", "hello").await;
    rig.say("waiting", "person").await;
    for (method, path, body) in [
        (Method::GET, "/private", Value::Null),
        (Method::GET, "/unknown", Value::Null),
        (Method::GET, "/private/transcript", Value::Null),
        (Method::GET, "/private/events", Value::Null),
        (Method::POST, "/private/operator", json!({"action": "take_over"})),
        (Method::POST, "/private/operator", json!({"action": "reset"})),
        (Method::POST, "/waiting/messages", json!({"event": "cake_ready"})),
        (Method::DELETE, "/waiting", Value::Null),
    ] {
        assert_eq!(
            answer(rig.request("anas-key", method, path).json(&body)).await.0,
            403,
            "{path}"
        );
    }

    let mut events = Events::open(rig.request("anas-key", Method::GET, "/waiting/events")).await;
    act(&rig, KEY, "waiting", json!({"action": "release"})).await;
    rig.say("waiting", "between me and the bot").await;
    while let Some((_, data)) = events.next().await {
        assert_ne!(data["text"], "between me and the bot");
    }
}

#[tokio::test]
async fn an_announcement_that_waits_holds_up_no_reply() {
    let yaml = PROJECT.replace("STAND_IN/hook", "STAND_IN/down");
    let (rig, wire) = (Setup { yaml, ..Setup::new().await }.start().await, Wire::Telegram);
    wire.write(&rig, 1, "refund").await;
    rig.service().failed(1).await;
    act(&rig, KEY, "telegram:7001", json!({"action": "approve"})).await;
    eventually(async || wire.received(&rig, 1).await.pop().filter(|last| last == "Refunded."))
        .await;
}

#[test]
fn a_list_of_operators_that_is_malformed_or_shares_a_key_is_refused() {
    for list in ["ana", "ana=", "=key", "ana=key,bo=key", "ana=api"] {
        assert!(Keys::new(Secret::new("api").unwrap()).with_operators(list).is_err(), "{list}");
    }
}
