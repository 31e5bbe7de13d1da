//! What is particular to each service.

use serde_json::{Value, json};

use crate::{
    rig::*,
    wires::{Wire, form, now, slack, whatsapp},
};

fn telegram(id: u32, mut message: Value) -> String {
    for (key, usual) in [("chat", json!({"id": 7001})), ("from", json!({"id": 7001}))] {
        message.as_object_mut().unwrap().entry(key).or_insert(usual);
    }
    json!({"update_id": id, "message": message}).to_string()
}

/// The project, with other buttons under its first question.
async fn with_buttons(labels: &[&str]) -> Rig {
    let (before, after) = PROJECT.split_once("          buttons:\n").unwrap();
    let after = &after[after.find("        next: writing").unwrap()..];
    let yaml = format!("{before}          buttons: {}\n{after}", json!(labels));
    Setup { yaml, ..Setup::new().await }.start().await
}

#[tokio::test]
async fn media_reaches_the_flow_as_data_and_the_customer_is_the_gateways_to_set() {
    let file =
        json!({"mimetype": "image/png", "id": "F1", "url_private": "https://files.example/1"});
    for (wire, body) in [
        (Wire::Telegram, telegram(1, json!({"photo": [{"file_id": "s"}, {"file_id": "l"}], "caption": "look"}))),
        (Wire::WhatsApp, whatsapp(json!({"messages": [{"id": "w", "from": "7001", "image": {"id": "1", "caption": "look"}}]}))),
        (
            Wire::Twilio,
            form(json!({"MessageSid": "S", "From": "+7001", "Body": "look", "MediaUrl0": "u", "MediaContentType0": "image/png"})),
        ),
        (
            Wire::Slack,
            slack(1, json!({"type": "message", "subtype": "file_share", "channel": "D7001", "user": "U1", "text": "look", "files": [file]})),
        ),
        (
            Wire::Webhook,
            json!({"type": "message.received", "data": {
                "from": "7001", "text": "look", "data": {"media": [{"kind": "image"}]}, "customer": {"id": "someone else"},
            }})
            .to_string(),
        ),
    ] {
        let rig = Rig::start().await;
        assert_eq!(wire.deliver(&rig, 1, &body).await, 200);
        assert_eq!(wire.received(&rig, 1).await, [format!("{} {} sent image: look", wire.name(), wire.address())]);
    }
}

#[tokio::test]
async fn echoes_edits_and_notices_are_acknowledged_and_start_nothing() {
    let rig = Rig::start().await;
    let said = |more: Value| {
        let mut event = json!({"type": "message", "channel": "D1", "user": "U1", "text": "hello"});
        event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        slack(1, event)
    };
    for (wire, body) in [
        (Wire::Telegram, telegram(1, json!({"text": "hello", "from": {"id": 42, "is_bot": true}}))),
        (
            Wire::Telegram,
            telegram(1, json!({"text": "hello"})).replace("\"message\"", "\"edited_message\""),
        ),
        (Wire::Telegram, telegram(1, json!({"new_chat_title": "Cakes"}))),
        (
            Wire::WhatsApp,
            Wire::WhatsApp
                .text(1, "hello")
                .replace("\"field\":\"messages\"", "\"field\":\"smb_message_echoes\""),
        ),
        (Wire::WhatsApp, Wire::WhatsApp.text(1, "hello").replace("\"1001\"", "\"another number\"")),
        (
            Wire::WhatsApp,
            whatsapp(json!({"messages": [{"id": "w", "from": "1", "reaction": {"emoji": "👍"}}]})),
        ),
        (Wire::Twilio, form(json!({"MessageSid": "S", "From": "+15550100", "Body": "hello"}))),
        (Wire::Slack, said(json!({"bot_id": "B1"}))),
        (Wire::Slack, said(json!({"subtype": "message_changed"}))),
        (Wire::Slack, said(json!({"type": "app_mention"}))),
        (Wire::Webhook, Wire::Webhook.text(1, "hello").replace("message.received", "message.sent")),
    ] {
        assert_eq!(wire.deliver(&rig, 1, &body).await, 200, "{body}");
        assert_eq!(rig.get("").await.1["conversations"], json!([]), "{body}");
    }
}

