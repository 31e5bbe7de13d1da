//! A conversation's log, turn by turn. The log holds no sensitive value, so neither does a trace.

pub mod request;
mod timeline;

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use turnwise_actors::{Recorded, Turnwise};
use turnwise_engine::Fact;
use utoipa::{IntoParams, ToSchema};

use crate::{Gateway, api::extract::Query, auth::Business, error::ApiError};

/// How many steps of the log one page reads.
const STEPS: u64 = 120;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Traced {
    /// The id of a conversation, or of a trial.
    id: String,
    is_trial: bool,
}

impl Traced {
    fn runtime(&self, gateway: &Gateway) -> Result<Turnwise, ApiError> {
        Ok(match self.is_trial {
            true => gateway.0.console.trials.get(&self.id)?.turnwise.clone(),
            false => gateway.turnwise().clone(),
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Earlier {
    /// The `earlier` of the page before. Without it, the page ends with the latest turn.
    until: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct Turns {
    /// Oldest first.
    turns: Vec<timeline::TracedTurn>,
    /// What to pass as `until` for the turns before these.
    earlier: Option<u64>,
}

#[utoipa::path(get, path = "/console/api/turns", params(Traced, Earlier), responses((status = 200, body = Turns)))]
pub async fn get_turns(
    _: Business,
    State(gateway): State<Gateway>,
    Query(traced): Query<Traced>,
    Query(Earlier { until }): Query<Earlier>,
) -> Result<Json<Turns>, ApiError> {
    let turnwise = traced.runtime(&gateway)?;
    let until = match until {
        Some(until) => until,
        None => turnwise.summary(&traced.id).await?.position,
    };
    let mut after = until.saturating_sub(STEPS);
    let steps = turnwise.steps(&traced.id, after, (until - after) as usize).await?.items;

    // The page's first turn may have begun before it, and is left to the next page. A turn longer than a page is cut.
    let ends_turn = |step: &Recorded| matches!(step.facts.last(), Some(Fact::TurnEnded(_)));
    let first_end = steps.iter().take(steps.len().saturating_sub(1)).position(ends_turn);
    let skipped = first_end.filter(|_| after > 0).map_or(0, |end| end + 1);
    after += skipped as u64;
    let turns = timeline::turns(steps.into_iter().skip(skipped));
    Ok(Json(Turns { turns, earlier: (after > 0).then_some(after) }))
}
