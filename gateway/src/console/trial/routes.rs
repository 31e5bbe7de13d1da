//! What the console does with a trial.

use axum::{Json, body::Body, extract::State, response::IntoResponse};
use futures::stream;
use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use turnwise_engine::{Content, GateId, Input, OperatorAction, Seq};
use utoipa::ToSchema;

use super::{SavedScenario, guard::Verdict};
use crate::{
    Gateway,
    api::{
        events::{event, event_stream, preview},
        extract::Named,
    },
    auth::Business,
    error::{ApiError, Code},
};

#[derive(Deserialize, ToSchema)]
pub struct NewTrial {
    /// The agent or flow that stands in for the project's `start`.
    pub start: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct BegunTrial {
    pub id: String,
}

#[utoipa::path(post, path = "/console/api/trials", request_body = NewTrial, responses((status = 200, body = BegunTrial)))]
pub async fn begin_trial(
    _: Business,
    State(gateway): State<Gateway>,
    body: Body,
) -> Result<Json<BegunTrial>, ApiError> {
    let NewTrial { start } = gateway.0.api_bodies.read(body).await?.json()?;
    let (trials, project) = (&gateway.0.console.trials, gateway.turnwise().project());
    let id = trials.begin(gateway.workshop()?, project, start.map(Into::into)).await?;
    Ok(Json(BegunTrial { id }))
}

#[utoipa::path(delete, path = "/console/api/trials/{id}", params(Named), responses((status = 204)))]
pub async fn end_trial(
    _: Business,
    State(gateway): State<Gateway>,
    Named { id }: Named,
) -> StatusCode {
    gateway.0.console.trials.end(&id);
    StatusCode::NO_CONTENT
}

/// The person plays the customer, the business and the operator.
#[derive(Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TrialAction {
    Write { text: String },
    Press { id: String, of: u64 },
    Event { name: String, data: Option<Value> },
    Say { text: String },
    Release,
    SettleGate { gate: u64, approved: bool },
    SettleCall { id: String, verdict: Verdict },
    SkipWait,
}

#[utoipa::path(post, path = "/console/api/trials/{id}/actions", params(Named), request_body = TrialAction,
    responses((status = 204)),
)]
pub async fn act_in_trial(
    _: Business,
    State(gateway): State<Gateway>,
    Named { id }: Named,
    body: Body,
) -> Result<StatusCode, ApiError> {
    let action = gateway.0.api_bodies.read(body).await?.json()?;
    let trial = gateway.0.console.trials.get(&id)?;
    let input = match action {
        TrialAction::Write { text } => Input::text(text),
        TrialAction::Press { id, of } => {
            Content::Button { id: id.into(), of: Some(Seq(of)) }.into()
        }
        TrialAction::Event { name, data } => {
            Input { data: data.map(Box::new), ..Input::event(name) }
        }
        TrialAction::Say { text } => Input::operator(OperatorAction::Say(text.into())),
        TrialAction::Release => Input::operator(OperatorAction::Release),
        TrialAction::SettleGate { gate, approved } => {
            let settle = if approved { OperatorAction::Approve } else { OperatorAction::Reject };
            Input::operator(settle(Some(GateId(gate))))
        }
        TrialAction::SettleCall { id, verdict } => {
            let was_held = trial.guard.settle(&id, verdict).then_some(StatusCode::NO_CONTENT);
            return was_held
                .ok_or_else(|| ApiError::new(Code::Conflict, "that call is settled already"));
        }
        TrialAction::SkipWait => {
            // What the timer starts may wait for the person, so the answer does not wait for it.
            let mut held = trial.guard.held.subscribe();
            tokio::select! {
                skipped = trial.skip_wait() => skipped?,
                _ = held.wait_for(|held| !held.is_empty()) => {}
            }
            return Ok(StatusCode::NO_CONTENT);
        }
    };
    trial.turnwise.submit(&id, input).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Sends `changed` when the trial is to be read again, and `preview` and `preview_reset` as a conversation does.
#[utoipa::path(get, path = "/console/api/trials/{id}/events", params(Named),
    responses((status = 200, content_type = "text/event-stream")),
)]
pub async fn follow_trial(
    _: Business,
    State(gateway): State<Gateway>,
    Named { id }: Named,
) -> Result<impl IntoResponse, ApiError> {
    let trial = gateway.0.console.trials.get(&id)?;
    let sources = (trial.turnwise.subscribe(&id, None).await?, trial.guard.held.subscribe());
    let events = stream::unfold(sources, async |(mut updates, mut held)| {
        let previewed = tokio::select! {
            update = updates.next() => preview(&update.ok()?),
            _ = held.changed() => None,
        };
        Some((previewed.unwrap_or_else(|| event("changed", ())), (updates, held)))
    });
    Ok(event_stream(&gateway, events))
}

#[utoipa::path(post, path = "/console/api/trials/{id}/scenario", params(Named), responses((status = 200, body = SavedScenario)))]
pub async fn save_trial(
    _: Business,
    State(gateway): State<Gateway>,
    Named { id }: Named,
) -> Result<Json<SavedScenario>, ApiError> {
    let trial = gateway.0.console.trials.get(&id)?;
    Ok(Json(gateway.workshop()?.save_scenario(&trial.turnwise, &id, trial.start.clone()).await?))
}
