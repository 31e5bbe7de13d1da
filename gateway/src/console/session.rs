//! Signing in.

use std::time::Duration;

use axum::{Json, extract::State};
use http::HeaderMap;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::time::Instant;
use utoipa::ToSchema;

use crate::{
    Gateway, Secret,
    auth::{Principal, bearer},
    error::{ApiError, Code},
};

const TICKET_LIFE: Duration = Duration::from_mins(10);

/// The secret of the sign-in link, and when it runs out.
#[derive(Default)]
pub struct Ticket(Mutex<Option<(Secret, Instant)>>);

impl Gateway {
    /// A secret that signs one browser in to the console, at `/#ticket=SECRET`, as the API key would. It works once,
    /// within ten minutes, and the sign-in lasts as long as this process. So it can be printed where the key cannot.
    pub fn sign_in_ticket(&self) -> Secret {
        let ticket = Secret::generate();
        *self.0.console.ticket.0.lock() = Some((ticket.clone(), Instant::now() + TICKET_LIFE));
        ticket
    }
}

/// Who is signed in.
#[derive(Serialize, ToSchema)]
pub struct Session {
    project: String,
    /// Changes when the project is reloaded.
    version: String,
    /// The operator's name, unless the key may do everything.
    operator: Option<String>,
    /// Whether the project can be tried.
    can_try: bool,
    /// The project's folder, if the project can be edited.
    edited_folder: Option<String>,
}

#[utoipa::path(get, path = "/console/api/session", responses((status = 200, body = Session)))]
pub async fn get_session(principal: Principal, State(gateway): State<Gateway>) -> Json<Session> {
    let operator = match principal {
        Principal::Business => None,
        Principal::Operator(name) => Some(name.into()),
    };
    let project = gateway.turnwise().project();
    Json(Session {
        project: project.name().into(),
        version: project.version().to_string(),
        can_try: operator.is_none() && gateway.0.options.workshop.is_some(),
        edited_folder: (gateway.0.options.editor.as_ref().filter(|_| operator.is_none()))
            .map(|folder| folder.real_path().display().to_string()),
        operator,
    })
}

#[derive(Serialize, ToSchema)]
pub struct Redeemed {
    key: String,
}

/// Trades the sign-in link's ticket, as the bearer token, for a key.
#[utoipa::path(post, path = "/console/api/session", responses((status = 200, body = Redeemed)))]
pub async fn redeem_ticket(
    State(gateway): State<Gateway>,
    headers: HeaderMap,
) -> Result<Json<Redeemed>, ApiError> {
    let given = bearer(&headers).unwrap_or_default();
    let mut ticket = gateway.0.console.ticket.0.lock();
    ticket
        .take_if(|(ticket, expiry)| ticket.matches(given) && Instant::now() < *expiry)
        .ok_or_else(|| {
            ApiError::new(
                Code::Unauthorized,
                "this link has been used or has run out; sign in with a key",
            )
        })?;
    Ok(Json(Redeemed { key: gateway.0.options.keys.console().expose().into() }))
}
