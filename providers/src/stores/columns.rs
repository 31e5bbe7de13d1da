//! How the port's values become columns, for both SQL stores.

use std::fmt::Write;

use serde::{Deserialize, de::value::StrDeserializer};
use turnwise_actors::store::{Commit, Cursor, Filter, Head, Lane, Listing, Record};
use turnwise_engine::{Owner, Seq, Status, Time};

/// A [`Commit`] that owns its data. In PostgreSQL it is the type `turnwise_step`.
#[derive(Debug)]
#[cfg_attr(feature = "postgres", derive(postgres_types::ToSql), postgres(name = "turnwise_step"))]
pub(super) struct Step {
    pub id: String,
    pub incarnation: i64,
    pub position: i64,
    pub at: i64,
    pub last_seq: i64,
    pub record: Vec<u8>,
    pub rewrite_positions: Vec<i64>,
    pub rewrites: Vec<Vec<u8>>,
    pub snapshot: Vec<u8>,
    pub id_block: Option<Vec<u8>>,
    pub outbox_lanes: Vec<i16>,
    pub outbox: Vec<Vec<u8>>,
    #[cfg(feature = "postgres")]
    pub inbox_entry: Option<i64>,
    pub working: bool,
    /// Absent when the indexed columns stay as they are.
    pub indexed: Option<Indexed>,
}

/// The columns of a head that wake-ups and lists search by.
#[derive(Debug)]
#[cfg_attr(
    feature = "postgres",
    derive(postgres_types::ToSql),
    postgres(name = "turnwise_indexed")
)]
pub(super) struct Indexed {
    pub wake_at: Option<i64>,
    pub owner_kind: String,
    pub owner: String,
    pub status: Option<String>,
    pub queue: Option<String>,
    pub awaits_approval: bool,
    pub needs_person: bool,
    pub since: i64,
}

impl From<Commit<'_>> for Step {
    fn from(commit: Commit<'_>) -> Step {
        let listing = commit.listing;
        Step {
            id: commit.conversation.as_str().into(),
            incarnation: commit.incarnation,
            position: signed(commit.position),
            at: commit.at.0,
            last_seq: signed(commit.last_seq.0),
            record: commit.record.into(),
            rewrite_positions: commit.rewrites.iter().map(|(at, _)| signed(*at)).collect(),
            rewrites: commit.rewrites.iter().map(|(_, bytes)| bytes.clone()).collect(),
            snapshot: commit.snapshot.into(),
            id_block: commit.id_block.map(Vec::from),
            outbox_lanes: commit.outbox.iter().map(|(lane, _)| lane_number(*lane)).collect(),
            outbox: commit.outbox.iter().map(|(_, bytes)| bytes.clone()).collect(),
            #[cfg(feature = "postgres")]
            inbox_entry: commit.inbox_entry.map(signed),
            working: commit.working,
            indexed: (commit.reindex || commit.position == 1).then(|| Indexed {
                wake_at: commit.wake_at.map(|time| time.0),
                owner_kind: listing.owner.kind().into(),
                owner: listing.owner.name().into(),
                status: listing.status.map(|status| status.as_str().into()),
                queue: listing.queue.as_deref().map(String::from),
                awaits_approval: listing.awaits_approval,
                needs_person: listing.needs_person(),
                since: listing.since.0,
            }),
        }
    }
}

/// SQL's integers are signed. A number past their range is past everything that is stored.
pub(super) fn signed(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

fn lane_number(lane: Lane) -> i16 {
    match lane {
        Lane::Customer => 0,
        Lane::Business => 1,
    }
}

pub(super) fn lane(number: i16) -> Lane {
    if number == lane_number(Lane::Customer) { Lane::Customer } else { Lane::Business }
}

pub(super) fn record(position: i64, at: i64, bytes: Vec<u8>) -> Record {
    Record { position: position.cast_unsigned(), at: Time(at), bytes }
}

/// The columns of a [`HeadRow`], in its order.
pub(super) const HEAD: &str = "incarnation, position, at, last_seq, snapshot, owner_kind, owner, status, queue, awaits_approval, since";

pub(super) type HeadRow =
    (i64, i64, i64, i64, Vec<u8>, String, String, Option<String>, Option<String>, bool, i64);

pub(super) fn head(row: HeadRow) -> Head {
    let (incarnation, position, at, last_seq, snapshot, kind, name, status, queue, approval, since) =
        row;
    let owner = match kind.as_str() {
        "agent" => Owner::Agent(name.into()),
        "flow" => Owner::Flow(name.into()),
        _ => Owner::Human,
    };
    let status = status.and_then(|status| {
        Status::deserialize(StrDeserializer::<serde::de::value::Error>::new(&status)).ok()
    });
    let queue = queue.map(Into::into);
    Head {
        incarnation,
        position: position.cast_unsigned(),
        at: Time(at),
        last_seq: Seq(last_seq.cast_unsigned()),
        snapshot,
        listing: Listing { owner, status, queue, awaits_approval: approval, since: Time(since) },
    }
}

/// The query of a list, and its parameters. Its rows are a [`HeadRow`] and the id.
pub(super) fn list_query<'a>(
    heads: &str,
    filter: &'a Filter,
    after: Option<&'a Cursor>,
    limit: usize,
) -> (String, Vec<&'a str>) {
    let mut sql = format!("SELECT {HEAD}, id FROM {heads} WHERE true");
    let mut parameters = Vec::new();
    let status = filter.status.map(Status::as_str);
    for (column, value) in
        [("owner", filter.owner.as_deref()), ("status", status), ("queue", filter.queue.as_deref())]
    {
        if let Some(value) = value {
            parameters.push(value);
            let _ = write!(sql, " AND {column} = ${}", parameters.len());
        }
    }
    if filter.awaits_approval {
        sql += " AND awaits_approval";
    }
    if filter.awaits_approval || filter.needs_person {
        sql += " AND needs_person";
    }
    let (past, order) = if filter.newest_first { ("<", "DESC") } else { (">", "ASC") };
    if let Some(Cursor { since, conversation }) = after {
        parameters.push(conversation);
        let _ = write!(sql, " AND (since, id) {past} ({since}, ${})", parameters.len());
    }
    let _ = write!(sql, " ORDER BY since {order}, id {order} LIMIT {}", signed(limit));
    (sql, parameters)
}
