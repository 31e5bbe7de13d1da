//! Channels on which the customer is another agent, and calls us: MCP and A2A.
//!
//! The bearer token is the channel's secret. It picks the channel, and reaches only that channel's conversations.

mod a2a;
pub mod mcp;

use axum::{
    Router,
    routing::{get, post},
};
use http::HeaderMap;
use turnwise_engine::{Channel, format::ChannelKind};
use url::Url;

use crate::{
    Gateway, Secret,
    auth::bearer,
    error::{ApiError, Code},
};

pub(crate) fn routes() -> Router<Gateway> {
    Router::new()
        .route("/mcp", post(mcp::answer))
        .route("/a2a", post(a2a::answer))
        .route("/.well-known/agent-card.json", get(a2a::card))
}

/// One channel of these kinds.
#[derive(Clone)]
pub(crate) struct Door {
    pub kind: ChannelKind,
    /// As the engine knows it, but for the customer.
    pub channel: Channel,
    pub secret: Secret,
    pub description: String,
    pub public_url: Option<Url>,
}

impl Door {
    /// The project's first channel of this kind.
    fn first(gateway: &Gateway, kind: ChannelKind) -> Result<Door, ApiError> {
        let door = gateway.0.channels.load().doors().find(|door| door.kind == kind).cloned();
        door.ok_or_else(|| ApiError::new(Code::NotFound, "the project has no channel of this kind"))
    }

    /// The channel that a request's token opens.
    fn opened(gateway: &Gateway, kind: ChannelKind, headers: &HeaderMap) -> Result<Door, ApiError> {
        Door::first(gateway, kind)?;
        let opens = |door: &&Door| {
            door.kind == kind && bearer(headers).is_some_and(|token| door.secret.matches(token))
        };
        let door = gateway.0.channels.load().doors().find(opens).cloned();
        door.ok_or_else(|| {
            ApiError::new(
                Code::Unauthorized,
                "send the channel's secret as `Authorization: Bearer SECRET`",
            )
        })
    }
}
