//! Group commit. Whatever came during a writer's last statement makes up its next.

use std::{collections::HashSet, hash::BuildHasher, sync::Arc};

use foldhash::fast::RandomState;
use parking_lot::{Mutex, RwLock};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinSet,
};
use turnwise_actors::store::{Committing, Hint, Result, StoreError};

use super::{database::Database, hints::Herald, lease::Lease};
use crate::stores::{closed, columns::Step};

/// While one waits for the server's disk, the other's statement runs.
pub(super) const WRITERS: usize = 2;
const MOST_IN_A_GROUP: usize = 1_024;
/// Keeps a group of large steps well inside PostgreSQL's limit on a message.
const MOST_BYTES: usize = 16 << 20;
/// Each session waits for its commit, so the runtime's own limits keep a queue far below this.
const MOST_WAITING: usize = 1 << 17;

type Reply = oneshot::Sender<Result<()>>;

pub(super) struct Writers {
    /// A conversation always goes to the same queue, which keeps its commits in order.
    queues: RwLock<Vec<mpsc::Sender<(Step, Reply)>>>,
    hasher: RandomState,
    tasks: Mutex<JoinSet<()>>,
}

impl Writers {
    pub fn spawn(database: Database, lease: &Arc<Lease>, herald: &Herald) -> Writers {
        let mut tasks = JoinSet::new();
        let queues = (0..WRITERS).map(|_| {
            let (queue, waiting) = mpsc::channel(MOST_WAITING);
            tasks.spawn(write(waiting, database.clone(), lease.clone(), herald.clone()));
            queue
        });
        let queues = RwLock::new(queues.collect());
        Writers { queues, hasher: RandomState::default(), tasks: Mutex::new(tasks) }
    }

    pub fn commit(&self, step: Step) -> Committing {
        let (reply, outcome) = oneshot::channel();
        let writer = self.hasher.hash_one(&step.id) as usize % WRITERS;
        let queues = self.queues.read();
        match queues.get(writer).map(mpsc::Sender::try_reserve) {
            Some(Ok(place)) => {
                place.send((step, reply));
                Committing::Queued(outcome)
            }
            Some(Err(mpsc::error::TrySendError::Full(_))) => Committing::Done(Err(
                StoreError::Unavailable("too many writes are waiting for PostgreSQL".into()),
            )),
            _ => Committing::Done(Err(closed())),
        }
    }

    /// Finishes what is waiting.
    pub async fn close(&self) {
        self.queues.write().clear();
        let tasks = std::mem::take(&mut *self.tasks.lock());
        tasks.join_all().await;
    }
}

async fn write(
    mut queue: mpsc::Receiver<(Step, Reply)>,
    database: Database,
    lease: Arc<Lease>,
    herald: Herald,
) {
    let mut waiting = Vec::new();
    while !waiting.is_empty() || queue.recv_many(&mut waiting, MOST_IN_A_GROUP).await > 0 {
        let (steps, replies) = take_group(&mut waiting);
        let rows =
            database.query("SELECT turnwise_commit($1, $2)", &[&lease.replica(), &steps]).await;
        let written = rows
            .as_ref()
            .map(|rows| HashSet::<_, RandomState>::from_iter(rows[0].get::<_, Vec<&str>>(0)));
        for (step, reply) in steps.iter().zip(replies) {
            let _ = reply.send(match &written {
                Ok(written) if written.contains(step.id.as_str()) => {
                    herald.send(Hint::Changed(step.id.as_str().into()));
                    Ok(())
                }
                Ok(_) => Err(StoreError::Conflict),
                Err(error) => Err((*error).clone()),
            });
        }
    }
}

/// Takes the first step of each conversation, sorted by id, and leaves the rest for the next group.
fn take_group(waiting: &mut Vec<(Step, Reply)>) -> (Vec<Step>, Vec<Reply>) {
    waiting.sort_by(|(a, _), (b, _)| a.id.cmp(&b.id));
    let (mut steps, mut replies, mut bytes) = (Vec::<Step>::new(), Vec::new(), 0);
    for (step, reply) in std::mem::take(waiting) {
        if bytes > MOST_BYTES || steps.last().is_some_and(|last| last.id == step.id) {
            waiting.push((step, reply));
        } else {
            bytes += step.record.len() + step.snapshot.len();
            steps.push(step);
            replies.push(reply);
        }
    }
    (steps, replies)
}
