//! What a delivery loop needs: at least once, and in order for each conversation.

use std::{sync::Arc, time::Duration};

use turnwise_engine::{Channel, Fact, Text, Time};

use super::Turnwise;
use crate::{
    Error,
    log::{self, Parcel},
    runtime::Runtime,
    store::{Lane, OutboxEntry, OutboxId},
};

/// How often the store is looked at for retries that have become due, and for other replicas' entries.
const POLL: Duration = Duration::from_millis(250);

/// An outbox entry that this process has claimed.
#[derive(Clone, Debug, PartialEq)]
pub struct Delivery {
    id: OutboxId,
    /// The conversation's id.
    pub conversation: Text,
    /// Whom it is for.
    pub lane: Lane,
    /// The same for every attempt at this delivery, and for no other.
    pub key: Text,
    /// When its step was taken.
    pub at: Time,
    /// The conversation's channel at that time.
    pub channel: Channel,
    /// What to deliver.
    pub fact: Fact,
    /// How many attempts have failed.
    pub attempts: u32,
    /// The deliverer's own count, such as of the parts of a long message that are sent. Retries keep it.
    pub progress: u32,
}

/// What waits to be delivered. [`crate::Settings::outbox`] says what goes in.
#[derive(Clone)]
pub struct Outbox(Arc<Runtime>);

impl Turnwise {
    /// What waits to be delivered.
    pub fn outbox(&self) -> Outbox {
        Outbox(self.runtime().clone())
    }
}

impl Outbox {
    /// Waits until something is due, and claims up to `limit` entries for `lease`: at most one of each conversation
    /// and lane. It outlasts a store that is away, and fails only with [`Error::Stopped`]. If the future is dropped,
    /// what it had claimed waits until the lease ends.
    pub async fn claim(&self, limit: usize, lease: Duration) -> Result<Vec<Delivery>, Error> {
        let runtime = &self.0;
        while !runtime.is_halted() {
            let now = runtime.now();
            let entries =
                runtime.store().claim_outbox(now, now + lease, limit).await.unwrap_or_default();
            let deliveries: Vec<_> = entries.into_iter().filter_map(open).collect();
            if !deliveries.is_empty() {
                return Ok(deliveries);
            }
            let rung = tokio::time::timeout(POLL, runtime.outbox_bell.notified());
            runtime.halted.run_until_cancelled(rung).await;
        }
        Err(Error::Stopped)
    }

    /// It was delivered, or is given up. The next of its conversation and lane becomes due.
    pub async fn finish(&self, delivery: &Delivery) -> Result<(), Error> {
        self.0.store().finish_outbox(delivery.id).await?;
        self.0.outbox_bell.notify_one();
        Ok(())
    }

    /// The attempt failed: counts it, keeps `progress`, and offers the entry again after `delay`.
    pub async fn retry(&self, delivery: &Delivery, delay: Duration) -> Result<(), Error> {
        self.postpone(delivery, delay, delivery.attempts.saturating_add(1)).await
    }

    /// Keeps `progress`, and renews the claim for `lease`.
    pub async fn extend(&self, delivery: &Delivery, lease: Duration) -> Result<(), Error> {
        self.postpone(delivery, lease, delivery.attempts).await
    }

    async fn postpone(
        &self,
        delivery: &Delivery,
        by: Duration,
        attempts: u32,
    ) -> Result<(), Error> {
        Ok(self
            .0
            .store()
            .postpone_outbox(delivery.id, self.0.now() + by, attempts, delivery.progress)
            .await?)
    }
}

/// An entry that cannot be read stays in the store, for a release that can read it.
fn open(entry: OutboxEntry) -> Option<Delivery> {
    let OutboxEntry { id, conversation, lane, bytes, attempts, progress } = entry;
    let parcel = log::decode(&bytes)
        .inspect_err(|error| tracing::error!(%error, id, "an outbox entry cannot be read"));
    let Parcel { key, at, channel, fact } = parcel.ok()?;
    Some(Delivery { id, conversation, lane, key, at, channel, fact, attempts, progress })
}
