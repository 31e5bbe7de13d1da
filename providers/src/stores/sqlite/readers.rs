//! Threads that read beside the writer, and wait for none of its syncs.

use std::{
    iter,
    path::Path,
    sync::{Arc, mpsc},
    thread::JoinHandle,
};

use parking_lot::{Mutex, RwLock};
use rusqlite::{Connection, OpenFlags};
use tokio::sync::oneshot;
use turnwise_actors::store::Result;

use super::{
    MOST_WAITING, blocking, closed, enqueue,
    file::{connect, explain},
    spawn,
};

/// Two, so that a slow read does not hold all others up.
const READERS: usize = 2;
/// Reads that share a transaction share its page cache too, which SQLite empties after every write.
const MOST_IN_A_GROUP: usize = 32;

type Job = Box<dyn FnOnce(Result<&Connection>) + Send>;

pub(super) struct Readers {
    queue: RwLock<Option<mpsc::SyncSender<Job>>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Readers {
    pub fn spawn(path: &Path) -> Result<Readers> {
        let (queue, jobs) = mpsc::sync_channel(MOST_WAITING);
        let jobs = Arc::new(Mutex::new(jobs));
        let mut threads = Vec::new();
        for _ in 0..READERS {
            let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(explain)?;
            let jobs = jobs.clone();
            threads.push(spawn("turnwise-read", move || serve(&connection, &jobs))?);
        }
        Ok(Readers { queue: RwLock::new(Some(queue)), threads: Mutex::new(threads) })
    }

    /// Runs `work` on the store as of one moment, which comes after this call.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, outcome) = oneshot::channel::<Result<T>>();
        let job: Job = Box::new(move |connection| {
            if !reply.is_closed() {
                let _ = reply.send(connection.and_then(|it| work(it).map_err(explain)));
            }
        });
        enqueue(self.queue.read().as_ref(), job)?;
        outcome.await.map_err(|_| closed())?
    }

    pub async fn close(&self) -> Result<()> {
        self.queue.write().take();
        let threads = std::mem::take(&mut *self.threads.lock());
        blocking(|| threads.into_iter().try_for_each(|it| it.join().map_err(|_| closed()))).await
    }
}

fn serve(connection: &Connection, jobs: &Mutex<mpsc::Receiver<Job>>) {
    loop {
        let group: Vec<Job> = {
            let jobs = jobs.lock();
            let Ok(first) = jobs.recv() else { return };
            iter::once(first).chain(jobs.try_iter()).take(MOST_IN_A_GROUP).collect()
        };
        let transaction = connection.unchecked_transaction().map_err(explain);
        for job in group {
            job(transaction.as_deref().map_err(Clone::clone));
        }
    }
}
