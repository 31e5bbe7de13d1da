//! Where a request goes, and what goes with it.

use serde_json::json;
use turnwise_actors::{Model, Preview};
use turnwise_engine::model::{ModelError, ModelRequest};

use super::{
    ask, failure, provider, request,
    server::{Reply, Server},
};

async fn not_configured(variables: &[(&str, &str)], request: &ModelRequest) -> String {
    match provider(variables).decide(request, &Preview::default()).await {
        Err(ModelError::NotConfigured(message)) => message,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn with_no_model_the_error_names_the_variables() {
    let message = not_configured(&[], &request(json!({}))).await;
    for variable in ["OPENAI_MODEL", "OPENAI_API_KEY", "OPENAI_BASE_URL"] {
        assert!(message.contains(variable), "{message}");
    }
}

#[tokio::test]
async fn a_bad_setting_is_named_and_nothing_is_sent() {
    let server = Server::start([Reply::text("Hi.")]).await;
    let keyed = server.request(json!({"api_key_env": "SHOP_KEY"}));
    assert!(
        not_configured(&[("OPENAI_API_KEY", "sk-other")], &keyed).await.contains("set SHOP_KEY")
    );
    let broken = not_configured(&[("SHOP_KEY", "sk-one\ntwo")], &keyed).await;
    assert!(broken.contains("SHOP_KEY") && !broken.contains("sk-one"), "{broken}");
    let variables =
        [("OPENAI_MODEL", "small"), ("OPENAI_BASE_URL", &server.url["http://".len()..])];
    assert!(
        not_configured(&variables, &request(json!({})))
            .await
            .contains("OPENAI_BASE_URL is not an HTTP URL")
    );
    assert!(server.received().is_empty());
}

#[tokio::test]
async fn the_environment_alone_configures_a_model() {
    let server = Server::start([Reply::text("Hi.")]).await;
    let url = format!("{}/?api-version=2", server.url);
    let model = provider(&[
        ("OPENAI_MODEL", "small"),
        ("OPENAI_BASE_URL", &url),
        ("OPENAI_API_KEY", "sk-one\r\n"),
    ]);
    assert_eq!(model.decide(&request(json!({})), &Preview::default()).await.unwrap().say, "Hi.");
    let received = &server.received()[0];
    assert_eq!(received.uri, "/v1/chat/completions?api-version=2");
    assert_eq!(received.headers["authorization"], "Bearer sk-one");
    assert_eq!(
        received.body.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["model", "messages"]
    );
}

#[tokio::test]
async fn a_key_goes_only_to_the_server_that_it_was_set_for() {
    let (usual, own) =
        (Server::start([Reply::text("")]).await, Server::start([Reply::text("Hi.")]).await);
    let model = provider(&[
        ("OPENAI_BASE_URL", &usual.url),
        ("OPENAI_API_KEY", "sk-usual"),
        ("OPENAI_ADMIN_KEY", "sk-admin"),
        ("SHOP_KEY", "sk-shop"),
    ]);
    for settings in [json!({}), json!({"api_key_env": "SHOP_KEY"})] {
        model.decide(&own.request(settings), &Preview::default()).await.unwrap();
    }
    let received = own.received();
    assert!(!received[0].headers.contains_key("authorization"));
    assert_eq!(received[1].headers["authorization"], "Bearer sk-shop");
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Server::start([Reply::text("Hi.")]).await;
    let location = format!("{}/chat/completions", elsewhere.url);
    let server =
        Server::start([Reply::raw(307, "text/plain", "").header("location", &location)]).await;
    assert!(failure(ask(&server.request(json!({}))).await).contains("307"));
    assert!(elsewhere.received().is_empty());
}

#[tokio::test]
async fn settings_are_sent_under_their_own_names() {
    let server = Server::start([Reply::text("Hi.")]).await;
    let settings =
        json!({"temperature": 0.5, "max_completion_tokens": 99, "reasoning_effort": "low"});
    ask(&server.request(settings.clone())).await.unwrap();
    let body = &server.received()[0].body;
    assert!(settings.as_object().unwrap().iter().all(|(key, value)| body[key] == *value));
    assert!(body.get("max_tokens").is_none());
}
