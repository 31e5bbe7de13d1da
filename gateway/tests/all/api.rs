//! Messages, reads, keys and limits.

use http::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::rig::*;

#[tokio::test]
async fn a_conversation_runs_to_its_result() {
    let rig = Rig::start().await;
    let mut turn = rig.say("c", "hello").await;
    assert_eq!(turn["messages"][0]["buttons"].take()[0], json!({"id": "lemon", "label": "Lemon"}));
    let expected = json!({
        "messages": [{"seq": 2, "role": "assistant", "text": "Which cake?", "buttons": null}],
        "owner": {"kind": "flow", "name": "order"}, "node": "which", "status": "waiting", "call_control": null,
    });
    assert_eq!(turn, expected);

    rig.post("/c/messages", json!({"button": "lemon", "of": 2})).await;
    assert_eq!(rig.say("c", "Cheers").await["status"], "completed");
    let (_, view) = rig.get("/c").await;
    assert_eq!(view["variables"], json!({"cake": "lemon", "note": "Cheers"}));
    assert_eq!(view["execution"], json!({"outcome": "ordered", "result": {"cake": "lemon"}}));
    assert_eq!((&view["transfers"], &view["gates"]), (&json!(0), &json!([])));
}

#[tokio::test]
async fn the_same_id_gets_the_same_answer_across_a_restart() {
    let rig = Rig::start().await;
    let message = json!({"id": "m1", "text": "hello"});
    let first = rig.post("/c/messages", message.clone()).await;
    rig.say("c", "Lemon").await;
    let rig = rig.restart().await;
    assert_eq!(rig.post("/c/messages", message.clone()).await, first);
    assert_eq!(
        rig.post("/c/messages?wait=false", message).await,
        (202, json!({"duplicate": true}))
    );
    assert_eq!(rig.transcript("c").await.len(), 4);
}

#[tokio::test]
async fn without_waiting_the_answer_comes_before_the_turn_ends() {
    let rig = Rig::start().await;
    assert_eq!(
        rig.post("/c/messages?wait=false", json!({"text": "agent"})).await,
        (202, json!({"duplicate": false}))
    );
    assert_eq!(rig.transcript("c").await, ["agent"]);
    rig.setup.model.0.add_permits(1);
    eventually(async || (rig.transcript("c").await == ["agent", "Hello there."]).then_some(()))
        .await;
}

#[tokio::test]
async fn transcripts_and_lists_are_paged() {
    let rig = Rig::start().await;
    for (id, text) in
        [("a", "hello"), ("b", "person"), ("c", "hello"), ("d", "template"), ("a", "Lemon")]
    {
        rig.say(id, text).await;
    }
    let (_, first) = rig.get("/a/transcript?limit=3").await;
    assert_eq!(
        (texts(&first).len(), &first["next"], &first["messages"][0]["role"]),
        (3, &json!(3), &json!("customer"))
    );
    let (_, last) = rig.get("/a/transcript?after=3").await;
    assert_eq!((texts(&last), &last["next"]), (vec!["What shall it say?".into()], &Value::Null));

    let list = async |query: &str| {
        let (_, page) = rig.get(&format!("?{query}")).await;
        let ids =
            page["conversations"].as_array().unwrap().iter().map(|row| row["id"].as_str().unwrap());
        (String::from_iter(ids), page["next"].as_str().map(str::to_owned))
    };
    let (ids, next) = list("limit=3").await;
    assert_eq!(ids, "abc");
    assert_eq!(list(&format!("after={}", next.unwrap())).await, ("d".into(), None));
    for (query, ids) in [
        ("owner=order&status=waiting", "ac"),
        ("owner=human", "b"),
        ("queue=counter", "b"),
        ("queue=x", ""),
    ] {
        assert_eq!(list(query).await.0, ids, "{query}");
    }
}

#[tokio::test]
async fn an_erased_conversation_is_gone() {
    let rig = Rig::start().await;
    rig.say("c", "hello").await;
    assert_eq!(answer(rig.request(KEY, Method::DELETE, "/c")).await.0, 204);
    assert_eq!((rig.get("/c").await.0, rig.get("/c/transcript").await.0), (404, 404));
    for action in ["take_over", "say", "release", "approve", "reject", "cancel", "reset"] {
        assert_eq!(rig.post("/c/operator", json!({"action": action, "text": "Hi."})).await.0, 404);
    }
    assert_eq!(answer(rig.request(KEY, Method::DELETE, "/c")).await.0, 404);
}

#[tokio::test]
async fn every_route_under_v1_needs_the_key() {
    let rig = Rig::start().await;
    let (_, document) = answer(rig.client.get(format!("{}/openapi.json", rig.url))).await;
    let paths =
        document["paths"].as_object().unwrap().iter().filter(|(path, _)| path.starts_with("/v1"));
    let routes = Vec::from_iter(paths.flat_map(|(path, item)| {
        item.as_object().unwrap().keys().map(move |method| (path, method))
    }));
    assert!(routes.len() >= 7);
    for (path, method) in routes {
        let request = || {
            rig.client.request(method.to_uppercase().parse().unwrap(), format!("{}{path}", rig.url))
        };
        let wrong =
            ["", "the-api-ke", "the-api-keyy", SECRET].map(|key| request().bearer_auth(key));
        for request in wrong.into_iter().chain([request(), request().header("authorization", KEY)])
        {
            let (status, body) = answer(request).await;
            assert_eq!(
                (status, &body["error"]["code"]),
                (401, &json!("unauthorized")),
                "{method} {path}"
            );
        }
    }
}

