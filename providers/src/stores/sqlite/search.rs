//! Finding conversations: those that are due, those of a list, and those that are old.

use rusqlite::{Connection, Result, params_from_iter};
use turnwise_actors::store::{Cursor, Due, Filter, Listed};
use turnwise_engine::{Text, Time};

use super::log;
use crate::stores::columns;

pub(super) fn claim_due(
    connection: &Connection,
    now: Time,
    again: Time,
    limit: i64,
) -> Result<Due> {
    let sql = "SELECT id FROM heads WHERE wake_at <= ? ORDER BY wake_at LIMIT ?";
    let conversations = ids(connection, sql, now, limit)?;
    let mut claim = connection.prepare_cached("UPDATE heads SET wake_at = ? WHERE id = ?")?;
    for id in &conversations {
        claim.execute((again.0, id.as_str()))?;
    }
    let next: Option<i64> = connection
        .prepare_cached("SELECT min(wake_at) FROM heads WHERE wake_at IS NOT NULL")?
        .query_row([], |row| row.get(0))?;
    Ok(Due { conversations, next: next.map(Time) })
}

pub(super) fn list(
    connection: &Connection,
    filter: &Filter,
    after: Option<&Cursor>,
    limit: usize,
) -> Result<Vec<Listed>> {
    // SQLite keeps no statistics here, so it cannot know that few conversations need a person.
    let heads = match filter {
        Filter { queue: Some(_), .. } => "heads INDEXED BY heads_by_queue",
        _ if filter.needs_person || filter.awaits_approval => "heads INDEXED BY heads_for_people",
        _ => "heads",
    };
    let (sql, parameters) = columns::list_query(heads, filter, after, limit);
    let mut select = connection.prepare(&sql)?;
    let rows = select.query_map(params_from_iter(parameters), |row| {
        let conversation = row.get_ref("id")?.as_str()?.into();
        Ok(Listed { conversation, head: columns::head(row.try_into()?) })
    });
    rows?.collect()
}

pub(super) fn erase_older(connection: &Connection, before: Time, limit: i64) -> Result<Vec<Text>> {
    let sql = "SELECT id FROM heads INDEXED BY heads_still
               WHERE indexed_at < ?1 AND at < ?1 AND wake_at IS NULL AND NOT working AND NOT needs_person
                 AND NOT EXISTS (SELECT 1 FROM outbox WHERE conversation = heads.id)
               LIMIT ?2";
    let old = ids(connection, sql, before, limit)?;
    for id in &old {
        log::erase(connection, id)?;
    }
    Ok(old)
}

fn ids(connection: &Connection, sql: &str, time: Time, limit: i64) -> Result<Vec<Text>> {
    let mut select = connection.prepare_cached(sql)?;
    select.query_map([time.0, limit], |row| Ok(row.get_ref(0)?.as_str()?.into()))?.collect()
}
