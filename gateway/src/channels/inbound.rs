//! From a channel into a conversation.

use std::time::Duration;

use axum::{
    Router,
    extract::{Path, Request, State, rejection::PathRejection},
    response::Response,
    routing::post,
};
use futures::{StreamExt, stream};
use indexmap::IndexMap;
use turnwise_actors::{Error, Turnwise};
use turnwise_engine::{Content, Input, Message, Seq, Time};

use super::{Act, Incoming, Webhook, lineup::Line, press, undelivered};
use crate::{
    Gateway,
    error::{ApiError, Code},
    ids::{conversation_id, customer_at, input_id},
};

/// A service's timestamps are whole seconds, and its clock is not ours.
const SKEW: Duration = Duration::from_secs(5);
/// No service redelivers for longer, so an older timestamp says only that a clock is wrong.
const REDELIVERY: Duration = Duration::from_hours(7 * 24);
/// How far back a typed number looks for its list.
const RECENT_MESSAGES: u64 = 10;

pub fn routes() -> Router<Gateway> {
    Router::new().route("/channels/{name}", post(receive).get(receive))
}

async fn receive(
    State(gateway): State<Gateway>,
    name: Result<Path<String>, PathRejection>,
    request: Request,
) -> Result<Response, ApiError> {
    let line = name.ok().and_then(|name| gateway.0.channels.load().line(&name).cloned());
    let line = line.ok_or_else(|| ApiError::new(Code::NotFound, "there is no such channel"))?;
    let (head, body) = request.into_parts();
    let body = gateway.0.webhook_bodies.read(body).await?;
    let received = line.connector.receive(&Webhook {
        method: &head.method,
        query: head.uri.query().unwrap_or_default(),
        headers: &head.headers,
        body: &body.bytes,
        now: jiff::Timestamp::now().into(),
    });
    let received = received.inspect_err(|_| count(&line, "rejected"))?;

    // A batch's senders go side by side, and one who fails holds up none of the others.
    let mut senders = IndexMap::<String, Vec<Incoming>>::new();
    for incoming in received.incoming {
        senders.entry(incoming.address.clone()).or_default().push(incoming);
    }
    let batches =
        stream::iter(senders.into_values()).map(|batch| take_in_order(&gateway, &line, batch));
    let outcomes: Vec<_> = batches.buffer_unordered(64).collect().await;
    match outcomes.into_iter().filter_map(Result::err).max_by_key(ApiError::is_temporary) {
        Some(error) => Err(error),
        None => Ok(received.answer),
    }
}

/// Stops at an input that must come again, so that none overtakes it. One that can never be taken is passed over.
async fn take_in_order(
    gateway: &Gateway,
    line: &Line,
    batch: Vec<Incoming>,
) -> Result<(), ApiError> {
    // A batch counts once. Counted by its inputs, one past the limit would be refused on every redelivery.
    let sender = conversation_id(&line.channel, &batch[0].address);
    gateway.0.senders.admit(&sender).inspect_err(|_| count(line, "flood"))?;
    let mut outcome = Ok(());
    for incoming in &batch {
        match take(gateway, line, incoming).await {
            Ok(()) => {}
            Err(error) if error.is_temporary() => return Err(error.into()),
            Err(error) => outcome = Err(error.into()),
        }
    }
    outcome
}

/// Returns once the input is stored.
pub async fn take(gateway: &Gateway, line: &Line, incoming: &Incoming) -> Result<(), Error> {
    if incoming.address.is_empty() || incoming.id.is_empty() {
        return Err(Error::Invalid("the sender's address or the message's id is empty".into()));
    }
    let turnwise = gateway.turnwise();
    let conversation = conversation_id(&line.channel, &incoming.address);
    let mut channel = customer_at(&line.channel, &incoming.address);
    let content = match &incoming.act {
        Act::Wrote(text) => {
            if !channel.numbered_buttons
                && text.trim().trim_end_matches(['.', ')']).parse::<u16>().is_ok()
            {
                channel.numbered_buttons =
                    last_menu_was_a_list(turnwise, line, &conversation).await?;
            }
            Content::Text(text.into())
        }
        Act::Pressed(payload) => button(turnwise, &conversation, payload).await?,
        Act::Chose { id, of } => Content::Button { id: id.into(), of: *of },
        Act::Undelivered(reason) => {
            return undelivered::raise(turnwise, &conversation, &incoming.id, reason).await;
        }
    };
    let now = turnwise.now();
    let written_at = incoming.written.map(|seconds| Time(seconds.saturating_mul(1000)) + SKEW);
    let input = Input {
        id: Some(input_id("customer", &incoming.id)),
        content,
        data: incoming.data.clone().map(Box::new),
        channel: Some(Box::new(channel)),
        written_at: written_at.filter(|&at| at < now && now < at + REDELIVERY),
    };
    let receipt =
        turnwise.submit(&conversation, input).await.inspect_err(|_| count(line, "refused"))?;
    count(line, if receipt.duplicate { "duplicate" } else { "stored" });

    if let Some(receipt) = incoming.receipt.clone().filter(|_| !receipt.duplicate) {
        let connector = line.connector.clone();
        // It only stops a spinner, so nothing waits for it and nothing repeats it.
        gateway.0.tasks.spawn(async move { connector.acknowledge(&receipt).await });
    }
    Ok(())
}

/// A payload that matches no button stands for itself.
async fn button(turnwise: &Turnwise, conversation: &str, payload: &str) -> Result<Content, Error> {
    let of = press::shown_by(payload);
    let shown = match of {
        Some(seq) => messages(turnwise, conversation, seq.0.saturating_sub(1), 1).await?.pop(),
        None => None,
    };
    let pressed = shown.as_ref().and_then(|message| press::pressed(message, payload));
    Ok(Content::Button { id: pressed.map_or(payload.into(), |button| button.id.clone()), of })
}

/// A channel with buttons of its own still lists those that do not fit them.
async fn last_menu_was_a_list(
    turnwise: &Turnwise,
    line: &Line,
    conversation: &str,
) -> Result<bool, Error> {
    let last = match turnwise.view(conversation).await {
        Err(Error::NotFound) => return Ok(false),
        view => view?.last_seq.0,
    };
    let recent =
        messages(turnwise, conversation, last.saturating_sub(RECENT_MESSAGES), RECENT_MESSAGES)
            .await?;
    let menu = recent.iter().rfind(|message| !message.buttons.is_empty());
    Ok(menu.is_some_and(|menu| line.connector.layout(&menu.buttons).text_with_buttons.is_none()))
}

async fn messages(
    turnwise: &Turnwise,
    conversation: &str,
    after: u64,
    limit: u64,
) -> Result<Vec<Message>, Error> {
    match turnwise.transcript(conversation, Seq(after), limit as usize).await {
        Err(Error::NotFound) => Ok(Vec::new()),
        page => Ok(page?.items.into_iter().map(|(_, message)| message).collect()),
    }
}

fn count(line: &Line, outcome: &'static str) {
    let channel = line.channel.name.to_string();
    metrics::counter!("turnwise_channel_inputs_total", "channel" => channel, "outcome" => outcome)
        .increment(1);
}
