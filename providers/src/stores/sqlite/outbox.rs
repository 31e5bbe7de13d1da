//! The outbox. Only the oldest entry of a conversation's lane has a time, so a claim never looks at those behind it.

use rusqlite::{Connection, OptionalExtension, Result, params};
use turnwise_actors::store::OutboxEntry;
use turnwise_engine::Time;

use crate::stores::{AT_ONCE, columns};

pub(super) fn push(connection: &Connection, id: &str, lane: i16, bytes: &[u8]) -> Result<()> {
    connection
        .prepare_cached("INSERT INTO outbox (conversation, lane, bytes) VALUES (?, ?, ?)")?
        .execute(params![id, lane, bytes])?;
    offer_oldest(connection, id, lane)
}

fn offer_oldest(connection: &Connection, id: &str, lane: i16) -> Result<()> {
    let sql = "UPDATE outbox SET due = ?
               WHERE due IS NULL AND id = (SELECT min(id) FROM outbox WHERE conversation = ? AND lane = ?)";
    connection.prepare_cached(sql)?.execute(params![AT_ONCE.0, id, lane]).map(drop)
}

pub(super) fn claim(
    connection: &Connection,
    now: Time,
    again: Time,
    limit: i64,
) -> Result<Vec<OutboxEntry>> {
    let sql = "UPDATE outbox SET due = ? WHERE id IN (SELECT id FROM outbox WHERE due <= ? ORDER BY due LIMIT ?)
               RETURNING id, conversation, lane, bytes, attempts, progress";
    let mut claim = connection.prepare_cached(sql)?;
    let entries = claim.query_map([again.0, now.0, limit], |row| {
        Ok(OutboxEntry {
            id: row.get::<_, i64>(0)?.cast_unsigned(),
            conversation: row.get_ref(1)?.as_str()?.into(),
            lane: columns::lane(row.get(2)?),
            bytes: row.get(3)?,
            attempts: row.get(4)?,
            progress: row.get(5)?,
        })
    });
    entries?.collect()
}

pub(super) fn finish(connection: &Connection, entry: i64) -> Result<()> {
    let finished: Option<(String, i16)> = connection
        .prepare_cached("DELETE FROM outbox WHERE id = ? RETURNING conversation, lane")?
        .query_row([entry], |row| row.try_into())
        .optional()?;
    finished.map_or(Ok(()), |(id, lane)| offer_oldest(connection, &id, lane))
}
