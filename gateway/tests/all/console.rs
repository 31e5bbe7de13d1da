//! Who may use the console's routes. What they show is tested in a browser.

use http::Method;
use serde_json::Value;

use crate::rig::{KEY, Rig, answer};

async fn call(rig: &Rig, method: Method, path: &str, key: &str) -> (u16, Value) {
    answer(rig.client.request(method, format!("{}{path}", rig.url)).bearer_auth(key)).await
}

#[tokio::test]
async fn every_route_needs_a_key_and_an_operators_reaches_only_the_inbox() {
    let rig = Rig::start().await;
    let (_, document) = call(&rig, Method::GET, "/console/api/openapi.json", "").await;
    let mut open_to_operators = Vec::new();
    for (path, operations) in document["paths"].as_object().unwrap() {
        for method in
            operations.as_object().unwrap().keys().filter(|_| path.starts_with("/console"))
        {
            let method: Method = method.to_uppercase().parse().unwrap();
            let status = async |key| {
                let request = rig.client.request(method.clone(), format!("{}{path}", rig.url));
                request.bearer_auth(key).send().await.unwrap().status().as_u16()
            };
            assert_eq!(status("wrong").await, 401, "{method} {path}");
            if !matches!(status("anas-key").await, 401 | 403) {
                open_to_operators.push(path.as_str());
            }
        }
    }
    open_to_operators.sort();
    assert_eq!(open_to_operators, ["/console/api/inbox/events", "/console/api/session"]);
}

#[tokio::test]
async fn a_ticket_is_traded_once_for_a_key_that_opens_this_gateway_alone() {
    let rig = Rig::start().await;
    let ticket = rig.gateway.sign_in_ticket();
    let redeem = async |ticket| call(&rig, Method::POST, "/console/api/session", ticket).await;
    assert_eq!(redeem("wrong").await.0, 401);
    let (_, redeemed) = redeem(ticket.expose()).await;
    assert_eq!(redeem(ticket.expose()).await.0, 401);

    let key = redeemed["key"].as_str().unwrap();
    assert_ne!(key, KEY);
    assert_eq!(call(&rig, Method::GET, "/console/api/blueprint", key).await.0, 200);
    let another = Rig::start().await;
    assert_eq!(call(&another, Method::GET, "/console/api/blueprint", key).await.0, 401);
}

#[tokio::test]
async fn the_page_has_a_strict_policy_and_is_sent_only_when_it_has_changed() {
    let rig = Rig::start().await;
    let page = rig.client.get(&rig.url).send().await.unwrap();
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"), "{policy}");
    assert!(policy.contains("frame-ancestors 'none'"), "{policy}");

    let again = rig.client.get(&rig.url).header("if-none-match", &page.headers()["etag"]);
    assert_eq!(again.send().await.unwrap().status(), 304);
    assert_eq!(call(&rig, Method::GET, "/console/..%2F..%2FCargo.toml", "").await.0, 404);
}
