//! The store that replicas share.

mod claims;
mod config;
mod database;
mod hints;
mod lease;
mod read;
mod schema;
mod writer;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use database::Database;
use hints::Herald;
use lease::Lease;
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio_postgres::Row;
use turnwise_actors::store::*;
use turnwise_engine::{Text, Time, VersionId};
use writer::{WRITERS, Writers};

use super::{columns::signed, use_pg_dump};

/// For all but commits, the lease and hints, which have their own.
const CONNECTIONS: usize = 8;
const MOST_IN_AN_INBOX: i64 = 256;

/// Keeps conversations in PostgreSQL, for any number of replicas. Its tables' names begin with `turnwise_`.
pub struct PostgresStore {
    database: Database,
    writers: Writers,
    lease: Arc<Lease>,
    herald: Herald,
    /// Ends with the store.
    upkeep: Mutex<JoinSet<()>>,
}

impl PostgresStore {
    /// Connects, and makes or migrates the tables. The password may come from `PGPASSWORD`. Unless the server is on
    /// this machine or the URL says `sslmode=disable`, it takes TLS and a certificate that the system, or the file
    /// named by `sslrootcert`, vouches for.
    pub async fn connect(url: &str) -> Result<PostgresStore> {
        let (config, tls) = config::parse(url)?;
        let pool = |connections| Database::new(&config, &tls, connections);
        let database = pool(CONNECTIONS);
        let channel = schema::migrate(&database).await.map_err(advise_on_tls)?;
        let lease = Arc::new(Lease::new(pool(1)));
        lease.take().await?;
        let (herald, heralding) = Herald::new(config.clone(), tls.clone(), channel);
        let writers = Writers::spawn(pool(WRITERS), &lease, &herald);

        let mut upkeep = JoinSet::new();
        upkeep.spawn(heralding);
        let kept = lease.clone();
        upkeep.spawn(async move { kept.keep().await });
        Ok(PostgresStore { database, writers, lease, herald, upkeep: Mutex::new(upkeep) })
    }

    fn announce_erased(&self, rows: &[Row]) -> Vec<Text> {
        let erased = ids(rows);
        erased.iter().for_each(|id| self.herald.send(Hint::Changed(id.clone())));
        erased
    }
}

#[async_trait]
impl Store for PostgresStore {
    async fn start(&self, hints: Hints) -> Result<()> {
        self.herald.listen(hints);
        self.lease.take().await
    }

    fn commit(&self, commit: Commit<'_>) -> Committing {
        self.writers.commit(commit.into())
    }

    async fn load(&self, id: &str, records: usize, ids_since: Time) -> Result<Option<Loaded>> {
        read::load(&self.database, self.lease.replica(), id, records, ids_since).await
    }

    async fn read(&self, id: &str, start: Start, limit: usize) -> Result<Vec<Record>> {
        read::records(&self.database, id, start, limit).await
    }

    async fn claim_due(&self, now: Time, again: Time, limit: usize) -> Result<Due> {
        claims::due(&self.database, self.lease.replica(), now, again, limit).await
    }

    async fn set_wake(&self, id: &str, position: Position, wake_at: Option<Time>) -> Result<()> {
        let sql = "UPDATE turnwise_heads SET wake_at = $3, indexed_at = at WHERE id = $1 AND position = $2";
        self.database.execute(sql, &[&id, &signed(position), &wake_at.map(|time| time.0)]).await
    }

    async fn list(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Vec<Listed>> {
        read::list(&self.database, filter, after, limit).await
    }

    async fn claim_outbox(&self, now: Time, again: Time, limit: usize) -> Result<Vec<OutboxEntry>> {
        claims::outbox(&self.database, self.lease.replica(), now, again, limit).await
    }

    async fn postpone_outbox(
        &self,
        id: OutboxId,
        until: Time,
        attempts: u32,
        progress: u32,
    ) -> Result<()> {
        let sql = "UPDATE turnwise_outbox SET due = $2, attempts = $3, progress = $4
                   WHERE id = $1 AND due IS NOT NULL";
        let (attempts, progress) = (i64::from(attempts), i64::from(progress));
        self.database.execute(sql, &[&signed(id), &until.0, &attempts, &progress]).await
    }

    async fn finish_outbox(&self, id: OutboxId) -> Result<()> {
        self.database.execute("SELECT turnwise_finish($1)", &[&signed(id)]).await
    }

    async fn outbox_len(&self) -> Result<u64> {
        let rows = self.database.query("SELECT count(*) FROM turnwise_outbox", &[]).await?;
        Ok(i64::cast_unsigned(rows[0].get(0)))
    }

    async fn put_version(&self, version: VersionId, project: &[u8]) -> Result<()> {
        let sql = "INSERT INTO turnwise_versions VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.database.execute(sql, &[&version.0.cast_signed(), &project]).await
    }

    async fn version(&self, version: VersionId) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT project FROM turnwise_versions WHERE id = $1";
        let rows = self.database.query(sql, &[&version.0.cast_signed()]).await?;
        Ok(rows.first().map(|row| row.get(0)))
    }

