//! The `web` channel, which the chat widget talks to.
//!
//! The widget makes up a random token, and the conversation's address is that token's hash. So a token opens one
//! conversation, the id that operators and logs see opens none, and replicas need no shared secret.

mod events;
mod limits;
mod messages;
mod site;
mod visitor;

use axum::{Router, middleware::from_fn_with_state, routing::options};
pub(crate) use limits::Limits;
pub(crate) use site::Site;
use utoipa::openapi::OpenApi;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::Gateway;

pub(crate) fn routes(gateway: &Gateway) -> Router<Gateway> {
    Router::from(described())
        .route("/channels/{name}/messages", options(site::preflight))
        .route("/channels/{name}/events", options(site::preflight))
        .layer(from_fn_with_state(gateway.clone(), site::admit_origin))
}

pub(crate) fn document() -> OpenApi {
    described().into_openapi()
}

fn described() -> OpenApiRouter<Gateway> {
    OpenApiRouter::new().routes(routes!(messages::receive)).routes(routes!(events::follow))
}