#[tokio::test]
async fn bad_requests_get_one_shape_that_names_the_cause() {
    let rig = Rig::start().await;
    let post = |body: String| rig.request(KEY, Method::POST, "/c/messages").body(body);
    let get = |path: &str| rig.request(KEY, Method::GET, path);
    for (request, status, cause) in [
        (post("{\"text\": ".into()), 400, "line 1 column 9"),
        (post("[null, \"hello\"]".into()), 400, "JSON object"),
        (post("{}".into()), 400, "exactly one of"),
        (post(json!({"text": "a", "event": "b"}).to_string()), 400, "exactly one of"),
        (
            post(json!({"text": "a", "customer": {"id": "x"}}).to_string()),
            400,
            "unknown field `customer`",
        ),
        (
            post(format!("{{\"text\": \"a\", \"data\": {}", "[".repeat(100_000))),
            400,
            "recursion limit",
        ),
        (post(json!({"text": "a".repeat(70_000)}).to_string()), 413, "65536"),
        (get("?status=asleep"), 400, "status"),
        (get("?limit=0"), 400, "1 to 1000"),
        (get("?after=nowhere"), 400, "cursor"),
        (get("/%ff"), 400, "UTF-8"),
        (get("/c"), 404, "no such conversation"),
        (get("/c/nothing"), 404, "no such route"),
        (get("/c/messages"), 405, "Allow"),
    ] {
        let (got, body) = answer(request).await;
        assert!(
            got == status && body["error"]["message"].as_str().unwrap().contains(cause),
            "{cause}: {got} {body}"
        );
    }
    assert_eq!(answer(post("\u{feff}\r\n{\"text\": \"hello\"}".into())).await.0, 200);
}

#[tokio::test]
async fn a_body_past_the_limit_gets_413_whether_or_not_its_end_is_sent() {
    let rig = Rig::start().await;
    let chunks =
        format!("Transfer-Encoding: chunked\r\n\r\n500000\r\n{}", " ".repeat((4 << 20) + 1));
    let sent_whole = format!("Content-Length: 30000000\r\n\r\n{}", " ".repeat(30_000_000));
    for path in ["/v1/conversations/c/messages", "/channels/slack"] {
        for rest in ["Content-Length: 5000000\r\n\r\n", &chunks, &sent_whole] {
            let mut socket =
                tokio::net::TcpStream::connect(&rig.url["http://".len()..]).await.unwrap();
            let request =
                format!("POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {KEY}\r\n{rest}");
            socket.write_all(request.as_bytes()).await.unwrap();
            let mut status = [0; 12];
            socket.read_exact(&mut status).await.unwrap();
            assert_eq!(&status, b"HTTP/1.1 413");
        }
    }
}

#[tokio::test]
async fn a_head_past_the_limit_gets_431() {
    let rig = Rig::start().await;
    let request = rig.request(KEY, Method::GET, "").header("x-padding", "a".repeat(66_000));
    assert_eq!(answer(request).await.0, 431);
}

#[tokio::test]
async fn a_busy_conversation_gets_429_and_a_full_process_503() {
    let mut setup = Setup::new().await;
    (setup.settings.max_inputs_per_conversation, setup.settings.max_inputs) = (2, 3);
    let rig = setup.start().await;
    for (id, status) in [("a", 202), ("a", 202), ("a", 429), ("b", 202), ("c", 503)] {
        let request = rig.request(KEY, Method::POST, &format!("/{id}/messages?wait=false"));
        let response = request.json(&json!({"text": "agent"})).send().await.unwrap();
        assert_eq!(
            (response.status().as_u16(), response.headers().contains_key("retry-after")),
            (status, status > 400)
        );
    }
    rig.setup.model.0.add_permits(10);
    rig.gateway.turnwise().settle().await.unwrap();
    assert_eq!(texts(&rig.say("c", "hello").await), ["Which cake?"]);
}

#[tokio::test]
async fn a_shutdown_answers_the_request_that_is_under_way() {
    let rig = Rig::start().await;
    let turn = tokio::spawn(answer(
        rig.request(KEY, Method::POST, "/c/messages").json(&json!({"text": "agent"})),
    ));
    eventually(async || (rig.get("/c").await.0 == 200).then_some(())).await;
    let (model, address) = (rig.setup.model.clone(), rig.url["http://".len()..].to_owned());
    let stopping = tokio::spawn(rig.stop());
    eventually(async || tokio::net::TcpStream::connect(&address).await.err()).await;
    model.0.add_permits(1);
    assert_eq!(texts(&turn.await.unwrap().1), ["Hello there."]);
    stopping.await.unwrap();
}
