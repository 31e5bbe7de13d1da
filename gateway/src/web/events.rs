//! What a visitor hears: messages, and nothing of how they came about.

use axum::{extract::State, response::IntoResponse};
use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use turnwise_actors::Update;
use turnwise_engine::{self as engine, Fact, Seq};
use utoipa::{IntoParams, ToSchema};

use super::visitor::Visitor;
use crate::{
    Gateway,
    api::{
        events::{Encoded, event, event_stream, preview},
        extract::Query,
        shapes::Message,
    },
    error::ApiError,
};

/// How many messages a stream begins with, at most.
const BACKLOG: u64 = 1_000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Heard {
    /// The `seq` of the last message that arrived.
    #[serde(default)]
    after: u64,
}

/// Whether more is on its way.
#[derive(Serialize, ToSchema)]
pub struct Activity {
    is_working: bool,
}

/// Sends `message` and `activity`, and `preview` and `preview_reset` as the API does.
#[utoipa::path(get, path = "/channels/{name}/events", params(("name" = String, Path), Heard),
    responses((status = 200, content_type = "text/event-stream", body = Activity)),
)]
pub async fn follow(
    State(gateway): State<Gateway>,
    visitor: Visitor,
    Query(Heard { after }): Query<Heard>,
) -> Result<impl IntoResponse, ApiError> {
    let open = gateway.0.web.admit_stream(&visitor)?;
    let (turnwise, id) = (gateway.turnwise(), &visitor.conversation);

    // The backlog ends with the step after which the subscription begins.
    let summary = turnwise.summary(id).await?;
    let subscription = turnwise.subscribe(id, Some(summary.position)).await?;
    let last = summary.view.last_seq;
    // A place beyond the end belongs to a conversation that was erased since.
    let after = if after > last.0 { 0 } else { after };
    let after = Seq(after.max(last.0.saturating_sub(BACKLOG)));
    let missed = turnwise.transcript(id, after, BACKLOG as usize).await?.items.into_iter();
    let missed = missed.filter(move |(_, it)| it.seq <= last).map(|(_, it)| message(&it));

    let updates = stream::unfold((subscription, open), async |(mut subscription, open)| {
        let events: Vec<_> = match subscription.next().await.ok()? {
            Update::Step(step) => step.facts.iter().filter_map(shown).collect(),
            update => preview(&update).into_iter().collect(),
        };
        Some((stream::iter(events), (subscription, open)))
    });
    Ok(event_stream(&gateway, stream::iter(missed).chain(updates.flatten())))
}

fn shown(fact: &Fact) -> Option<Encoded> {
    let activity = |is_working| Some(event("activity", Activity { is_working }));
    match fact {
        Fact::Message(it) => Some(message(it)),
        Fact::ModelAsked { .. } | Fact::ToolStarted { .. } => activity(true),
        Fact::TurnEnded(_) => activity(false),
        _ => None,
    }
}

/// An operator's name and another channel's form are the business's own.
fn message(message: &engine::Message) -> Encoded {
    let public = engine::Message { operator: None, channel: None, ..message.clone() };
    event("message", Message::new(public, None))
}
