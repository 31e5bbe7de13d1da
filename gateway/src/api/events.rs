//! A conversation as a stream of server-sent events.

use axum::{
    extract::State,
    response::{
        IntoResponse, Response, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures::{Stream, StreamExt, stream};
use http::HeaderMap;
use serde::{Deserialize, Serialize};
use turnwise_actors::{Recorded, Update, store::Position};
use turnwise_engine::{Fact, GateId, Text, Time};
use utoipa::IntoParams;

use super::{
    extract::{Named, Query, Whole},
    shapes::{Gate, Handover, Message, Owner, Standing},
};
use crate::{Gateway, auth::Principal, error::ApiError};

/// Names one fact of one step, so that a stream that broke off within a step goes on exactly there.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct EventId(pub u64);

impl EventId {
    const PER_STEP: u64 = 1_000_000;

    fn new(step: Position, fact: u64) -> EventId {
        EventId(step * EventId::PER_STEP + fact.min(EventId::PER_STEP - 1))
    }

    pub fn end_of(step: Position) -> EventId {
        EventId::new(step, u64::MAX)
    }

    fn step(self) -> Position {
        self.0 / EventId::PER_STEP
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Resume {
    /// Begins after the event with this id; 0 is the beginning. `Last-Event-ID` overrides it. The default is now.
    #[param(value_type = Option<u64>, maximum = 9007199254740991_u64)]
    after: Option<Whole>,
}

/// Follow a conversation
///
/// The conversation need not exist yet. The events are `message` (a Message), `owner` (an Owner), `handover` (a
/// Handover), `gate` (a Gate), `gate_settled` (`{id, approved}`) and `turn` (a Standing). `preview` (`{text}`) is a
/// fragment of a reply that is being written, and `preview_reset` takes the fragments back. Previews have no id and are
/// not stored: only the `message` counts.
#[utoipa::path(get, path = "/v1/conversations/{id}/events", tag = "conversations",
    params(Named, Resume, (
        "Last-Event-ID" = Option<u64>, Header, nullable = false,
        description = "The id of the last event that arrived.",
    )),
    responses((status = 200, description = "The stream.", content_type = "text/event-stream")),
)]
pub async fn follow_events(
    principal: Principal,
    State(gateway): State<Gateway>,
    Named { id }: Named,
    Query(resume): Query<Resume>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, ApiError> {
    principal.reach(&gateway, &id).await?;
    let header = headers.get("last-event-id").map(|value| {
        let id = value.to_str().ok().and_then(|id| id.parse().ok());
        id.ok_or_else(|| ApiError::invalid("`Last-Event-ID` must be the id of an event"))
    });
    let after = header.transpose()?.or(resume.after.map(|id| id.0)).map(EventId);
    let from = after.map(|after| after.step().saturating_sub(1));
    let subscription = gateway.turnwise().subscribe(&id, from).await?;

    let serving = gateway.clone();
    let updates = stream::unfold(Some((subscription, principal, gateway, id)), async |state| {
        let (mut subscription, principal, gateway, id) = state?;
        let update = subscription.next().await.ok()?;
        // An operator's stream ends with the step that takes the conversation out of the inbox.
        let goes_on =
            !matches!(update, Update::Step(_)) || principal.reach(&gateway, &id).await.is_ok();
        Some((update, goes_on.then_some((subscription, principal, gateway, id))))
    });
    let events = updates.flat_map(move |update| {
        stream::iter(match update {
            Update::Step(step) => stored(&step, after),
            update => preview(&update).into_iter().collect(),
        })
    });
    Ok(event_stream(&serving, events))
}

pub type Encoded = Result<Event, axum::Error>;

/// A response that streams events until they end or the gateway closes.
pub fn event_stream(
    gateway: &Gateway,
    events: impl Stream<Item = Encoded> + Send + 'static,
) -> Response {
    // The comment makes proxies and clients pass the response on at once.
    let events = stream::iter([Ok(Event::default().comment("open"))]).chain(events);
    let events = events.take_until(gateway.0.closing.clone().cancelled_owned());
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
        .into_response()
}

/// The event of an update that is no step.
pub fn preview(update: &Update) -> Option<Encoded> {
    match update {
        Update::Step(_) => None,
        Update::Preview(text) => Some(event("preview", Preview { text: text.clone() })),
        Update::PreviewReset => Some(event("preview_reset", Preview { text: Text::default() })),
    }
}

fn stored(step: &Recorded, after: Option<EventId>) -> Vec<Encoded> {
    let facts = (0..).map(|index| EventId::new(step.position, index)).zip(&step.facts);
    facts
        .filter(|(id, _)| Some(*id) > after)
        .filter_map(|(id, fact)| {
            Some(shown(fact, step.at)?.map(|event| event.id(id.0.to_string())))
        })
        .collect()
}

fn shown(fact: &Fact, at: Time) -> Option<Encoded> {
    Some(match fact {
        Fact::Message(message) => event("message", Message::new(message.clone(), Some(at))),
        Fact::OwnerChanged(change) => event("owner", Owner::from(&change.to)),
        Fact::HandoverRequested(handover) => {
            event("handover", Handover::from((**handover).clone()))
        }
        Fact::GateOpened(gate) => event("gate", Gate::from((**gate).clone())),
        &Fact::GateSettled { gate, approved } => {
            event("gate_settled", Settled { id: gate, approved })
        }
        Fact::TurnEnded(end) => {
            let call_control = end.call_control.as_deref().cloned();
            event("turn", Standing::new(&end.owner, end.node.clone(), end.status, call_control))
        }
        _ => return None,
    })
}

pub fn event(name: &str, data: impl Serialize) -> Encoded {
    Event::default().event(name).json_data(data)
}

#[derive(Serialize)]
struct Preview {
    text: Text,
}

#[derive(Serialize)]
struct Settled {
    id: GateId,
    approved: bool,
}
