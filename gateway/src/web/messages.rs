//! What a visitor sends: text, a press or a page. Never an event, and never `data`.

use axum::{Json, body::Body, extract::State};
use http::StatusCode;
use serde::{Deserialize, Serialize};
use turnwise_actors::Error;
use turnwise_engine::{Content, Input, Seq, Time};
use utoipa::ToSchema;

use super::visitor::Visitor;
use crate::{
    Gateway,
    error::{ApiError, Code},
    ids,
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct VisitorInput {
    /// The same id again takes no effect.
    id: String,
    content: VisitorContent,
    /// How long it has waited to be sent. What was written before a confirmation does not answer it.
    #[serde(default)]
    age_ms: u32,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum VisitorContent {
    Text(String),
    Button { id: String, of: u64 },
    Page(String),
}

/// An input is stored.
#[derive(Serialize, ToSchema)]
pub struct VisitorReceipt {
    /// The transcript's last message by now.
    last_seq: u64,
}

#[utoipa::path(post, path = "/channels/{name}/messages", params(("name" = String, Path)),
    request_body = VisitorInput, responses((status = 202, body = VisitorReceipt)),
)]
pub async fn receive(
    State(gateway): State<Gateway>,
    visitor: Visitor,
    body: Body,
) -> Result<(StatusCode, Json<VisitorReceipt>), ApiError> {
    let (turnwise, limits) = (gateway.turnwise(), &gateway.0.web);
    limits.admit_input(&visitor)?;
    let body = gateway.0.webhook_bodies.read(body).await?;
    let VisitorInput { id, content, age_ms } = body.json()?;
    if matches!(content, VisitorContent::Page(_)) && !visitor.may_report_pages {
        return Err(ApiError::new(
            Code::Forbidden,
            "this channel takes no pages without `report_page: true`",
        ));
    }
    match turnwise.view(&visitor.conversation).await {
        Err(Error::NotFound) => limits.admit_conversation(&visitor)?,
        known => drop(known?),
    }

    let content = match content {
        VisitorContent::Text(text) => Content::Text(text.into()),
        VisitorContent::Button { id, of } => Content::Button { id: id.into(), of: Some(Seq(of)) },
        VisitorContent::Page(html) => Content::Page(html),
    };
    let written_at = Some(Time(turnwise.now().0 - i64::from(age_ms)));

    let input = Input { written_at, ..content.into() }.with_id(ids::input_id("customer", &id));
    turnwise.submit(&visitor.conversation, input.with_channel(visitor.channel)).await?;
    let last_seq = turnwise.view(&visitor.conversation).await?.last_seq.0;
    Ok((StatusCode::ACCEPTED, Json(VisitorReceipt { last_seq })))
}