    async fn add_counts(&self, counts: &[(String, u64)]) -> Result<()> {
        let sql = "INSERT INTO turnwise_counts AS old SELECT * FROM unnest($1::text[], $2::bigint[]) ORDER BY 1
                   ON CONFLICT (name) DO UPDATE SET count = old.count + excluded.count";
        let (names, counts): (Vec<_>, Vec<_>) =
            counts.iter().map(|(name, count)| (name, signed(*count))).unzip();
        self.database.execute(sql, &[&names, &counts]).await
    }

    async fn counts(&self) -> Result<Vec<(String, u64)>> {
        let sql = "SELECT name, count FROM turnwise_counts ORDER BY name";
        let rows = self.database.query(sql, &[]).await?;
        Ok(rows.iter().map(|row| (row.get(0), i64::cast_unsigned(row.get(1)))).collect())
    }

    async fn erase(&self, id: &str) -> Result<bool> {
        let rows = self.database.query("SELECT turnwise_erase(ARRAY[$1::text])", &[&id]).await?;
        Ok(!self.announce_erased(&rows).is_empty())
    }

    async fn erase_older(&self, before: Time, limit: usize) -> Result<Vec<Text>> {
        let sql = "
            SELECT turnwise_erase(ARRAY(
                SELECT id FROM turnwise_heads h
                WHERE indexed_at < $1 AND at < $1 AND wake_at IS NULL AND holder IS NULL AND NOT needs_person
                  AND NOT EXISTS (SELECT FROM turnwise_outbox WHERE conversation = h.id)
                  AND NOT EXISTS (SELECT FROM turnwise_inbox WHERE conversation = h.id)
                ORDER BY indexed_at LIMIT $2 FOR UPDATE SKIP LOCKED
            ))";
        Ok(self.announce_erased(&self.database.query(sql, &[&before.0, &signed(limit)]).await?))
    }

    async fn backup(&self, _: &Path) -> Result<()> {
        Err(use_pg_dump())
    }

    async fn health(&self) -> Result<()> {
        // A write, because a standby would answer a read.
        let sql = "UPDATE turnwise_replicas SET lease_ends = lease_ends WHERE id = $1";
        self.database.execute(sql, &[&self.lease.replica()]).await
    }

    async fn close(&self) -> Result<()> {
        self.writers.close().await;
        let mut upkeep = std::mem::take(&mut *self.upkeep.lock());
        if upkeep.is_empty() {
            return Ok(());
        }
        upkeep.shutdown().await;
        self.database.close();
        self.lease.give_up().await
    }

    fn is_shared(&self) -> bool {
        true
    }

    async fn push_inbox(&self, id: &str, input: &[u8]) -> Result<bool> {
        let sql = "
            WITH working AS (
                SELECT id, (SELECT count(*) FROM turnwise_inbox WHERE conversation = $1) < $3 AS has_room
                FROM turnwise_heads WHERE id = $1 AND holder IS NOT NULL FOR SHARE
            ), pushed AS (
                INSERT INTO turnwise_inbox (conversation, input) SELECT id, $2 FROM working WHERE has_room
            )
            SELECT has_room FROM working";
        match self.database.query(sql, &[&id, &input, &MOST_IN_AN_INBOX]).await?.first() {
            None => Ok(false),
            Some(row) if row.get(0) => {
                self.herald.send(Hint::Inbox(id.into()));
                Ok(true)
            }
            Some(_) => Err(StoreError::Unavailable("the conversation's inbox is full".into())),
        }
    }

    async fn inbox(&self, id: &str) -> Result<Vec<InboxEntry>> {
        let sql = "SELECT id, input FROM turnwise_inbox WHERE conversation = $1 ORDER BY id";
        let rows = self.database.query(sql, &[&id]).await?;
        let entry =
            |row: &Row| InboxEntry { id: i64::cast_unsigned(row.get(0)), input: row.get(1) };
        Ok(rows.iter().map(entry).collect())
    }
}

fn ids(rows: &[Row]) -> Vec<Text> {
    rows.iter().map(|row| row.get::<_, &str>(0).into()).collect()
}

fn advise_on_tls(error: StoreError) -> StoreError {
    match error {
        StoreError::Unavailable(why) if why.contains("TLS") => StoreError::Unusable(format!(
            "{why}. Name the authority that signed the server's certificate with `sslrootcert=FILE` in the URL, \
             or turn TLS off with `sslmode=disable`"
        )),
        other => other,
    }
}
