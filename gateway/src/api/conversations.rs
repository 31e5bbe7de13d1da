//! Finding, reading and erasing conversations.

use axum::{Json, extract::State};
use http::StatusCode;
use serde::{Deserialize, Serialize};
use turnwise_actors::{
    Error,
    store::{Cursor, Filter},
};
use turnwise_engine::Seq;
use utoipa::{IntoParams, ToSchema};

use super::{
    extract::{Named, Query, Whole, page_size},
    shapes::{Conversation, Message, Status},
};
use crate::{
    Gateway,
    auth::{Business, Principal},
    error::ApiError,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// An agent's or a flow's name, or `human`.
    #[param(pattern = r"^[^\x00]*$")]
    owner: Option<String>,
    #[param(inline)]
    status: Option<Status>,
    /// The `queue` of the `handover` node.
    #[param(pattern = r"^[^\x00]*$")]
    queue: Option<String>,
    /// With `true`, only those in which a confirmation waits for an operator.
    awaits_approval: Option<bool>,
    /// With `true`, only the inbox: a human is the owner, or must approve something. An operator's key implies it.
    needs_person: Option<bool>,
    /// With `true`, reverses the order.
    newest_first: Option<bool>,
    /// The `next` of the page before.
    #[param(pattern = r"^-?[0-9]{1,18}\.[^\x00-\x1f\x7f-\x9f]*$")]
    after: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
}

/// One page of a list.
#[derive(Serialize, ToSchema)]
pub struct Conversations {
    conversations: Vec<Conversation>,
    /// What to pass as `after` for the next page, or null at the end.
    #[schema(required)]
    next: Option<String>,
}

/// List conversations
///
/// Those that have stood longest as they are come first, so a queue is in the order of arrival.
#[utoipa::path(get, path = "/v1/conversations", tag = "conversations", params(Search),
    responses((status = 200, description = "One page.", body = Conversations)),
)]
pub async fn list_conversations(
    principal: Principal,
    State(gateway): State<Gateway>,
    Query(search): Query<Search>,
) -> Result<Json<Conversations>, ApiError> {
    let filter = Filter {
        owner: search.owner.map(Into::into),
        status: search.status.map(Into::into),
        queue: search.queue.map(Into::into),
        awaits_approval: search.awaits_approval == Some(true),
        needs_person: search.needs_person == Some(true) || principal != Principal::Business,
        newest_first: search.newest_first == Some(true),
    };
    let after = search.after.as_deref().map(str::parse::<Cursor>).transpose()?;
    let page = gateway.turnwise().list(&filter, after.as_ref(), page_size(search.limit)?).await?;
    Ok(Json(Conversations {
        conversations: page.items.into_iter().map(Conversation::from).collect(),
        next: page.next.map(|cursor| cursor.to_string()),
    }))
}

/// See where a conversation stands
#[utoipa::path(get, path = "/v1/conversations/{id}", tag = "conversations", params(Named),
    responses(
        (status = 200, description = "The conversation.", body = Conversation),
        (status = 404, description = "There is no such conversation.", body = ApiError),
    ),
)]
pub async fn get_conversation(
    principal: Principal,
    State(gateway): State<Gateway>,
    Named { id }: Named,
) -> Result<Json<Conversation>, ApiError> {
    principal.reach(&gateway, &id).await?;
    Ok(Json(gateway.turnwise().summary(&id).await?.into()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Begins after the message with this `seq`.
    #[param(value_type = Option<u64>, maximum = 9007199254740991_u64, default = 0)]
    after: Option<Whole>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
}

/// One page of a transcript.
#[derive(Serialize, ToSchema)]
pub struct Transcript {
    messages: Vec<Message>,
    /// What to pass as `after` for the next page, or null at the end.
    #[schema(required)]
    next: Option<u64>,
}

/// Read a transcript
#[utoipa::path(get, path = "/v1/conversations/{id}/transcript", tag = "conversations", params(Named, Paging),
    responses(
        (status = 200, description = "One page, oldest first.", body = Transcript),
        (status = 404, description = "There is no such conversation.", body = ApiError),
    ),
)]
pub async fn get_transcript(
    principal: Principal,
    State(gateway): State<Gateway>,
    Named { id }: Named,
    Query(paging): Query<Paging>,
) -> Result<Json<Transcript>, ApiError> {
    principal.reach(&gateway, &id).await?;
    let after = Seq(paging.after.map_or(0, |seq| seq.0));
    let page = gateway.turnwise().transcript(&id, after, page_size(paging.limit)?).await?;
    Ok(Json(Transcript {
        messages: page
            .items
            .into_iter()
            .map(|(at, message)| Message::new(message, Some(at)))
            .collect(),
        next: page.next.map(|seq| seq.0),
    }))
}

/// Erase a conversation
#[utoipa::path(delete, path = "/v1/conversations/{id}", tag = "conversations", params(Named),
    responses(
        (status = 204, description = "All that was stored of it is gone."),
        (status = 404, description = "There is no such conversation.", body = ApiError),
    ),
)]
pub async fn erase_conversation(
    _: Business,
    State(gateway): State<Gateway>,
    Named { id }: Named,
) -> Result<StatusCode, ApiError> {
    if gateway.turnwise().erase(&id).await? {
        Ok(StatusCode::NO_CONTENT)
    } else {
        Err(Error::NotFound.into())
    }
}
