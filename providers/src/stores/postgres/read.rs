//! Reading conversations. Each read is one statement, and so sees one moment.

use tokio_postgres::{Row, types::ToSql};
use turnwise_actors::store::{
    Cursor, Filter, Head, IdBlock, Listed, Loaded, Record, Result, Start,
};
use turnwise_engine::Time;

use super::database::Database;
use crate::stores::columns::{self, HEAD, signed};

pub(super) async fn load(
    database: &Database,
    replica: i64,
    id: &str,
    records: usize,
    ids_since: Time,
) -> Result<Option<Loaded>> {
    let sql = format!(
        "SELECT {HEAD}, times, records, block_positions, blocks,
             EXISTS (SELECT FROM turnwise_replicas r WHERE r.id = holder AND r.id <> $2 AND lease_ends > now()) AS held,
             EXISTS (SELECT FROM turnwise_inbox WHERE conversation = h.id) AS has_inbox
         FROM turnwise_heads h,
         LATERAL (SELECT coalesce(array_agg(l.at ORDER BY l.position), '{{}}') AS times,
                         coalesce(array_agg(bytes ORDER BY l.position), '{{}}') AS records
                  FROM turnwise_log l WHERE l.key = h.key AND l.position > h.position - $3) newest,
         LATERAL (SELECT coalesce(array_agg(b.position ORDER BY b.position), '{{}}') AS block_positions,
                         coalesce(array_agg(ids ORDER BY b.position), '{{}}') AS blocks
                  FROM turnwise_blocks b WHERE b.key = h.key AND h.at >= $4 AND b.at >= $4) recent
         WHERE h.id = $1"
    );
    let rows = database.query(&sql, &[&id, &replica, &signed(records), &ids_since.0]).await?;
    Ok(rows.first().map(|row| {
        let pairs = |numbers, bytes| {
            row.get::<_, Vec<i64>>(numbers).into_iter().zip(row.get::<_, Vec<Vec<u8>>>(bytes))
        };
        let head = head(row);
        let records = pairs("times", "records");
        let first = signed(head.position) + 1 - signed(records.len());
        Loaded {
            head,
            records: (records.zip(first..))
                .map(|((at, bytes), position)| columns::record(position, at, bytes))
                .collect(),
            id_blocks: pairs("block_positions", "blocks")
                .map(|(position, bytes)| IdBlock { position: position.cast_unsigned(), bytes })
                .collect(),
            held_elsewhere: row.get("held"),
            has_inbox: row.get("has_inbox"),
        }
    }))
}

pub(super) async fn records(
    database: &Database,
    id: &str,
    start: Start,
    limit: usize,
) -> Result<Vec<Record>> {
    let (from, number) = match start {
        Start::At(position) => ("l.position >= $2", position),
        Start::AfterMessage(seq) => (
            "l.last_seq > $2 AND l.position > coalesce((
                 SELECT b.position FROM turnwise_blocks b WHERE b.key = h.key AND b.last_seq <= $2
                 ORDER BY b.last_seq DESC, b.position DESC LIMIT 1), 0)",
            seq.0,
        ),
    };
    let sql = format!(
        "SELECT page.* FROM turnwise_heads h, LATERAL (
             SELECT l.position, l.at, bytes FROM turnwise_log l WHERE l.key = h.key AND {from}
             ORDER BY l.position LIMIT $3
         ) page WHERE h.id = $1 ORDER BY page.position"
    );
    let rows = database.query(&sql, &[&id, &signed(number), &signed(limit)]).await?;
    Ok(rows.iter().map(|row| columns::record(row.get(0), row.get(1), row.get(2))).collect())
}

pub(super) async fn list(
    database: &Database,
    filter: &Filter,
    after: Option<&Cursor>,
    limit: usize,
) -> Result<Vec<Listed>> {
    let heads = "(SELECT * FROM turnwise_heads WHERE owner_kind <> '') listed";
    let (sql, texts) = columns::list_query(heads, filter, after, limit);
    // PostgreSQL's text cannot hold this character, so nothing matches it.
    if texts.iter().any(|text| text.contains('\0')) {
        return Ok(Vec::new());
    }
    let parameters: Vec<_> = texts.iter().map(|text| text as &(dyn ToSql + Sync)).collect();
    let rows = database.query_once(&sql, &parameters).await?;
    let listed =
        |row: &Row| Listed { conversation: row.get::<_, &str>("id").into(), head: head(row) };
    Ok(rows.iter().map(listed).collect())
}

fn head(row: &Row) -> Head {
    columns::head((
        row.get(0),
        row.get(1),
        row.get(2),
        row.get(3),
        row.get(4),
        row.get(5),
        row.get(6),
        row.get(7),
        row.get(8),
        row.get(9),
        row.get(10),
    ))
}
