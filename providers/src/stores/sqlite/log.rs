//! A conversation's head and its chain of records.

use rusqlite::{Connection, OptionalExtension, Result, params};
use turnwise_actors::store::{self, IdBlock, Loaded, Record, Start, StoreError};
use turnwise_engine::Time;

use super::outbox;
use crate::stores::columns::{self, HEAD, Step, signed};

const BLOCK: i64 = IdBlock::RECORDS as i64;

/// A record from which the chain can be followed back.
#[derive(Clone, Copy)]
struct Link {
    position: i64,
    row: Option<i64>,
}

/// Where a conversation's log ends.
struct End {
    key: i64,
    incarnation: i64,
    tail: Link,
}

fn end(connection: &Connection, id: &str) -> Result<Option<End>> {
    connection
        .prepare_cached("SELECT key, incarnation, position, tail FROM heads WHERE id = ?")?
        .query_row([id], |row| {
            let tail = Link { position: row.get(2)?, row: row.get(3)? };
            Ok(End { key: row.get(0)?, incarnation: row.get(1)?, tail })
        })
        .optional()
}

pub(super) fn append(connection: &Connection, step: &Step) -> Result<store::Result<()>> {
    let (key, previous) = match end(connection, &step.id)? {
        Some(End { key, incarnation, tail })
            if (incarnation, tail.position + 1) == (step.incarnation, step.position) =>
        {
            (key, tail.row)
        }
        None if step.position == 1 => {
            let sql = "INSERT INTO heads (id, incarnation) VALUES (?, ?)";
            (connection.prepare_cached(sql)?.insert(params![step.id, step.incarnation])?, None)
        }
        _ => return Ok(Err(StoreError::Conflict)),
    };
    for (position, bytes) in step.rewrite_positions.iter().zip(&step.rewrites) {
        rewrite(connection, &step.id, *position, bytes)?;
    }
    let Step { position, at, last_seq, .. } = step;
    let row = connection
        .prepare_cached("INSERT INTO log (previous, at, last_seq, bytes) VALUES (?, ?, ?, ?)")?
        .insert(params![previous, at, last_seq, step.record])?;
    connection
        .prepare_cached(
            "UPDATE heads SET position = ?, at = ?, last_seq = ?, tail = ?, snapshot = ? WHERE key = ?",
        )?
        .execute(params![position, at, last_seq, row, step.snapshot, key])?;
    if let Some(it) = &step.indexed {
        connection
            .prepare_cached(
                "UPDATE heads SET working = ?, wake_at = ?, owner_kind = ?, owner = ?, status = ?, queue = ?,
                     awaits_approval = ?, needs_person = ?, since = ?, indexed_at = at
                 WHERE key = ?",
            )?
            .execute(params![
                step.working,
                it.wake_at,
                it.owner_kind,
                it.owner,
                it.status,
                it.queue,
                it.awaits_approval,
                it.needs_person,
                it.since,
                key
            ])?;
    }
    if let Some(ids) = &step.id_block {
        connection
            .prepare_cached("INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?)")?
            .execute(params![key, position, row, at, last_seq, ids])?;
    }
    for (lane, bytes) in step.outbox_lanes.iter().zip(&step.outbox) {
        outbox::push(connection, &step.id, *lane, bytes)?;
    }
    Ok(Ok(()))
}

fn rewrite(connection: &Connection, id: &str, position: i64, bytes: &[u8]) -> Result<()> {
    let Some(end) = end(connection, id)? else { return Ok(()) };
    let from = link_from(connection, &end, position)?;
    let mut previous = connection.prepare_cached("SELECT previous FROM log WHERE row = ?")?;
    let row = (position..from.position)
        .try_fold(from.row, |row, _| previous.query_row([row], |row| row.get(0)))?;
    connection.prepare_cached("UPDATE log SET bytes = ? WHERE row = ?")?.execute((bytes, row))?;
    Ok(())
}

