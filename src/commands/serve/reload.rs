//! Takes new versions of the project while it is being served.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use tokio::{task::block_in_place, time::sleep};
use turnwise::ProjectFiles;
use turnwise_engine::load::Source;
use turnwise_gateway::Gateway;

const GLANCE: Duration = Duration::from_millis(300);

/// Reloads on SIGHUP and, with `watch`, when the files change. A version with an error is turned down.
pub async fn keep_current(
    gateway: Gateway,
    path: PathBuf,
    sources: Vec<Source>,
    mut hangup: super::signals::Hangup,
    watch: bool,
) {
    let mut tried = Some(sources);
    log_notices(&gateway);
    loop {
        tokio::select! {
            _ = hangup.recv() => {}
            sources = changed(&path, &tried), if watch => tried = sources,
        }
        let reload = async {
            let project = block_in_place(|| turnwise::load(&path))?;
            let version = project.version();
            gateway.reload(project.into()).await?;
            anyhow::Ok(version)
        };
        match reload.await {
            Ok(version) => {
                log_notices(&gateway);
                tracing::info!(%version, "reloaded");
            }
            Err(error) => tracing::error!(
                error = format!("{error:#}"),
                "not reloaded; the last good version goes on"
            ),
        }
    }
}

fn log_notices(gateway: &Gateway) {
    for notice in crate::commands::notices(&gateway.turnwise().project()) {
        tracing::warn!("{notice}");
    }
}

/// Waits until the files differ from `tried` and have stood still for a moment, so that none is read half written.
/// Their contents are compared, since mounted volumes and swapped symbolic links give no notice of a change.
async fn changed(path: &Path, tried: &Option<Vec<Source>>) -> Option<Vec<Source>> {
    let read = || block_in_place(|| ProjectFiles::find(path).ok().map(|files| files.sources));
    let mut before = tried.clone();
    loop {
        sleep(GLANCE).await;
        let now = read();
        if now != *tried && now == before {
            return now;
        }
        before = now;
    }
}
