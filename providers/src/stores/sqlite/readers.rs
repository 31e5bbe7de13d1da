//! Connections that read beside the writer, and wait for none of its syncs.

use std::{path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags};
use tokio::sync::Semaphore;
use turnwise_actors::store::Result;

use super::{
    blocking, closed,
    file::{connect, explain},
};

const READERS: u32 = 4;

pub(super) struct Readers {
    path: PathBuf,
    turns: Arc<Semaphore>,
    idle: Mutex<Vec<Connection>>,
}

impl Readers {
    pub fn new(path: PathBuf) -> Arc<Readers> {
        let turns = Arc::new(Semaphore::new(READERS as usize));
        Arc::new(Readers { path, turns, idle: Mutex::default() })
    }

    /// Runs `work` on the store as of one moment.
    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.turns.clone().acquire_owned().await.map_err(|_| closed())?;
        let readers = self.clone();
        blocking(move || {
            let _turn = turn;
            readers.on_a_connection(work).map_err(explain)
        })
        .await
    }

    fn on_a_connection<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<T> {
        let idle = self.idle.lock().pop();
        let connection =
            idle.map_or_else(|| connect(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY), Ok)?;
        connection.prepare_cached("BEGIN")?.execute([])?;
        let found = work(&connection)?;
        connection.prepare_cached("COMMIT")?.execute([])?;
        self.idle.lock().push(connection);
        Ok(found)
    }

    pub async fn close(&self) {
        let _all = self.turns.acquire_many(READERS).await;
        self.turns.close();
        self.idle.lock().clear();
    }
}
