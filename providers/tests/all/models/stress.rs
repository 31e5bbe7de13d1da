//! Servers that fail, stall or are busy.

use std::{io, sync::Arc, time::Duration};

use futures::{FutureExt, future::join_all};
use parking_lot::Mutex;
use serde_json::json;
use turnwise_actors::{Model, Preview};
use turnwise_engine::model::{ModelError, ModelRequest, Usage};

use super::{
    PRIVATE, ask, failure, offer, provider, request,
    server::{Reply, Server, delta, finish},
    watch,
};

#[tokio::test]
async fn passing_failures_are_retried_in_every_servers_form() {
    let failures = [
        Reply::raw(429, "text/html", "<h1>Slow down</h1>"),
        Reply::json(503, json!([{"error": {"code": 503, "status": "UNAVAILABLE"}}])),
        Reply::json(200, json!({"error": {"code": 502, "message": "Provider returned error"}})),
        Reply::json(
            400,
            json!({"error": {"code": "tool_use_failed", "failed_generation": "<function=x>"}}),
        ),
        Reply::raw(200, "application/json", "{\"choices\": ["),
        Reply::json(200, json!({"choices": []})),
    ];
    join_all(failures.map(async |failure| {
        let server = Server::start([failure, Reply::text("Hi.")]).await;
        assert_eq!(ask(&server.request(json!({}))).await.unwrap().say, "Hi.");
    }))
    .await;
}

#[tokio::test]
async fn lasting_failures_are_not_retried_and_say_what_to_do() {
    for (status, error, advice) in [
        (401, json!({"code": "invalid_api_key", "message": PRIVATE}), "check the key"),
        (429, json!({"code": "insufficient_quota"}), "billing"),
        (404, json!({"code": 404, "message": PRIVATE}), "the model's name"),
        (
            400,
            json!({"message": "This model is only supported in v1/responses"}),
            "`api: responses`",
        ),
        (400, json!({"code": PRIVATE, "param": "messages[1].content"}), "messages[1].content"),
    ] {
        let server = Server::start([Reply::json(status, json!({"error": error}))]).await;
        let error = failure(ask(&server.request(json!({}))).await);
        assert!(error.contains(advice) && error.contains(&status.to_string()), "{error}");
        assert_eq!(server.received().len(), 1);
    }
}

#[tokio::test]
async fn retries_end_and_their_pauses_grow() {
    let server = Server::start([Reply::json(500, json!({}))]).await;
    assert!(failure(ask(&server.request(json!({}))).await).contains("500"));
    let received = server.received();
    assert_eq!(received.len(), 4);
    assert!(received[3].at - received[2].at >= Duration::from_millis(500));
}

#[tokio::test]
async fn retry_after_is_obeyed() {
    let server =
        Server::start([Reply::json(429, json!({})).header("retry-after", "1"), Reply::text("Hi.")])
            .await;
    ask(&server.request(json!({}))).await.unwrap();
    let received = server.received();
    assert!(received[1].at - received[0].at >= Duration::from_secs(1));
}

#[tokio::test]
async fn a_long_retry_after_goes_to_the_fallback_at_once() {
    for wait in ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let busy = Server::start([Reply::json(429, json!({})).header("retry-after", wait)]).await;
        let spare = Server::start([Reply::text("Hi.")]).await;
        let models = json!({"default": busy.entry(json!({"fallback": "spare"})), "spare": spare.entry(json!({}))});
        assert_eq!(ask(&request(models)).await.unwrap().say, "Hi.");
        assert_eq!(busy.received().len(), 1);
    }
}

#[tokio::test]
async fn a_model_that_never_answers_times_out() {
    for reply in [Reply::text("Late.").held(), Reply::text("Endless.").stalling()] {
        let server = Server::start([reply]).await;
        assert_eq!(
            ask(&server.request(json!({"timeout": "200ms"}))).await,
            Err(ModelError::Timeout)
        );
    }
}

