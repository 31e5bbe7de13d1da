//! Connections, and the one way in which statements are run on them.

use std::{error::Error, time::Duration};

use deadpool_postgres::{Hook, HookError, Manager, Metrics, Object, Pool, PoolError};
use tokio::time::timeout;
use tokio_postgres::{Config, Row, error::SqlState, types::ToSql};
use tokio_postgres_rustls::MakeRustlsConnect;
use turnwise_actors::store::{Result, StoreError};

use crate::stores::closed;

pub(super) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

/// A little longer than `statement_timeout`, so that it strikes only when the server is silent.
const PATIENCE: Duration = Duration::from_secs(12);
/// A plan made for a nearly empty table may read all of it, and the server would keep that plan until its next
/// `ANALYZE`, however much a burst has added. So none is kept for longer than this.
const PLAN_SECONDS: u64 = 2;

// Every statement is written for an index, so the planner's other ways are turned off.
// No server default may weaken durability or change the isolation that the locks assume.
const SESSION: &str = "
    SET statement_timeout = '10s'; SET idle_in_transaction_session_timeout = '5s';
    SET default_transaction_isolation = 'read committed';
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_bitmapscan = off;
    SET jit = off; SET plan_cache_mode = force_generic_plan;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// A pool of connections. Cloning it is cheap.
#[derive(Clone)]
pub(super) struct Database(Pool);

impl Database {
    pub fn new(config: &Config, tls: &MakeRustlsConnect, connections: usize) -> Database {
        let pool = Pool::builder(Manager::new(config.clone(), tls.clone()))
            .max_size(connections)
            .post_create(Hook::async_fn(|client: &mut deadpool_postgres::ClientWrapper, _| {
                Box::pin(async { client.batch_execute(SESSION).await.map_err(HookError::Backend) })
            }))
            .pre_recycle(Hook::async_fn(
                |client: &mut deadpool_postgres::ClientWrapper, metrics: &Metrics| {
                    let period = |age: Duration| age.as_secs() / PLAN_SECONDS;
                    let is_stale = period(metrics.age())
                        > period(metrics.age().saturating_sub(metrics.last_used()));
                    Box::pin(async move {
                        if is_stale {
                            client
                                .batch_execute("DISCARD PLANS")
                                .await
                                .map_err(HookError::Backend)?;
                        }
                        Ok(())
                    })
                },
            ));
        Database(pool.build().expect("a pool without timeouts needs no runtime"))
    }

    pub async fn connection(&self) -> Result<Object> {
        timeout(PATIENCE, self.0.get()).await.map_err(|_| silent())?.map_err(|error| match error {
            PoolError::Backend(error) | PoolError::PostCreateHook(HookError::Backend(error)) => {
                explain(error)
            }
            _ => closed(),
        })
    }

    /// Runs a statement, in a transaction of its own, and keeps it prepared.
    pub async fn query(&self, sql: &str, parameters: Parameters<'_>) -> Result<Vec<Row>> {
        self.run(sql, parameters, true).await
    }

    /// The same for a statement that is unlikely to come again.
    pub async fn query_once(&self, sql: &str, parameters: Parameters<'_>) -> Result<Vec<Row>> {
        self.run(sql, parameters, false).await
    }

    pub async fn execute(&self, sql: &str, parameters: Parameters<'_>) -> Result<()> {
        self.query(sql, parameters).await.map(drop)
    }

    async fn run(&self, sql: &str, parameters: Parameters<'_>, keep: bool) -> Result<Vec<Row>> {
        let client = self.connection().await?;
        let attempts = async {
            let statement =
                if keep { client.prepare_cached(sql).await } else { client.prepare(sql).await }?;
            loop {
                match client.query(&statement, parameters).await {
                    Err(error) if error.code() == Some(&SqlState::T_R_DEADLOCK_DETECTED) => {}
                    outcome => return outcome,
                }
            }
        };
        let outcome = timeout(PATIENCE, attempts).await;
        // After a failover the connection may lead nowhere, or to a server that now only reads.
        if !matches!(outcome, Ok(Ok(_))) {
            drop(Object::take(client));
        }
        outcome.map_err(|_| silent())?.map_err(explain)
    }

    pub fn close(&self) {
        self.0.close();
    }
}

fn silent() -> StoreError {
    StoreError::Unavailable("PostgreSQL did not answer in time".into())
}

/// Leaves out the server's details, which can quote a row.
pub(super) fn explain(error: tokio_postgres::Error) -> StoreError {
    StoreError::Unavailable(match error.as_db_error() {
        Some(refusal) => format!("PostgreSQL says: {}", refusal.message()),
        None => format!("PostgreSQL cannot be reached: {}", chain(&error)),
    })
}

/// An error with its causes.
pub(super) fn chain(error: &dyn Error) -> String {
    error.source().map_or(error.to_string(), |cause| format!("{error}: {}", chain(cause)))
}
