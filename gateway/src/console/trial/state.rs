//! Where a trial stands.

use axum::{Json, extract::State};
use serde::Serialize;
use serde_json::Value;
use turnwise_engine::{Fact, MASK, Seq};
use utoipa::ToSchema;

use super::Trial;
use crate::{
    Gateway,
    api::{
        extract::Named,
        shapes::{Conversation, Message},
    },
    auth::Business,
    console::trace::request::HistoryLine,
    error::ApiError,
};

/// How many of the latest messages are shown, and of the latest steps searched for a held call.
const RECENT: u64 = 300;

#[derive(Serialize, ToSchema)]
pub struct TrialState {
    conversation: Conversation,
    messages: Vec<Message>,
    history: Vec<HistoryLine>,
    /// The calls that wait for the person's word.
    held: Vec<HeldCall>,
    max_transfers: u32,
    max_history: usize,
}

#[derive(Serialize, ToSchema)]
struct HeldCall {
    id: String,
    tool: String,
    /// With sensitive values masked.
    args: Option<Value>,
}

#[utoipa::path(get, path = "/console/api/trials/{id}", params(Named), responses((status = 200, body = TrialState)))]
pub async fn get_trial(
    _: Business,
    State(gateway): State<Gateway>,
    Named { id }: Named,
) -> Result<Json<TrialState>, ApiError> {
    let trial = gateway.0.console.trials.get(&id)?;
    let summary = trial.turnwise.summary(&id).await?;
    let after = Seq(summary.view.last_seq.0.saturating_sub(RECENT));
    let messages = trial.turnwise.transcript(&id, after, RECENT as usize).await?.items;
    let project = trial.turnwise.project();
    Ok(Json(TrialState {
        messages: messages
            .into_iter()
            .map(|(at, message)| Message::new(message, Some(at)))
            .collect(),
        history: HistoryLine::all(trial.turnwise.history(&id).await?),
        held: held_calls(&trial, &id, summary.position).await?,
        conversation: summary.into(),
        max_transfers: project.limits().transfers,
        max_history: project.limits().history,
    }))
}

/// Takes each call's arguments from the log, where the engine has masked them.
async fn held_calls(trial: &Trial, id: &str, position: u64) -> Result<Vec<HeldCall>, ApiError> {
    let steps =
        trial.turnwise.steps(id, position.saturating_sub(RECENT), 2 * RECENT as usize).await?.items;
    let latest_facts = steps.iter().flat_map(|step| &step.facts).rev();
    let held = trial.guard.held.borrow();
    let calls = held.iter().map(|call| HeldCall {
        id: call.id.to_string(),
        tool: call.tool.to_string(),
        args: latest_facts.clone().find_map(|fact| match fact {
            Fact::ToolStarted { tool, args }
                if *tool == call.tool && stands_for(args, &call.args) =>
            {
                Some(Value::clone(args))
            }
            _ => None,
        }),
    });
    Ok(calls.collect())
}

fn stands_for(masked: &Value, real: &Value) -> bool {
    match (masked, real) {
        (Value::String(text), _) if text.contains(MASK) => true,
        (Value::Object(masked), Value::Object(real)) if masked.len() == real.len() => {
            masked.values().zip(real.values()).all(|(masked, real)| stands_for(masked, real))
        }
        (Value::Array(masked), Value::Array(real)) if masked.len() == real.len() => {
            masked.iter().zip(real).all(|(masked, real)| stands_for(masked, real))
        }
        _ => masked == real,
    }
}