#[tokio::test]
async fn a_stream_that_breaks_off_fails_or_stalls_is_taken_back_and_asked_again() {
    let half = || delta(json!({"content": "Half a"}));
    let failures = [
        Reply::events([half()]),
        Reply::events([half(), json!({"error": {"code": 502, "message": "gone"}})]),
        Reply::events([half()]).stalling(),
    ];
    join_all(failures.map(async |failure| {
        let server = Server::start([
            failure,
            Reply::events([delta(json!({"content": "Whole."})), finish("stop")]),
        ])
        .await;
        let (decision, fragments) = watch(&server.request(json!({"timeout": "12s"}))).await;
        assert_eq!(decision.unwrap().say, "Whole.");
        assert_eq!(fragments, ["Half a", "<reset>", "Whole."]);
    }))
    .await;
}

#[tokio::test]
async fn a_garbled_answer_is_asked_for_once_more_and_every_token_is_counted() {
    let weak = Server::start([Reply::text("{\"name\": \"made_up\", \"arguments\": {}}")]).await;
    let spare = Server::start([Reply::text("Hi.")]).await;
    let models = json!({"default": weak.entry(json!({"fallback": "spare"})), "spare": spare.entry(json!({}))});
    let decision =
        ask(&ModelRequest { tools: vec![offer("status")], ..request(models) }).await.unwrap();
    assert_eq!((decision.say.as_str(), weak.received().len()), ("Hi.", 2));
    assert_eq!(decision.usage, Usage { input_tokens: 30, output_tokens: 9 });
}

#[tokio::test]
async fn calls_beyond_the_limit_wait_and_the_queue_is_bounded() {
    let server = Server::start([Reply::text("Hi.").held()]).await;
    let (model, preview, request) =
        (provider(&[]), Preview::default(), server.request(json!({"max_in_flight": 2})));
    let mut calls: Vec<_> = (0..10_002).map(|_| model.decide(&request, &preview)).collect();
    for call in &mut calls {
        assert!(tokio::task::unconstrained(call).now_or_never().is_none());
    }
    assert!(failure(model.decide(&request, &preview).await).contains("raise `max_in_flight`"));

    calls.truncate(5);
    let release = async {
        server.has_received(2).await;
        tokio::time::sleep(Duration::from_millis(100)).await;
        assert_eq!(server.received().len(), 2);
        server.release();
    };
    let (answers, ()) = tokio::join!(join_all(calls), release);
    assert!(answers.iter().all(Result::is_ok));
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
async fn nothing_that_a_server_quotes_reaches_the_log() {
    let log = Log::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::DEBUG)
        .with_writer(move || writer.clone());
    // Global, since tests on other threads would otherwise mark these events as of interest to nobody.
    tracing::subscriber::set_global_default(subscriber.finish()).unwrap();
    for reply in [
        Reply::raw(200, "application/json", PRIVATE),
        Reply::raw(200, "text/event-stream", format!("data: {PRIVATE}\n\n")),
        Reply::raw(500, "text/plain", PRIVATE),
        Reply::json(400, json!({"error": {"message": PRIVATE, "code": 400}})),
        Reply::json(200, json!({"choices": PRIVATE})),
    ] {
        let server = Server::start([reply]).await;
        let entry = server.entry(json!({"retries": 0, "fallback": "same"}));
        let request =
            request(json!({"default": entry, "same": server.entry(json!({"retries": 0}))}));
        failure(ask(&request).await);
        failure(watch(&request).await.0);
    }
    let log = String::from_utf8_lossy(&log.0.lock()).into_owned();
    assert!(log.contains("asking the fallback model") && !log.contains("4111-1111"), "{log}");
}

#[tokio::test]
async fn a_web_page_is_named_as_one_and_an_answer_that_is_only_labelled_so_is_read() {
    const HTML: &str = "text/html; charset=utf-8";
    let page = Reply::raw(200, HTML, format!("\n<!doctype html><p>{PRIVATE}</p>"));
    let server = Server::start([page]).await;
    let request = server.request(json!({"retries": 0}));
    for error in [failure(ask(&request).await), failure(watch(&request).await.0)] {
        assert!(error.contains("answered with a web page"), "{error}");
    }

    let whole = json!({"choices": [{"message": {"content": "Hi."}}]});
    let replies = [whole.to_string(), format!("data: {whole}\n\n")];
    let server = Server::start(replies.map(|body| Reply::raw(200, HTML, body))).await;
    let request = server.request(json!({"retries": 0}));
    assert_eq!(ask(&request).await.unwrap().say, "Hi.");
    assert_eq!(watch(&request).await.0.unwrap().say, "Hi.");
}
