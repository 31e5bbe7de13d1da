//! The one thread that writes. Whatever came during the last transaction makes up the next.

use std::{iter, sync::mpsc};

use parking_lot::RwLock;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use tokio::sync::oneshot;
use turnwise_actors::store::{Result, StoreError};

use super::{
    MOST_WAITING, closed, enqueue,
    file::{Claimed, explain},
    spawn,
};

/// Keeps the wait of a transaction's first write short under a backlog.
const MOST_IN_A_GROUP: usize = 2_048;

pub(super) struct Writer {
    open: RwLock<Option<Open>>,
}

struct Open {
    queue: mpsc::SyncSender<Box<dyn Job>>,
    close: oneshot::Sender<oneshot::Sender<Result<()>>>,
}

trait Job: Send {
    fn run(&mut self, connection: &Connection) -> rusqlite::Result<()>;
    /// Answers, once the transaction has ended.
    fn answer(self: Box<Self>, transaction: Result<()>);
}

struct Write<F, T> {
    work: F,
    outcome: Result<T>,
    reply: oneshot::Sender<Result<T>>,
}

impl<F: FnMut(&Connection) -> rusqlite::Result<Result<T>> + Send, T: Send> Job for Write<F, T> {
    fn run(&mut self, connection: &Connection) -> rusqlite::Result<()> {
        self.outcome = (self.work)(connection)?;
        Ok(())
    }

    fn answer(self: Box<Self>, transaction: Result<()>) {
        let _ = self.reply.send(transaction.and(self.outcome));
    }
}

impl Writer {
    pub fn spawn(file: Claimed) -> Result<Writer> {
        let (queue, jobs) = mpsc::sync_channel::<Box<dyn Job>>(MOST_WAITING);
        let (close, mut closing) = oneshot::channel::<oneshot::Sender<Result<()>>>();
        spawn("turnwise-write", move || {
            while let Ok(first) = jobs.recv() {
                let group = iter::once(first).chain(jobs.try_iter()).take(MOST_IN_A_GROUP);
                write_group(&file.connection, group.collect());
            }
            if let Ok(reply) = closing.try_recv() {
                let _ = reply.send(file.close());
            }
        })?;
        Ok(Writer { open: RwLock::new(Some(Open { queue, close })) })
    }

    /// Queues `work` for the next transaction. Its outer error fails them all; its inner one, with nothing written,
    /// fails it alone.
    pub fn queue<T: Send + 'static>(
        &self,
        work: impl FnMut(&Connection) -> rusqlite::Result<Result<T>> + Send + 'static,
    ) -> Result<oneshot::Receiver<Result<T>>> {
        let (reply, outcome) = oneshot::channel();
        let job: Box<dyn Job> = Box::new(Write { work, outcome: Err(StoreError::Conflict), reply });
        enqueue(self.open.read().as_ref().map(|open| &open.queue), job)?;
        Ok(outcome)
    }

    /// Runs `work`, and waits until it is durable.
    pub async fn write<T: Send + 'static>(
        &self,
        mut work: impl FnMut(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        self.queue(move |connection| work(connection).map(Ok))?.await.map_err(|_| closed())?
    }

    pub async fn close(&self) -> Result<()> {
        let Some(Open { queue, close }) = self.open.write().take() else { return Ok(()) };
        let (reply, outcome) = oneshot::channel();
        let _ = close.send(reply);
        drop(queue);
        outcome.await.map_err(|_| closed())?
    }
}

fn write_group(connection: &Connection, mut group: Vec<Box<dyn Job>>) {
    let outcome = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)
        .and_then(|transaction| {
            group.iter_mut().try_for_each(|job| job.run(&transaction))?;
            transaction.commit()
        })
        .map_err(explain);
    for job in group {
        job.answer(outcome.clone());
    }
}