pub(super) fn load(
    connection: &Connection,
    id: &str,
    records: usize,
    ids_since: Time,
) -> Result<Option<Loaded>> {
    let Some(End { key, tail, .. }) = end(connection, id)? else { return Ok(None) };
    let head = connection
        .prepare_cached(&format!("SELECT {HEAD} FROM heads WHERE key = ?"))?
        .query_row([key], |row| row.try_into().map(columns::head))?;
    let records =
        walk_back(connection, tail, |position, _| tail.position - position < signed(records))?;

    let mut id_blocks = Vec::new();
    let sql = "SELECT at, position, ids FROM blocks WHERE key = ? ORDER BY position DESC";
    let mut blocks = connection.prepare_cached(sql)?;
    for block in blocks.query_map([key], |row| <(i64, i64, Vec<u8>)>::try_from(row))? {
        let (at, position, bytes) = block?;
        if at < ids_since.0 {
            break;
        }
        id_blocks.push(IdBlock { position: position.cast_unsigned(), bytes });
    }
    id_blocks.reverse();
    Ok(Some(Loaded { head, records, id_blocks, held_elsewhere: false, has_inbox: false }))
}

pub(super) fn read(
    connection: &Connection,
    id: &str,
    start: Start,
    limit: usize,
) -> Result<Vec<Record>> {
    let Some(end) = end(connection, id)? else { return Ok(Vec::new()) };
    let first = match start {
        Start::At(position) => signed(position).max(1),
        Start::AfterMessage(seq) => first_after_message(connection, &end, signed(seq.0))?,
    };
    let from = link_from(connection, &end, (first - 1).saturating_add(signed(limit)))?;
    let mut records = walk_back(connection, from, |position, _| position >= first)?;
    records.truncate(limit);
    Ok(records)
}

/// The nearest way into the chain at or after `position`, or else its end.
fn link_from(connection: &Connection, end: &End, position: i64) -> Result<Link> {
    let sql = "SELECT position, row FROM blocks WHERE key = ? AND position >= ? ORDER BY position";
    let link = connection
        .prepare_cached(sql)?
        .query_row([end.key, position], |row| Ok(Link { position: row.get(0)?, row: row.get(1)? }));
    Ok(link.optional()?.unwrap_or(end.tail))
}

/// The place of the first record with a message after `seq`, or else the place after the last.
fn first_after_message(connection: &Connection, end: &End, seq: i64) -> Result<i64> {
    // A binary search, because an index by message would cost every block another page.
    let mut last_seq =
        connection.prepare_cached("SELECT last_seq FROM blocks WHERE key = ? AND position = ?")?;
    let (mut low, mut high) = (1, end.tail.position / BLOCK + 1);
    while low < high {
        let middle = low.midpoint(high);
        if last_seq.query_row([end.key, middle * BLOCK], |row| row.get::<_, i64>(0))? > seq {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    let from = link_from(connection, end, low * BLOCK)?;
    let later = walk_back(connection, from, |_, last_seq| last_seq > seq)?;
    Ok(from.position + 1 - signed(later.len()))
}

/// Follows the chain back while `wanted` holds of a record's place and last message. Gives them oldest first.
fn walk_back(
    connection: &Connection,
    mut link: Link,
    wanted: impl Fn(i64, i64) -> bool,
) -> Result<Vec<Record>> {
    let mut select =
        connection.prepare_cached("SELECT previous, at, last_seq, bytes FROM log WHERE row = ?")?;
    let mut records = Vec::new();
    while let Some(row) = link.row {
        let (previous, at, last_seq, bytes) = select.query_row([row], |row| row.try_into())?;
        if !wanted(link.position, last_seq) {
            break;
        }
        records.push(columns::record(link.position, at, bytes));
        link = Link { position: link.position - 1, row: previous };
    }
    records.reverse();
    Ok(records)
}

pub(super) fn erase(connection: &Connection, id: &str) -> Result<bool> {
    let Some(End { key, tail, .. }) = end(connection, id)? else { return Ok(false) };
    connection
        .prepare_cached(
            "WITH RECURSIVE chain (row) AS (VALUES (?) UNION ALL SELECT previous FROM log JOIN chain USING (row))
             DELETE FROM log WHERE row IN chain",
        )?
        .execute([tail.row])?;
    connection.prepare_cached("DELETE FROM blocks WHERE key = ?")?.execute([key])?;
    connection.prepare_cached("DELETE FROM heads WHERE key = ?")?.execute([key])?;
    connection.prepare_cached("DELETE FROM outbox WHERE conversation = ?")?.execute([id])?;
    Ok(true)
}
