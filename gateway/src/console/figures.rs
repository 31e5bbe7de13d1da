//! How flows are used.

use axum::{Json, extract::State};
use serde::Serialize;
use turnwise_engine::Name;
use utoipa::ToSchema;

use crate::{Gateway, auth::Business, error::ApiError};

#[derive(Serialize, ToSchema)]
pub struct Figures {
    /// How often each way out was taken, by its label.
    exits: Vec<Figure>,
    /// How many executions ended at each node, by their status.
    endings: Vec<Figure>,
}

#[derive(Serialize, ToSchema)]
struct Figure {
    flow: String,
    node: String,
    name: String,
    count: u64,
}

#[utoipa::path(get, path = "/console/api/figures", responses((status = 200, body = Figures)))]
pub async fn get_figures(
    _: Business,
    State(gateway): State<Gateway>,
) -> Result<Json<Figures>, ApiError> {
    let figure = |((flow, node, name), count): ((Name, Name, Name), u64)| Figure {
        flow: flow.into(),
        node: node.into(),
        name: name.into(),
        count,
    };
    let figures = gateway.turnwise().figures().await?;
    Ok(Json(Figures {
        exits: figures.exits.into_iter().map(figure).collect(),
        endings: figures.endings.into_iter().map(figure).collect(),
    }))
}
