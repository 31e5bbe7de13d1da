//! The default store: one SQLite file, for one process.

mod file;
mod log;
mod outbox;
mod readers;
mod search;
mod writer;

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{SyncSender, TrySendError},
    thread::JoinHandle,
};

use async_trait::async_trait;
use readers::Readers;
use rusqlite::OptionalExtension;
use turnwise_actors::store::*;
use turnwise_engine::{Text, Time, VersionId};
use writer::Writer;

use super::{
    AT_ONCE, closed,
    columns::{Step, signed},
};

/// Each session waits for its call, so the runtime's own limits keep a queue below this.
const MOST_WAITING: usize = 1 << 17;

/// Keeps conversations in a SQLite file. A write is acknowledged once it is synced to the disk.
pub struct SqliteStore {
    path: PathBuf,
    readers: Readers,
    writer: Writer,
}

impl SqliteStore {
    /// Opens the store at `path`, or makes one that only this user can read. It refuses, and leaves untouched, a file
    /// that another process runs on, that is not a store, or that a newer version wrote.
    pub async fn open(path: impl Into<PathBuf>) -> Result<SqliteStore> {
        let path = path.into();
        let file = blocking(move || file::claim(&path)).await?;
        let path = file.path.clone();
        Ok(SqliteStore { readers: Readers::spawn(&path)?, writer: Writer::spawn(file)?, path })
    }

    /// Copies the store at `from`, on which any process may be running, to the new file `to`.
    pub async fn copy(from: &Path, to: &Path) -> Result<()> {
        let (from, to) = (from.to_owned(), to.to_owned());
        blocking(move || file::copy(&from, &to)).await
    }

    async fn execute(
        &self,
        sql: &'static str,
        parameters: impl rusqlite::Params + Clone + Send + 'static,
    ) -> Result<()> {
        self.writer
            .write(move |it| it.prepare_cached(sql)?.execute(parameters.clone()).map(drop))
            .await
    }
}

#[async_trait]
impl Store for SqliteStore {
    async fn start(&self, _: Hints) -> Result<()> {
        self.execute("UPDATE heads SET wake_at = ? WHERE working", [AT_ONCE.0]).await?;
        self.execute("UPDATE outbox SET due = ?1 WHERE due > ?1", [AT_ONCE.0]).await
    }

    fn commit(&self, commit: Commit<'_>) -> Committing {
        let step = Step::from(commit);
        match self.writer.queue(move |it| log::append(it, &step)) {
            Ok(outcome) => Committing::Queued(outcome),
            Err(error) => Committing::Done(Err(error)),
        }
    }

    async fn load(&self, id: &str, records: usize, ids_since: Time) -> Result<Option<Loaded>> {
        let id = Text::from(id);
        self.readers.read(move |it| log::load(it, &id, records, ids_since)).await
    }

    async fn read(&self, id: &str, start: Start, limit: usize) -> Result<Vec<Record>> {
        let id = Text::from(id);
        self.readers.read(move |it| log::read(it, &id, start, limit)).await
    }

    async fn claim_due(&self, now: Time, again: Time, limit: usize) -> Result<Due> {
        self.writer.write(move |it| search::claim_due(it, now, again, signed(limit))).await
    }

    async fn set_wake(&self, id: &str, position: Position, wake_at: Option<Time>) -> Result<()> {
        let sql = "UPDATE heads SET wake_at = ?, indexed_at = at WHERE id = ? AND position = ?";
        self.execute(sql, (wake_at.map(|time| time.0), id.to_owned(), signed(position))).await
    }

    async fn list(
        &self,
        filter: &Filter,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Vec<Listed>> {
        let (filter, after) = (filter.clone(), after.cloned());
        self.readers.read(move |it| search::list(it, &filter, after.as_ref(), limit)).await
    }

    async fn claim_outbox(&self, now: Time, again: Time, limit: usize) -> Result<Vec<OutboxEntry>> {
        self.writer.write(move |it| outbox::claim(it, now, again, signed(limit))).await
    }

    async fn postpone_outbox(
        &self,
        id: OutboxId,
        until: Time,
        attempts: u32,
        progress: u32,
    ) -> Result<()> {
        let sql = "UPDATE outbox SET due = ?, attempts = ?, progress = ? WHERE id = ? AND due IS NOT NULL";
        self.execute(sql, (until.0, attempts, progress, signed(id))).await
    }

    async fn finish_outbox(&self, id: OutboxId) -> Result<()> {
        self.writer.write(move |it| outbox::finish(it, signed(id))).await
    }

    async fn outbox_len(&self) -> Result<u64> {
        let sql = "SELECT count(*) FROM outbox";
        self.readers
            .read(|it| it.query_row(sql, [], |row| row.get(0).map(i64::cast_unsigned)))
            .await
    }

    async fn put_version(&self, version: VersionId, project: &[u8]) -> Result<()> {
        let sql = "INSERT INTO versions VALUES (?, ?) ON CONFLICT DO NOTHING";
        self.execute(sql, (version.0.cast_signed(), project.to_vec())).await
    }

    async fn version(&self, version: VersionId) -> Result<Option<Vec<u8>>> {
        let (sql, id) = ("SELECT project FROM versions WHERE id = ?", version.0.cast_signed());
        self.readers.read(move |it| it.query_row(sql, [id], |row| row.get(0)).optional()).await
    }

    async fn add_counts(&self, counts: &[(String, u64)]) -> Result<()> {
        let counts = counts.to_vec();
        let sql = "INSERT INTO counts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET count = count + ?2";
        let add = self.writer.write(move |it| {
            let mut add = it.prepare_cached(sql)?;
            counts
                .iter()
                .try_for_each(|(name, count)| add.execute((name, signed(*count))).map(drop))
        });
        add.await
    }

    async fn counts(&self) -> Result<Vec<(String, u64)>> {
        let counts = self.readers.read(|it| {
            it.prepare_cached("SELECT name, count FROM counts")?
                .query_map([], |row| Ok((row.get(0)?, i64::cast_unsigned(row.get(1)?))))?
                .collect()
        });
        counts.await
    }

    async fn erase(&self, id: &str) -> Result<bool> {
        let id = Text::from(id);
        self.writer.write(move |it| log::erase(it, &id)).await
    }

    async fn erase_older(&self, before: Time, limit: usize) -> Result<Vec<Text>> {
        self.writer.write(move |it| search::erase_older(it, before, signed(limit))).await
    }

    async fn backup(&self, to: &Path) -> Result<()> {
        SqliteStore::copy(&self.path, to).await
    }

    async fn health(&self) -> Result<()> {
        self.execute("UPDATE health SET checks = checks + 1", ()).await
    }

    async fn close(&self) -> Result<()> {
        self.readers.close().await?;
        self.writer.close().await
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|error| StoreError::Unavailable(error.to_string()))?
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    let thread = std::thread::Builder::new().name(name.into()).spawn(work);
    thread.map_err(|error| StoreError::Unusable(format!("cannot start a thread: {error}")))
}

fn enqueue<J>(queue: Option<&SyncSender<J>>, job: J) -> Result<()> {
    queue.ok_or_else(closed)?.try_send(job).map_err(|error| match error {
        TrySendError::Full(_) => StoreError::Unavailable("too much is waiting for the disk".into()),
        TrySendError::Disconnected(_) => closed(),
    })
}
