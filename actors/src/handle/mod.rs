//! The handle, through which everything outside talks to the runtime.

mod outbox;
mod read;
mod send;
mod subscription;

use std::{path::Path, sync::Arc};

pub use outbox::{Delivery, Outbox};
pub use read::{Page, Summary};
pub use send::{Answer, Receipt};
pub use subscription::{Subscription, Update};
use tokio::sync::oneshot;
use turnwise_engine::{Project, Time};

use crate::{
    Error, Ports, Settings, directory::Errand, hub::Signal, runtime::Runtime, session::Message,
    store::Hint, timers, upkeep, versions::Versions,
};

/// A running engine. Cloning it is cheap. Dropping the last clone [halts](Turnwise::halt) it.
#[derive(Clone)]
pub struct Turnwise(Arc<Running>);

struct Running(Arc<Runtime>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.halt();
    }
}

impl std::fmt::Debug for Turnwise {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Turnwise").field("project", &self.project()).finish_non_exhaustive()
    }
}

impl Turnwise {
    /// Starts the runtime, on the current tokio runtime. Turns that an earlier one left unfinished go on by themselves.
    /// Install a `metrics` recorder before this, if you want one.
    pub async fn start(
        project: Arc<Project>,
        ports: Ports,
        settings: Settings,
    ) -> Result<Turnwise, Error> {
        let project = Versions::complete(project, &ports).await?;
        let runtime = Arc::new(Runtime::new(project.clone(), ports, settings));
        let hinted = Arc::downgrade(&runtime);
        let hints = move |hint| match (hinted.upgrade(), hint) {
            (Some(runtime), Hint::Changed(conversation)) => {
                runtime.hub.publish(&conversation, || Signal::Changed)
            }
            (Some(runtime), Hint::Inbox(conversation)) => {
                runtime.directory.send_if_live(&conversation, Message::Inbox)
            }
            (None, _) => {}
        };
        runtime.store().start(Arc::new(hints)).await?;
        Versions::prepare(&project, &runtime.ports).await?;
        upkeep::start(&runtime);
        Ok(Turnwise(Arc::new(Running(runtime))))
    }

    fn runtime(&self) -> &Arc<Runtime> {
        &self.0.0
    }

    /// The version that new executions begin on.
    pub fn project(&self) -> Arc<Project> {
        self.runtime().versions.catalog().current().clone()
    }

    /// The time that conversations see.
    pub fn now(&self) -> Time {
        self.runtime().now()
    }

    /// Makes this the version that new executions begin on. Running ones finish on their own. On an error nothing
    /// changes.
    pub async fn reload(&self, project: impl Into<Arc<Project>>) -> Result<(), Error> {
        let project = Versions::complete(project.into(), &self.runtime().ports).await?;
        Versions::prepare(&project, &self.runtime().ports).await?;
        self.runtime().versions.make_current(project);
        Ok(())
    }

    /// Erases all that is stored of a conversation, gives up its running turn, and says whether there was any.
    pub async fn erase(&self, conversation: &str) -> Result<bool, Error> {
        let runtime = self.runtime();
        runtime.check_running()?;
        let (reply, erased) = oneshot::channel();
        runtime.deliver(conversation, Errand::Chore, |permit| Message::Erase(permit, reply))?;
        erased.await.map_err(|_| runtime.lost_session())?
    }

    /// Writes a consistent copy of the store to a new file, while conversations go on.
    pub async fn backup(&self, to: &Path) -> Result<(), Error> {
        Ok(self.runtime().store().backup(to).await?)
    }

    /// Whether inputs are being taken.
    pub async fn ready(&self) -> Result<(), Error> {
        self.runtime().check_running()?;
        Ok(self.runtime().store().health().await?)
    }

    /// Brings the gauges and the counts of exits up to date, which otherwise happens every five seconds.
    pub async fn publish_metrics(&self) {
        self.runtime().publish_metrics().await;
    }

    /// Fires what is due, waits until no turn is running, and tells when something may next be due.
    pub async fn settle(&self) -> Result<Option<Time>, Error> {
        loop {
            self.runtime().check_running()?;
            self.turns_ended().await;
            let fired = timers::fire(self.runtime()).await?;
            // The timer loop may have begun turns of its own while this waited for its go.
            if !fired.any && self.runtime().directory.load().chores.get() == 0 {
                return Ok(fired.next);
            }
            tokio::task::yield_now().await;
        }
    }

    async fn turns_ended(&self) {
        let mut settling = Vec::new();
        for session in self.runtime().directory.sessions() {
            let (done, is_done) = oneshot::channel();
            let _ = session.cast(Message::Settle(done));
            settling.push(is_done);
        }
        for is_done in settling {
            let _ = is_done.await;
        }
    }

    /// Refuses new inputs, gives running turns [`Settings::shutdown_grace`] to end, and closes the store.
    pub async fn shutdown(&self) -> Result<(), Error> {
        let runtime = self.runtime();
        runtime.drain();
        if tokio::time::timeout(runtime.settings.shutdown_grace, self.turns_ended()).await.is_err()
        {
            tracing::warn!("some turns did not end in time; they go on after the next start");
        }
        runtime.halt();
        let _ = runtime.metrics.tally.save(runtime.store()).await;
        Ok(runtime.store().close().await?)
    }

    /// Stops at once, as a crash would, and leaves the store open.
    pub async fn halt(&self) {
        let sessions = self.runtime().directory.sessions();
        self.runtime().halt();
        for session in sessions {
            let _ = session.wait(None).await;
        }
    }

    /// Halts, and starts a new runtime on the same project, ports and store.
    pub async fn restart(&self) -> Result<Turnwise, Error> {
        self.halt().await;
        let Runtime { ports, settings, .. } = &**self.runtime();
        Turnwise::start(self.project(), ports.clone(), settings.clone()).await
    }
}
