//! The `web` channel, as a stranger's browser meets it.

use serde_json::{Value, json};

use crate::rig::{PROJECT, Rig, Setup, answer, eventually};

const SHOP: &str = "https://shop.example";

async fn setup(settings: &str) -> Setup {
    let yaml =
        PROJECT.replace("channels:\n", &format!("channels:\n  web: {{kind: web, {settings}}}\n"));
    Setup { yaml, ..Setup::new().await }
}

async fn start() -> Rig {
    setup("origins: ['HTTPS://Shop.example:443/']").await.start().await
}

fn token(visitor: u32) -> String {
    format!("{visitor:032}")
}

fn post(rig: &Rig, visitor: u32, body: Value) -> reqwest::RequestBuilder {
    rig.client
        .post(format!("{}/channels/web/messages", rig.url))
        .bearer_auth(token(visitor))
        .json(&body)
}

fn write(rig: &Rig, visitor: u32, text: &str) -> reqwest::RequestBuilder {
    post(rig, visitor, json!({"id": text, "content": {"text": text}}))
}

async fn status(request: reqwest::RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

fn events(rig: &Rig, token: &str, after: u64) -> reqwest::RequestBuilder {
    rig.client.get(format!("{}/channels/web/events?after={after}", rig.url)).bearer_auth(token)
}

async fn heard_until(events: reqwest::RequestBuilder, last: &str) -> String {
    let (mut stream, mut heard) = (events.send().await.unwrap(), String::new());
    while !heard.contains(last) {
        heard += &String::from_utf8_lossy(&stream.chunk().await.unwrap().unwrap());
    }
    heard
}

async fn only_conversation(rig: &Rig) -> String {
    rig.get("").await.1["conversations"][0]["id"].as_str().unwrap().into()
}

#[tokio::test]
async fn a_token_opens_its_own_conversation_and_nothing_else() {
    let rig = start().await;
    assert_eq!(status(write(&rig, 1, "hello")).await, 202);
    let id = only_conversation(&rig).await;

    assert!(heard_until(events(&rig, &token(1), 0), "Which cake?").await.contains("hello"));
    assert!(!heard_until(events(&rig, &token(1), 1), "Which cake?").await.contains("hello"));
    assert_eq!(status(events(&rig, &token(2), 0)).await, 404);
    assert_eq!(status(events(&rig, id.strip_prefix("web:").unwrap(), 0)).await, 404);
    assert_eq!(status(events(&rig, "short", 0)).await, 401);
    assert_eq!(status(rig.request(&token(1), http::Method::GET, &format!("/{id}"))).await, 401);
}

#[tokio::test]
async fn a_visitor_hears_no_note_and_no_operators_name() {
    let rig = start().await;
    status(write(&rig, 1, "person")).await;
    let path = format!("/{}/operator", only_conversation(&rig).await);
    rig.post(&path, json!({"action": "say", "text": "Here I am.", "operator": "Roberta"})).await;
    let heard = heard_until(events(&rig, &token(1), 0), "Here I am.\",\"buttons\":[]}").await;
    assert!(!heard.contains("Roberta") && !heard.contains("Wants a person"), "{heard}");
}

#[tokio::test]
async fn a_visitor_sends_no_event_no_data_and_no_page_that_was_not_asked_for() {
    let rig = start().await;
    let send = |body| status(post(&rig, 1, body));
    assert_eq!(send(json!({"id": "1", "content": {"event": "cake_ready"}})).await, 400);
    assert_eq!(send(json!({"id": "2", "content": {"text": "hi"}, "data": {}})).await, 400);
    assert_eq!(send(json!({"id": "3", "content": {"page": "<p>"}})).await, 403);
    assert_eq!(rig.get("").await.1["conversations"], json!([]));
}

#[tokio::test]
async fn a_yes_that_was_written_before_a_confirmation_does_not_answer_it() {
    let rig = start().await;
    status(write(&rig, 1, "menu")).await;
    status(post(&rig, 1, json!({"id": "old", "content": {"text": "yes"}, "age_ms": 3_600_000})))
        .await;
    let id = only_conversation(&rig).await;
    let said = eventually(async || {
        Some(rig.transcript(&id).await).filter(|it| it.contains(&"yes".into()))
    });
    assert!(!said.await.contains(&"Ordered.".into()));
}

#[tokio::test]
async fn only_the_listed_origins_are_let_in() {
    let rig = start().await;
    for origin in ["https://shop.example.org", "http://shop.example", "null"] {
        assert_eq!(status(write(&rig, 1, "hello").header("origin", origin)).await, 403, "{origin}");
    }
    assert_eq!(rig.get("").await.1["conversations"], json!([]));
    let allowed = write(&rig, 1, "hello").header("origin", SHOP).send().await.unwrap();
    assert_eq!(allowed.status(), 202);
    assert_eq!(allowed.headers()["access-control-allow-origin"], SHOP);

    let preflight =
        rig.client.request(http::Method::OPTIONS, allowed.url().clone()).header("origin", SHOP);
    assert_eq!(preflight.send().await.unwrap().headers()["access-control-allow-origin"], SHOP);
}

#[tokio::test]
async fn what_is_no_origin_stops_the_start() {
    for origin in ["shop.example", "https://shop.example/help", "https://*.shop.example"] {
        let error = setup(&format!("origins: ['{origin}']")).await.try_start().await.err().unwrap();
        assert!(error.to_string().contains(origin), "{error}");
    }
}

/// Sends until a limit is met, and gives how many passed and what the refusal said.
async fn until_refused(request: impl Fn(u32) -> reqwest::RequestBuilder) -> (u32, String) {
    for count in 0..250 {
        if let (429, refusal) = answer(request(count)).await {
            return (count, refusal["error"]["message"].to_string());
        }
    }
    panic!("no limit was met");
}

#[tokio::test]
async fn one_conversation_is_limited_in_its_rate() {
    let rig = start().await;
    let (passed, refusal) = until_refused(|count| write(&rig, 1, &count.to_string())).await;
    assert!(passed >= 30 && refusal.contains("messages"), "{passed} {refusal}");
    assert_eq!(status(write(&rig, 2, "hello")).await, 202);
}

#[tokio::test]
async fn one_network_begins_only_so_many_conversations() {
    let rig = start().await;
    let from =
        |address: String, visitor| write(&rig, visitor, "hello").header("x-forwarded-for", address);
    let (passed, refusal) =
        until_refused(|it| from(format!("192.0.2.{it}, 2001:db8::{it}"), it)).await;
    assert!(passed >= 30 && refusal.contains("new conversations"), "{passed} {refusal}");
    assert_eq!(status(from("2001:db8::1".into(), 0)).await, 202, "those that have begun go on");
    assert_eq!(status(from("2001:db8:1::1".into(), 999)).await, 202);
}

#[tokio::test]
async fn a_named_header_tells_visitors_apart() {
    let rig = setup("visitor_header: CF-Connecting-IP").await.start().await;
    let from = |address, visitor| write(&rig, visitor, "hello").header("cf-connecting-ip", address);
    until_refused(|visitor| from("192.0.2.1", visitor)).await;
    assert_eq!(status(from("192.0.2.2", 999)).await, 202);
}
