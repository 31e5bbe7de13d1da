//! Tells the console when to read the inbox again.

use std::time::Duration;

use axum::{extract::State, response::IntoResponse};
use futures::stream;

use crate::{
    Gateway,
    api::events::{event, event_stream},
    auth::Principal,
};

/// Changes within this time are told of once, since each sends every console back to the store.
const GATHER: Duration = Duration::from_millis(300);

/// Sends `changed` whenever the conversations that need a person may have.
#[utoipa::path(get, path = "/console/api/inbox/events",
    responses((status = 200, content_type = "text/event-stream")),
)]
pub async fn follow_inbox(_: Principal, State(gateway): State<Gateway>) -> impl IntoResponse {
    let changes = stream::unfold(gateway.turnwise().inbox_changes(), async |mut changes| {
        changes.changed().await.ok()?;
        tokio::time::sleep(GATHER).await;
        changes.mark_unchanged();
        Some((event("changed", ()), changes))
    });
    event_stream(&gateway, changes)
}
