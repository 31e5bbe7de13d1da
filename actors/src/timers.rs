//! Wakes conversations whose time has come. The timers themselves are in the store, never in memory.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::SeqCst},
    },
    time::Duration,
};

use tokio::sync::{Mutex, Notify, oneshot};
use turnwise_engine::Time;

use crate::{Error, directory::Errand, runtime::Runtime, session::Message};

/// The longest wait between two looks at the store.
const POLL: Duration = Duration::from_secs(1);
/// A claimed wake-up that came to nothing is offered again after this.
const CLAIM: Duration = Duration::from_secs(5);
const BATCH: usize = 512;

#[derive(Default)]
pub(crate) struct Timers {
    /// When the loop will next look of its own accord.
    next_look: AtomicI64,
    bell: Notify,
    /// Held from a claim until its sessions have stepped, so that whoever fires next sees the outcome.
    firing: Mutex<()>,
}

/// What one round of firing did.
pub(crate) struct Fired {
    pub any: bool,
    pub next: Option<Time>,
}

impl Timers {
    /// A wake-up was stored.
    pub fn expect(&self, wake_at: Time) {
        if wake_at.0 < self.next_look.load(SeqCst) {
            self.bell.notify_one();
        }
    }
}

pub(crate) async fn run(runtime: Arc<Runtime>) {
    let timers = &runtime.timers;
    while runtime.settings.wake_ups && runtime.check_running().is_ok() {
        // Woken conversations may go on to wait for a model. A mass of them must not crowd out customers.
        if runtime.directory.load().chores.get() > runtime.settings.max_inputs / 4 {
            tokio::time::sleep(POLL / 20).await;
            continue;
        }
        let latest = runtime.now() + POLL;
        timers.next_look.store(latest.0, SeqCst);
        let next = match fire(&runtime).await {
            Ok(Fired { any: true, .. }) => continue,
            Ok(Fired { next, .. }) => next.map_or(latest, |next| next.min(latest)),
            Err(error) => {
                tracing::debug!(%error, "timers are held up");
                latest
            }
        };
        timers.next_look.store(next.0, SeqCst);
        // Never zero: what is due and was not claimed is in another replica's hands.
        let wait = Duration::from_millis((next.0 - runtime.now().0).max(1).unsigned_abs());
        let _ = tokio::time::timeout(wait.min(POLL), timers.bell.notified()).await;
    }
}

/// Claims one batch of due conversations, and waits until each has stepped.
pub(crate) async fn fire(runtime: &Arc<Runtime>) -> Result<Fired, Error> {
    let _firing = runtime.timers.firing.lock().await;
    let now = runtime.now();
    let due = runtime.store().claim_due(now, now + CLAIM, BATCH).await?;
    let mut woken = Vec::with_capacity(due.conversations.len());
    for conversation in &due.conversations {
        let (done, is_done) = oneshot::channel();
        if runtime
            .deliver(conversation, Errand::Chore, |permit| Message::Wake(permit, done))
            .is_ok()
        {
            woken.push(is_done);
        }
    }
    for is_done in woken {
        let _ = is_done.await;
    }
    Ok(Fired { any: !due.conversations.is_empty(), next: due.next })
}
