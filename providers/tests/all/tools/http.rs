use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket},
};
use turnwise_providers::tools::Toolbox;

use super::{caller, outcome, start};

const KEY: &str = "s3cret/key+1";

/// A backend that answers with these bytes, one connection each, and then takes requests without answering.
struct Backend {
    url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Backend {
    async fn start(answers: impl IntoIterator<Item = Vec<u8>>) -> Backend {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let backend = Backend {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let (requests, answers) = (backend.requests.clone(), Vec::from_iter(answers));
        tokio::spawn(async move {
            for answer in answers {
                let (mut socket, _) = listener.accept().await.unwrap();
                let mut request = Vec::new();
                while !is_whole(&request) && socket.read_buf(&mut request).await.unwrap() > 0 {}
                requests.lock().push(String::from_utf8(request).unwrap());
                // The client hangs up on an answer that is too long.
                socket.write_all(&answer).await.ok();
            }
            std::future::pending::<()>().await
        });
        backend
    }

    async fn called(&self, method: &str) -> Value {
        call(json!({"http": {"method": method, "url": format!("{}/orders", self.url)}})).await
    }
}

fn is_whole(request: &[u8]) -> bool {
    String::from_utf8_lossy(request).split_once("\r\n\r\n").is_some_and(|(head, body)| {
        let length =
            head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        body.len() >= length.unwrap_or(0)
    })
}

fn answer(status: u16, header: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    let head = format!(
        "HTTP/1.1 {status} X\r\n{header}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

const JSON: &str = "content-type: application/json";
const TEXT: &str = "content-type: text/plain";

async fn call(tool: Value) -> Value {
    let toolbox = Toolbox::with_environment([("SHOP_KEY", KEY)].into_iter().collect());
    outcome(&start(caller(tool), toolbox, Default::default()).await.unwrap(), "a/b \"c\"").await
}

#[tokio::test]
async fn a_request_carries_its_values_its_secret_and_an_idempotency_key() {
    let backend = Backend::start([answer(201, JSON, r#"{"id": 7}"#)]).await;
    let http = json!({
        "method": "POST",
        "url": format!("{}/orders/{{{{ args.text }}}}", backend.url),
        "headers": {"Authorization": "Bearer {{ env.SHOP_KEY }}"},
        "body": {"note": "{{ args.text }}", "key": "{{ idempotency_key }}"},
    });
    assert_eq!(call(json!({"http": http})).await, json!({"result": {"id": 7}}));
    let request = backend.requests.lock()[0].clone();
    let body: Value = serde_json::from_str(request.split_once("\r\n\r\n").unwrap().1).unwrap();
    assert!(request.starts_with("POST /orders/a%2Fb%20%22c%22 "), "{request}");
    assert!(request.contains(&format!("authorization: Bearer {KEY}\r\n")), "{request}");
    assert!(
        request.contains(&format!("idempotency-key: {}\r\n", body["key"].as_str().unwrap())),
        "{request}"
    );
    assert_eq!(body["note"], "a/b \"c\"");
}

#[tokio::test]
async fn a_body_is_json_or_text_in_its_own_character_set() {
    for (header, body, expected) in [
        (JSON, &b"\xEF\xBB\xBF[1]"[..], json!([1])),
        (TEXT, b"{\"a\": 1}", json!({"a": 1})),
        (TEXT, b"4417", json!("4417")),
        (JSON, b"{broken", json!("{broken")),
        ("content-type: text/plain; charset=iso-8859-1", b"K\xF6ln", json!("Köln")),
        (JSON, b"", json!(null)),
    ] {
        assert_eq!(
            Backend::start([answer(200, header, body)]).await.called("GET").await,
            json!({"result": expected})
        );
    }
}

#[tokio::test]
async fn a_status_outside_2xx_is_an_error_with_its_body() {
    for (status, kind) in [(404, "refused"), (503, "refused"), (500, "error"), (504, "unknown")] {
        let error = Backend::start([answer(status, JSON, r#"{"why": "sold out"}"#)])
            .await
            .called("POST")
            .await;
        assert_eq!(
            [&error["kind"], &error["status"], &error["body"]["why"]],
            [&json!(kind), &json!(status), &json!("sold out")]
        );
    }
}

#[tokio::test]
async fn a_secret_that_the_backend_echoes_is_masked() {
    for status in [200, 401] {
        let echo = json!({"seen": [format!("Bearer {KEY}"), "/?key=s3cret%2Fkey%2B1"]}).to_string();
        let backend = Backend::start([answer(status, JSON, echo)]).await;
        let outcome =
            call(json!({"http": {"url": format!("{}/?key={{{{ env.SHOP_KEY }}}}", backend.url)}}))
                .await
                .to_string();
        assert!(
            !outcome.contains("s3cret") && outcome.matches("[redacted]").count() == 2,
            "{outcome}"
        );
    }
}

#[tokio::test]
async fn a_backend_that_cannot_be_reached_refuses_and_its_url_is_not_quoted() {
    // Bound, so that nobody else has the port, but not listening.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}/?key={{{{ env.SHOP_KEY }}}}", socket.local_addr().unwrap());
    let error = call(json!({"http": {"method": "POST", "url": url}})).await;
    assert!(error["kind"] == "refused" && !error.to_string().contains("s3cret"), "{error}");
}

#[tokio::test]
async fn a_connection_that_breaks_after_sending_leaves_the_outcome_unknown() {
    for sent in [Vec::new(), answer(200, JSON, "[1, 2, 3]").split_last().unwrap().1.to_vec()] {
        let backend = Backend::start([sent]).await;
        assert_eq!(backend.called("POST").await["kind"], "unknown");
        assert_eq!(backend.requests.lock().len(), 1);
    }
}

#[tokio::test]
async fn silence_is_a_timeout_for_a_read_and_unknown_for_a_write() {
    for (method, kind) in [("GET", "timeout"), ("POST", "unknown")] {
        let backend = Backend::start([]).await;
        assert_eq!(
            call(json!({"http": {"method": method, "url": backend.url}, "timeout": "100ms"})).await
                ["kind"],
            kind
        );
    }
}

#[tokio::test]
async fn an_answer_past_the_limit_is_an_error() {
    let error =
        Backend::start([answer(200, TEXT, "x".repeat((1 << 20) + 1))]).await.called("GET").await;
    assert!(error["message"].as_str().unwrap().contains("longer than 1048576 bytes"), "{error}");
}

#[tokio::test]
async fn a_redirect_is_followed_only_within_the_backend_and_never_drops_a_write() {
    let moved = |status| {
        Backend::start([answer(status, "location: /orders/", ""), answer(200, TEXT, "done")])
    };
    for (method, status, second) in
        [("GET", 302, "GET"), ("POST", 307, "POST"), ("POST", 303, "GET")]
    {
        let backend = moved(status).await;
        assert_eq!(backend.called(method).await["result"], "done");
        assert!(backend.requests.lock()[1].starts_with(&format!("{second} /orders/ ")));
    }
    assert_eq!(moved(301).await.called("POST").await["status"], 301);

    let elsewhere = Backend::start([answer(200, TEXT, "done")]).await;
    let backend = Backend::start([answer(307, &format!("location: {}", elsewhere.url), "")]).await;
    assert_eq!(backend.called("GET").await["status"], 307);
    assert!(elsewhere.requests.lock().is_empty());
}
