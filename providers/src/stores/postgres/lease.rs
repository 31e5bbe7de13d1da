//! This replica's lease, by the database's clock.

use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::Duration,
};

use turnwise_actors::store::Result;

use super::database::Database;

/// How long a replica that has gone silent keeps its conversations.
const SECONDS: f64 = 5.0;
const RENEW_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Lease {
    /// Has a connection of its own, so that load cannot delay a renewal.
    database: Database,
    replica: AtomicI64,
}

impl Lease {
    pub fn new(database: Database) -> Lease {
        Lease { database, replica: AtomicI64::new(0) }
    }

    /// Names this replica in the store.
    pub fn replica(&self) -> i64 {
        self.replica.load(Ordering::Acquire)
    }

    /// Ends the last lease, if there was one, and goes on as a new replica.
    pub async fn take(&self) -> Result<()> {
        // A dead replica's row is how its work is found, so it stays until nothing names it.
        let sql = "
            WITH ended AS (
                UPDATE turnwise_replicas SET lease_ends = now() WHERE id = $1 AND lease_ends > now()
            ), forgotten AS (
                DELETE FROM turnwise_replicas r WHERE lease_ends < now() - interval '1 day'
                AND NOT EXISTS (SELECT FROM turnwise_heads WHERE holder = r.id)
                AND NOT EXISTS (SELECT FROM turnwise_outbox WHERE claimant = r.id)
            )
            INSERT INTO turnwise_replicas (lease_ends) VALUES (now() + make_interval(secs => $2)) RETURNING id";
        let rows = self.database.query(sql, &[&self.replica(), &SECONDS]).await?;
        self.replica.store(rows[0].get(0), Ordering::Release);
        Ok(())
    }

    /// Renews the lease until the future is dropped. One that ran out is taken up again: whatever other replicas did
    /// meanwhile, this one learns from its conflicts.
    pub async fn keep(&self) {
        let mut failing = false;
        loop {
            tokio::time::sleep(RENEW_EVERY).await;
            let outcome = self.last_for(SECONDS).await;
            match &outcome {
                Err(error) if !failing => {
                    tracing::warn!(%error, "cannot renew the replica's lease")
                }
                Ok(()) if failing => tracing::info!("the replica's lease is renewed again"),
                _ => {}
            }
            failing = outcome.is_err();
        }
    }

    /// Lets other replicas take over at once.
    pub async fn give_up(&self) -> Result<()> {
        let outcome = self.last_for(0.0).await;
        self.database.close();
        outcome
    }

    async fn last_for(&self, seconds: f64) -> Result<()> {
        let sql = "
            INSERT INTO turnwise_replicas OVERRIDING SYSTEM VALUE VALUES ($1, now() + make_interval(secs => $2))
            ON CONFLICT (id) DO UPDATE SET lease_ends = excluded.lease_ends";
        self.database.execute(sql, &[&self.replica(), &seconds]).await
    }
}
