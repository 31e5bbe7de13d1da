//! Sharing work out among replicas. `SKIP LOCKED` gives each row to one of them, and makes none wait.

use turnwise_actors::store::{Due, OutboxEntry, Result};
use turnwise_engine::{Text, Time};

use super::{database::Database, ids};
use crate::stores::{
    AT_ONCE,
    columns::{self, signed},
};

/// Holds of a head `h` that no live replica but `$1` is at work on.
const NOT_HELD_ELSEWHERE: &str = "(h.holder IS NULL OR h.holder = $1 OR NOT EXISTS (
    SELECT FROM turnwise_replicas r WHERE r.id = h.holder AND lease_ends > now()))";

pub(super) async fn due(
    database: &Database,
    replica: i64,
    now: Time,
    again: Time,
    limit: usize,
) -> Result<Due> {
    let mut conversations = abandoned(database, limit).await?;
    let sql = format!(
        "WITH due AS MATERIALIZED (
             SELECT id, wake_at FROM turnwise_heads h WHERE wake_at <= $2 AND {NOT_HELD_ELSEWHERE}
             ORDER BY wake_at LIMIT $4 FOR NO KEY UPDATE SKIP LOCKED
         ), claimed AS (
             UPDATE turnwise_heads SET wake_at = $3 WHERE id = ANY (ARRAY(SELECT id FROM due))
         )
         SELECT id FROM due ORDER BY wake_at"
    );
    let room = signed(limit - conversations.len());
    let mut timed = ids(&database.query(&sql, &[&replica, &now.0, &again.0, &room]).await?);
    timed.retain(|id| !conversations.contains(id));
    conversations.append(&mut timed);

    let sql = format!(
        "SELECT wake_at FROM turnwise_heads h WHERE wake_at IS NOT NULL AND {NOT_HELD_ELSEWHERE}
         ORDER BY wake_at LIMIT 1"
    );
    let next = database.query(&sql, &[&replica]).await?.first().map(|row| Time(row.get(0)));
    Ok(Due { conversations, next })
}

/// Claims, for two seconds, the conversations with work or an inbox entry and no live holder.
async fn abandoned(database: &Database, limit: usize) -> Result<Vec<Text>> {
    let sql = "
        UPDATE turnwise_heads SET rescued_at = now() WHERE id = ANY (ARRAY(
            SELECT id FROM turnwise_heads h
            WHERE id = ANY (ARRAY(
                SELECT held.id FROM turnwise_replicas r,
                    LATERAL (SELECT id FROM turnwise_heads WHERE holder = r.id OFFSET 0) held
                WHERE lease_ends <= now()
                UNION SELECT conversation FROM turnwise_inbox
            ))
            AND NOT EXISTS (SELECT FROM turnwise_replicas r WHERE r.id = holder AND lease_ends > now())
            AND (rescued_at IS NULL OR rescued_at < now() - interval '2 seconds')
            LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED
        )) RETURNING id";
    Ok(ids(&database.query(sql, &[&signed(limit)]).await?))
}

pub(super) async fn outbox(
    database: &Database,
    replica: i64,
    now: Time,
    again: Time,
    limit: usize,
) -> Result<Vec<OutboxEntry>> {
    let release = "
        UPDATE turnwise_outbox SET due = $1, claimant = NULL WHERE id = ANY (ARRAY(
            SELECT id FROM turnwise_outbox
            WHERE claimant = ANY (ARRAY(SELECT id FROM turnwise_replicas WHERE lease_ends <= now() AND id <> $2))
            FOR NO KEY UPDATE SKIP LOCKED
        ))";
    database.execute(release, &[&AT_ONCE.0, &replica]).await?;
    let claim = "
        UPDATE turnwise_outbox SET due = $3, claimant = $1 WHERE id = ANY (ARRAY(
            SELECT id FROM turnwise_outbox WHERE due <= $2 ORDER BY due, id LIMIT $4 FOR NO KEY UPDATE SKIP LOCKED
        )) RETURNING id, conversation, lane, bytes, attempts, progress";
    let rows = database.query(claim, &[&replica, &now.0, &again.0, &signed(limit)]).await?;
    let entries = rows.iter().map(|row| OutboxEntry {
        id: row.get::<_, i64>(0).cast_unsigned(),
        conversation: row.get::<_, &str>(1).into(),
        lane: columns::lane(row.get(2)),
        bytes: row.get(3),
        attempts: row.get::<_, i64>(4) as u32,
        progress: row.get::<_, i64>(5) as u32,
    });
    Ok(entries.collect())
}
