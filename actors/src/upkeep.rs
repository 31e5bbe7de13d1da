//! The runtime's recurring chores.

use std::{sync::Arc, time::Duration};

use turnwise_engine::Time;

use crate::{Error, hub::Signal, runtime::Runtime, session::Message, timers};

/// Starts the background tasks. They end when the runtime halts.
pub(crate) fn start(runtime: &Arc<Runtime>) {
    let tasks = run(runtime.clone());
    tokio::spawn(runtime.halted.clone().run_until_cancelled_owned(tasks));
}

async fn run(runtime: Arc<Runtime>) {
    let runtime = &runtime;
    let sweeps = async {
        loop {
            tokio::time::sleep(runtime.settings.idle).await;
            sweep(runtime);
        }
    };
    let figures = async {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            runtime.publish_metrics().await;
            let _ = runtime.metrics.tally.save(runtime.store()).await;
        }
    };
    let other_replicas = async {
        while runtime.shared && runtime.check_running().is_ok() {
            tokio::time::sleep(Duration::from_secs(2)).await;
            runtime.inbox_changes.send_replace(());
        }
    };
    let retention = async {
        let Some(retention) = runtime.settings.retention else { return };
        loop {
            if let Err(error) = erase_older(runtime, retention).await {
                tracing::warn!(%error, "old conversations could not be erased");
            }
            tokio::time::sleep(retention.clamp(Duration::from_secs(1), Duration::from_secs(600)))
                .await;
        }
    };
    tokio::join!(timers::run(runtime.clone()), sweeps, figures, other_replicas, retention);
}

/// Lets idle sessions and node actors leave memory.
fn sweep(runtime: &Runtime) {
    for session in runtime.directory.sessions() {
        let _ = session.cast(Message::Sweep);
    }
    runtime.nodes.sweep();
}

async fn erase_older(runtime: &Runtime, retention: Duration) -> Result<(), Error> {
    // On SQLite, commits wait for each batch.
    const BATCH: usize = 32;
    let age = (Time(0) + retention).0;
    let before = Time(runtime.now().0.saturating_sub(age));
    loop {
        let erased = runtime.store().erase_older(before, BATCH).await?;
        for conversation in &erased {
            runtime.directory.send_if_live(conversation, Message::Forget);
            runtime.hub.publish(conversation, || Signal::Erased);
        }
        if erased.len() < BATCH {
            return Ok(());
        }
        tokio::task::yield_now().await;
    }
}
