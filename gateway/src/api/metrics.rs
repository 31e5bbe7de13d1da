//! `/metrics`. It shows the names of flows, tools and channels, so it is not for strangers.

use std::{net::SocketAddr, time::Duration};

use axum::{
    Router,
    extract::{ConnectInfo, FromRequestParts, State},
    routing::get,
};
use http::{
    header::{CONTENT_TYPE, HOST},
    request::Parts,
};
use tokio::time::timeout;
use url::{Host, Url};

use crate::{
    Gateway,
    auth::{Business, bearer},
    error::{ApiError, Code},
    telemetry::Metrics,
};

const PROXY_HEADERS: [&str; 4] = ["forwarded", "via", "x-forwarded-for", "x-real-ip"];

pub fn routes(metrics: Metrics) -> Router<Gateway> {
    let render = async move |_: Scraper, State(gateway): State<Gateway>| {
        // The outbox's length comes from the store, and metrics matter most while that is away.
        let _ = timeout(Duration::from_secs(1), gateway.turnwise().publish_metrics()).await;
        ([(CONTENT_TYPE, "text/plain; version=0.0.4")], metrics.render())
    };
    Router::new().route("/metrics", get(render))
}

/// Admits the metrics' key and the API key. While the metrics have no key, it admits this machine too.
struct Scraper;

impl FromRequestParts<Gateway> for Scraper {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, gateway: &Gateway) -> Result<Self, ApiError> {
        let is_admitted = match gateway.0.options.keys.metrics() {
            Some(key) => bearer(&parts.headers).is_some_and(|given| key.matches(given)),
            None => is_from_this_machine(parts),
        };
        if is_admitted || Business::from_request_parts(parts, gateway).await.is_ok() {
            return Ok(Scraper);
        }
        let advice = "send the metrics' key or the API key as `Authorization: Bearer KEY`";
        Err(ApiError::new(Code::Unauthorized, advice))
    }
}

/// A proxy on this machine is a local peer as well. It shows by its headers, or by the name that was asked for.
fn is_from_this_machine(request: &Parts) -> bool {
    let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
    let host = request.headers.get(HOST).and_then(|host| host.to_str().ok());
    let asked = host.and_then(|host| Url::parse(&format!("http://{host}")).ok());
    let is_local_name = asked.as_ref().and_then(Url::host).is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback() || address.is_unspecified(),
        Host::Ipv6(address) => address.is_loopback() || address.is_unspecified(),
    });
    peer.is_some_and(|peer| peer.ip().to_canonical().is_loopback())
        && is_local_name
        && !PROXY_HEADERS.iter().any(|name| request.headers.contains_key(*name))
}
