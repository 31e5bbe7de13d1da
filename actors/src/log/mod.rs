//! What the runtime keeps in a store's bytes: MessagePack with named fields, so that fields can be added.

mod facts;
mod ids;
mod redact;
mod requests;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use turnwise_engine::{Channel, Fact, SnapshotError, Text, Ticket, Time, model::Entry};

pub(crate) use self::{
    ids::{InputIds, fingerprint},
    redact::rewrites,
    requests::{Asked, Briefings, shown_at},
};
pub use requests::{Briefing, ShownRequest};

use crate::{
    Error,
    store::{Position, Record, Start, Store},
};

/// How many records one read asks for.
pub(crate) const PAGE: usize = 64;

/// One stored step of a conversation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recorded {
    /// Its place in the log, from 1.
    pub position: Position,
    /// When it was taken.
    pub at: Time,
    /// What happened, with sensitive values masked.
    pub facts: Vec<Fact>,
    #[serde(skip)]
    pub(crate) input: Option<Taken>,
}

/// A record's bytes.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Body {
    #[serde(rename = "i", default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Taken>,
    #[serde(rename = "f", with = "facts")]
    pub facts: Vec<Fact>,
    #[serde(rename = "a", default, skip_serializing_if = "Vec::is_empty")]
    pub asked: Vec<Asked>,
    /// A random number, on a step that starts work in a shared store. Two replicas can plan the very same step, and
    /// one that is in doubt about its commit must not take the other's record for its own.
    #[serde(rename = "m", default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<u64>,
}

/// The id of the input that a step took, and what became of it. A refusal is stored only for an input that came
/// through the inbox, whose sender waits on another replica.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Taken(pub Text, pub Result<Ticket, Box<Error>>);

/// An outbox entry's bytes.
#[derive(Serialize, Deserialize)]
pub(crate) struct Parcel {
    pub key: Text,
    pub at: Time,
    pub channel: Channel,
    pub fact: Fact,
}

pub(crate) fn encode_into(bytes: &mut Vec<u8>, value: &impl Serialize) {
    rmp_serde::encode::write_named(bytes, value)
        .expect("our types have a MessagePack form, and a Vec takes any write");
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(256);
    encode_into(&mut bytes, value);
    bytes
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    Ok(rmp_serde::from_slice(bytes).map_err(|error| SnapshotError(error.to_string()))?)
}

impl Recorded {
    pub(crate) fn decode(record: &Record) -> Result<Recorded, Error> {
        let Body { input, facts, .. } = decode(&record.bytes)?;
        Ok(Recorded { position: record.position, at: record.at, facts, input })
    }
}

pub(crate) async fn read(
    store: &dyn Store,
    conversation: &str,
    start: Start,
    limit: usize,
) -> Result<Vec<Recorded>, Error> {
    store.read(conversation, start, limit).await?.iter().map(Recorded::decode).collect()
}

/// The last `wanted` history entries up to the end of `newest`, oldest first. It reads further back as needed.
pub(crate) async fn history(
    store: &dyn Store,
    conversation: &str,
    mut newest: Vec<Recorded>,
    wanted: usize,
) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::with_capacity(wanted);
    while let Some(oldest) = newest.first().map(|step| step.position) {
        let facts = newest.iter().rev().flat_map(|step| step.facts.iter().rev());
        entries.extend(facts.filter_map(Fact::history_entry).take(wanted - entries.len()));
        if entries.len() == wanted || oldest == 1 {
            break;
        }
        let from = oldest.saturating_sub(PAGE as u64).max(1);
        newest = read(store, conversation, Start::At(from), (oldest - from) as usize).await?;
    }
    entries.reverse();
    Ok(entries)
}