#[tokio::test]
async fn a_channel_cannot_send_an_event_or_act_as_an_operator() {
    let rig = Rig::start().await;
    for body in [
        json!({"type": "message.received", "data": {"from": "1", "event": "cake_ready"}}),
        json!({"type": "message.received", "data": {"from": "1", "action": "approve"}}),
        json!({"type": "event", "data": {"from": "1", "text": "cake_ready"}}),
    ] {
        assert_eq!(Wire::Webhook.deliver(&rig, 1, &body.to_string()).await, 400);
    }
}

#[tokio::test]
async fn handshakes_are_answered() {
    let rig = Rig::start().await;
    let verify = async |token| {
        let query = format!("hub.mode=subscribe&hub.verify_token={token}&hub.challenge=1158");
        let response =
            rig.client.get(format!("{}/channels/whatsapp?{query}", rig.url)).send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    };
    assert_eq!(verify(SECRET).await, (200, "1158".into()));
    assert_eq!(verify("guess").await.0, 401);

    for (wire, body, expected) in [
        (
            Wire::Slack,
            json!({"type": "url_verification", "challenge": "c"}).to_string(),
            r#"{"challenge":"c"}"#,
        ),
        (Wire::Twilio, Wire::Twilio.text(1, "hello"), "<Response/>"),
    ] {
        assert_eq!(
            wire.post(&rig, &wire.sign(1, now(), &body), &body).await.text().await.unwrap(),
            expected
        );
    }
}

#[tokio::test]
async fn members_of_a_group_have_conversations_of_their_own() {
    let rig = Rig::start().await;
    for user in [1, 2] {
        let message =
            telegram(user, json!({"chat": {"id": -100}, "from": {"id": user}, "text": "hello"}));
        Wire::Telegram.deliver(&rig, user, &message).await;
        assert_eq!(
            rig.transcript(&format!("telegram:-100:{user}")).await,
            ["hello", "Which cake?"]
        );
    }
    assert_eq!(rig.service().accepted(2).await[1].body["chat_id"], -100);

    let message = json!({"type": "message", "channel": "C1", "user": "U1", "thread_ts": "5.5", "text": "hello"});
    Wire::Slack.deliver(&rig, 1, &slack(1, message)).await;
    let reply = rig.service().accepted(3).await.remove(2).body;
    assert_eq!((&reply["channel"], &reply["thread_ts"]), (&json!("C1"), &json!("5.5")));
}

#[tokio::test]
async fn slack_text_is_read_as_typed_and_stays_text() {
    let (rig, wire) = (Rig::start().await, Wire::Slack);
    wire.write(&rig, 1, "hello").await;
    wire.write(&rig, 2, "Lemon").await;
    wire.write(&rig, 3, "&lt;!channel&gt; &amp;amp; <mailto:a@b.example|a@b.example>").await;
    assert_eq!(rig.transcript("slack:D7001").await[4], "<!channel> &amp; a@b.example");
    assert_eq!(wire.received(&rig, 3).await[2], "lemon: &lt;!channel&gt; &amp;amp; a@b.example");
}

#[tokio::test]
async fn whatsapp_shows_more_buttons_as_a_list_and_numbers_those_that_fit_nothing() {
    let wire = Wire::WhatsApp;
    let rig = with_buttons(&["Lemon", "Plum", "Fig", "Lime"]).await;
    wire.write(&rig, 1, "hello").await;
    let list = rig.service().accepted(1).await.remove(0).body;
    let row = &list["interactive"]["action"]["sections"][0]["rows"][3];
    let choice = json!({"id": "w2", "from": "7001", "interactive": {"list_reply": row}});
    wire.deliver(&rig, 2, &whatsapp(json!({"messages": [choice]}))).await;
    assert_eq!(rig.get("/whatsapp:7001").await.1["variables"]["cake"], "Lime");

    let rig = with_buttons(&["Lemon", "Black Forest with extra cherries"]).await;
    wire.write(&rig, 1, "hello").await;
    assert_eq!(
        wire.received(&rig, 1).await,
        ["Which cake?\n\n1. Lemon\n2. Black Forest with extra cherries"]
    );
    wire.write(&rig, 2, "2").await;
    assert_eq!(
        rig.get("/whatsapp:7001").await.1["variables"]["cake"],
        "Black Forest with extra cherries"
    );
}

