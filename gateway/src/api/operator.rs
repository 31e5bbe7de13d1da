//! What operators do.

use axum::{Json, body::Body, extract::State};
use serde::Deserialize;
use turnwise_engine::{Content, GateId, Input, Name, OperatorAction, Text};
use utoipa::ToSchema;

use super::{
    extract::{Named, Whole},
    shapes::Turn,
};
use crate::{Gateway, auth::Principal, error::ApiError, ids::input_id};

/// One action of an operator.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OperatorRequest {
    /// Your id for it. The same id again runs nothing, and gets the same answer.
    #[schema(value_type = Option<String>)]
    id: Option<Text>,
    #[schema(inline)]
    action: Action,
    /// What `say` sends. It is not blank.
    #[schema(value_type = Option<String>)]
    text: Option<Text>,
    /// The confirmation that `approve` or `reject` settles. It is required when several wait.
    #[schema(value_type = Option<u64>, maximum = 9007199254740991_u64)]
    gate: Option<Whole>,
    /// With the API key, the operator's name. An operator's own key always bears their own.
    #[schema(value_type = Option<String>)]
    operator: Option<Name>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    TakeOver,
    Say,
    Release,
    Approve,
    Reject,
    Cancel,
    Reset,
}

/// Act as an operator
///
/// Answers when the turn that the action starts has ended.
#[utoipa::path(post, path = "/v1/conversations/{id}/operator", tag = "handover",
    params(Named), request_body = OperatorRequest,
    responses(
        (status = 200, description = "The action is taken.", body = Turn),
        (status = 404, description = "There is no such conversation.", body = ApiError),
        (status = 409, body = ApiError,
            description = "The confirmation is settled, no human has the conversation, or another operator has it."),
    ),
)]
pub async fn act_as_operator(
    principal: Principal,
    State(gateway): State<Gateway>,
    Named { id }: Named,
    body: Body,
) -> Result<Json<Turn>, ApiError> {
    let body = gateway.0.api_bodies.read(body).await?;
    let request: OperatorRequest = body.json()?;
    let gate = request.gate.map(|gate| GateId(gate.0));
    let action = match request.action {
        Action::TakeOver => OperatorAction::TakeOver,
        Action::Say => OperatorAction::Say(
            request.text.ok_or_else(|| ApiError::invalid("`say` needs `text`"))?,
        ),
        Action::Release => OperatorAction::Release,
        Action::Approve => OperatorAction::Approve(gate),
        Action::Reject => OperatorAction::Reject(gate),
        Action::Cancel => OperatorAction::Cancel,
        Action::Reset => OperatorAction::Reset,
    };
    // These three work only where a person is needed anyway, and whoever comes second should hear "settled".
    if !matches!(request.action, Action::Release | Action::Approve | Action::Reject) {
        principal.reach(&gateway, &id).await?;
    }
    // A mistyped id must not make a conversation. An operator's own key was checked above.
    if principal == Principal::Business {
        gateway.turnwise().view(&id).await?;
    }
    let name = match principal {
        Principal::Business => request.operator,
        Principal::Operator(name) => Some(name),
    };
    let input_id = request.id.map(|id| input_id(&format!("operator {name:?}"), &id));
    let input = Input { id: input_id, ..Content::Operator { name, action }.into() };
    Ok(Json(gateway.turnwise().send(&id, input).await?.into()))
}
