//! The HTTP API.

mod conversations;
pub mod events;
pub mod extract;
mod messages;
mod metrics;
mod openapi;
mod operator;
pub mod shapes;

use std::sync::Arc;

use axum::{Json, Router, extract::State, routing::get};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Gateway,
    error::{ApiError, Code},
};

pub fn routes(gateway: &Gateway) -> Router<Gateway> {
    let (mut router, document) = OpenApiRouter::new()
        .routes(routes!(messages::send_message))
        .routes(routes!(operator::act_as_operator))
        .routes(routes!(conversations::list_conversations))
        .routes(routes!(conversations::get_conversation, conversations::erase_conversation))
        .routes(routes!(conversations::get_transcript))
        .routes(routes!(events::follow_events))
        .routes(routes!(healthz))
        .routes(routes!(readyz))
        .split_for_parts();
    if let Some(metrics) = gateway.0.options.metrics.clone() {
        router = router.merge(metrics::routes(metrics));
    }
    let document = Arc::new(openapi::complete(document));
    router.route("/openapi.json", get(async move || Json(document)))
}

/// Whether the process is alive
#[utoipa::path(get, path = "/healthz", tag = "health", responses((status = 200, description = "It is.", body = str)))]
async fn healthz() -> &'static str {
    "ok\n"
}

/// Whether the store takes inputs
#[utoipa::path(get, path = "/readyz", tag = "health", responses(
    (status = 200, description = "It does.", body = str),
    (status = 503, description = "The store is full or away, or the gateway is shutting down.", body = ApiError),
))]
async fn readyz(State(gateway): State<Gateway>) -> Result<&'static str, ApiError> {
    // This route needs no key, and the store's own error may name its host.
    let unready = |_| ApiError::new(Code::Unavailable, "inputs are not being taken; see the log");
    gateway.turnwise().ready().await.map_err(unready)?;
    Ok("ok\n")
}