#[tokio::test]
async fn a_typed_number_answers_a_confirmation_only_where_it_was_shown_as_a_list() {
    for (wire, approved) in [(Wire::Twilio, true), (Wire::WhatsApp, false)] {
        let rig = Rig::start().await;
        wire.write(&rig, 1, "menu").await;
        rig.service().accepted(2).await;
        wire.write(&rig, 2, "1").await;
        assert_eq!(wire.received(&rig, 3).await[2] == "Ordered.", approved, "{wire:?}");
    }
}

#[tokio::test]
async fn a_yes_that_was_written_before_the_question_and_arrives_after_it_approves_nothing() {
    let (rig, wire) = (Rig::start().await, Wire::Telegram);
    wire.write(&rig, 1, "menu").await;
    wire.deliver(&rig, 2, &telegram(2, json!({"text": "yes", "date": now() - 60}))).await;
    assert_eq!(rig.get("/telegram:7001").await.1["status"], "awaiting_confirmation");
    wire.write(&rig, 3, "yes").await;
    assert_eq!(rig.transcript("telegram:7001").await.last().unwrap(), "Ordered.");
}

#[tokio::test]
async fn a_whatsapp_batch_is_taken_in_order_and_a_customer_may_have_no_phone_number() {
    let rig = Rig::start().await;
    let message = |id: &str, age: i64, text: &str| json!({"id": id, "from_user_id": "US.1", "timestamp": (now() - age).to_string(), "text": {"body": text}});
    let batch = whatsapp(json!({"messages": [message("b", 0, "Lemon"), message("a", 2, "hello")]}));
    assert_eq!(Wire::WhatsApp.deliver(&rig, 1, &batch).await, 200);
    assert_eq!(rig.transcript("whatsapp:US.1").await[..3], ["hello", "Which cake?", "Lemon"]);
    let reply = rig.service().accepted(1).await.remove(0);
    assert_eq!((&reply.body["recipient"], reply.body.get("to")), (&json!("US.1"), None));
    assert_eq!(
        (&*reply.path, &reply.headers["authorization"]),
        ("/1001/messages", &format!("Bearer {TOKEN}"))
    );
}

#[tokio::test]
async fn a_channels_own_form_goes_to_that_channel_alone() {
    let rig = Rig::start().await;
    for (count, wire) in (1..).zip([Wire::WhatsApp, Wire::Twilio, Wire::Telegram]) {
        wire.write(&rig, 1, "template").await;
        rig.service().accepted(count).await;
    }
    let sent = Vec::from_iter(rig.service().accepted(3).await.into_iter().map(|call| call.body));
    let template = json!({"name": "ready", "language": {"code": "en"}});
    assert_eq!(
        sent[0],
        json!({"messaging_product": "whatsapp", "to": "7001", "type": "template", "template": template})
    );
    assert_eq!(
        (&sent[1]["ContentVariables"], sent[1].get("Body")),
        (&json!(r#"{"1":"cake"}"#), None)
    );
    assert_eq!(sent[2], json!({"chat_id": 7001, "text": "Your cake is ready."}));
}

#[tokio::test]
async fn telegram_polls_confirms_what_is_stored_and_takes_no_webhook() {
    let yaml = PROJECT.replace(
        "kind: telegram, token_env: TOKEN, secret_env: SECRET",
        "kind: telegram, token_env: TOKEN, polling: true",
    );
    let (rig, wire) = (Setup { yaml, ..Setup::new().await }.start().await, Wire::Telegram);
    let offer =
        |rig: &Rig, body: String| rig.service().script.lock().updates.push(body.parse().unwrap());
    assert_eq!(wire.deliver(&rig, 1, &wire.text(1, "hello")).await, 401);
    offer(&rig, json!({"update_id": 1, "message": "unreadable"}).to_string());
    offer(&rig, wire.text(2, "hello"));
    let menu = rig.service().accepted(1).await.remove(0);
    assert_eq!(menu.path, format!("/bot{TOKEN}/sendMessage"));

    let rig = rig.restart().await;
    rig.gateway.reload(rig.setup.project(&rig.setup.yaml)).await.unwrap();
    offer(&rig, wire.press(3, &menu, 0));
    assert_eq!(wire.received(&rig, 2).await, ["Which cake?", "What shall it say?"]);
    eventually(async || {
        let script = rig.service().script.lock();
        (script.updates.is_empty() && script.presses_answered == ["q1"]).then_some(())
    })
    .await;
}
