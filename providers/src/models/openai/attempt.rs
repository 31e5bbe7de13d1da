//! One request to a model, streamed if somebody watches.

use std::time::Duration;

use async_openai::{Client, traits::RequestOptionsBuilder, types::stream::StreamResponse};
use futures::StreamExt;
use http::header::ACCEPT;
use serde_json::value::RawValue;
use turnwise_actors::Preview;
use turnwise_engine::{
    format::Api,
    model::{Completion, Opaque},
};

use super::{
    address::Address,
    chat,
    fault::Fault,
    responses,
    wire::{Question, Reader},
};

const EVENTS: &str = "text/event-stream";

pub(super) async fn whole(
    client: &Client<Address>,
    question: Question<'_>,
) -> Result<Completion, Fault> {
    match question.settings.api.unwrap_or_default() {
        Api::Chat => {
            let body: Box<RawValue> =
                client.chat().create_byot(chat::Request::from(question)).await?;
            read::<chat::Reply>(&body, question)
        }
        Api::Responses => {
            let body: Box<RawValue> =
                client.responses().create_byot(responses::Request::from(question)).await?;
            read::<responses::Reply>(&body, question)
        }
    }
}

/// `silence` is the longest gap between two events.
pub(super) async fn streamed(
    client: &Client<Address>,
    question: Question<'_>,
    preview: &Preview,
    silence: Duration,
) -> Result<Completion, Fault> {
    match question.settings.api.unwrap_or_default() {
        Api::Chat => {
            let api = client.chat().header(ACCEPT, EVENTS)?;
            let events = api.create_stream_byot(chat::Request::from(question)).await?;
            follow::<chat::Reply>(events, question, preview, silence).await
        }
        Api::Responses => {
            let api = client.responses().header(ACCEPT, EVENTS)?;
            let events = api.create_stream_byot(responses::Request::from(question)).await?;
            follow::<responses::Reply>(events, question, preview, silence).await
        }
    }
}

fn read<R: Reader>(body: &RawValue, question: Question<'_>) -> Result<Completion, Fault> {
    let mut reader = R::default();
    reader.take(body.get())?;
    finish(reader, question).ok_or_else(Fault::malformed)
}

async fn follow<R: Reader>(
    mut events: StreamResponse<Box<RawValue>>,
    question: Question<'_>,
    preview: &Preview,
    silence: Duration,
) -> Result<Completion, Fault> {
    let mut reader = R::default();
    let mut previewer = question.prompt.previewer();
    // A slow server is silent while it reads the prompt, which only the call's own timeout bounds.
    let mut next = events.next().await;
    while let Some(event) = next {
        reader.take(event?.get())?;
        if let Some(words) =
            previewer.as_mut().and_then(|previewer| previewer.advance(reader.text()))
        {
            preview.push(&words);
        }
        next = tokio::time::timeout(silence, events.next()).await.map_err(|_| Fault::Silence)?;
    }
    finish(reader, question).ok_or_else(|| Fault::passing("the stream ended before the answer did"))
}

fn finish(reader: impl Reader, question: Question<'_>) -> Option<Completion> {
    let (completion, fields) = reader.finish()?;
    let fields = fields.filter(|_| !completion.calls.is_empty());
    let opaque = fields.map(|fields| Opaque { origin: question.origin.into(), fields });
    Some(Completion { opaque, ..completion })
}
