//! The web console: its files, and the routes that it needs beyond the API.

mod assets;
pub(crate) mod blueprint;
mod figures;
mod inbox;
mod session;
mod trace;
pub(crate) mod trial;

use std::sync::Arc;

use axum::{Json, Router, middleware::map_response, response::Response, routing::get};
use http::{HeaderValue, header::CACHE_CONTROL};
pub use trial::{SavedScenario, Workshop};
use turnwise_actors::Ports;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{Gateway, editor};

/// What the console keeps between requests.
pub(crate) struct Console {
    blueprint: blueprint::Latest,
    ticket: session::Ticket,
    pub trials: trial::Trials,
}

impl Console {
    pub fn new(ports: Ports) -> Console {
        Console {
            blueprint: blueprint::Latest::default(),
            ticket: session::Ticket::default(),
            trials: trial::Trials::new(ports),
        }
    }
}

pub(crate) fn routes() -> Router<Gateway> {
    let (api, document) = OpenApiRouter::new()
        .routes(routes!(session::get_session, session::redeem_ticket))
        .routes(routes!(blueprint::get_blueprint))
        .routes(routes!(figures::get_figures))
        .routes(routes!(inbox::follow_inbox))
        .routes(routes!(trace::get_turns))
        .routes(routes!(trace::request::get_model_request))
        .routes(routes!(trial::routes::begin_trial))
        .routes(routes!(trial::state::get_trial, trial::routes::end_trial))
        .routes(routes!(trial::routes::follow_trial))
        .routes(routes!(trial::routes::act_in_trial))
        .routes(routes!(trial::routes::save_trial))
        .routes(routes!(editor::routes::get_format))
        .routes(routes!(editor::routes::edit_draft))
        .routes(routes!(editor::routes::try_choices))
        .routes(routes!(editor::routes::try_draft))
        .routes(routes!(editor::routes::publish_draft))
        .split_for_parts();
    // The console's TypeScript types are generated from this document.
    let document = Arc::new(document.merge_from(crate::web::document()));
    api.route("/console/api/openapi.json", get(async move || Json(document)))
        .layer(map_response(never_cached))
        .merge(assets::routes())
}

async fn never_cached(mut response: Response) -> Response {
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
