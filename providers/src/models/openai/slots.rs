//! The limit on a model's calls in flight.

use tokio::sync::{Semaphore, SemaphorePermit};

/// How many calls may wait for a slot. One more fails at once.
const MAX_WAITING: usize = 10_000;

pub(super) struct Slots {
    running: Semaphore,
    waiting: Semaphore,
}

impl Slots {
    pub fn new(count: usize) -> Slots {
        Slots {
            running: Semaphore::new(count.min(Semaphore::MAX_PERMITS)),
            waiting: Semaphore::new(MAX_WAITING),
        }
    }

    /// Slots are given in the order of asking. `None` when too many wait already.
    pub async fn take(&self) -> Option<SemaphorePermit<'_>> {
        let _place = self.waiting.try_acquire().ok()?;
        self.running.acquire().await.ok()
    }
}
