//! What the handle, the actors and the background tasks share.

use std::sync::{
    Arc,
    atomic::{AtomicU8, Ordering},
};

use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;
use turnwise_engine::{Project, Time};

use crate::{
    Error, Ports, Settings, directory::Directory, hub::Hub, node::NodePool, store::Store,
    telemetry::Metrics, timers::Timers, versions::Versions,
};

const RUNNING: u8 = 0;
const DRAINING: u8 = 1;
const HALTED: u8 = 2;

pub(crate) struct Runtime {
    pub ports: Ports,
    pub settings: Settings,
    /// Whether other replicas write to the store too.
    pub shared: bool,
    pub versions: Versions,
    pub directory: Directory,
    pub nodes: NodePool,
    pub hub: Hub,
    pub timers: Timers,
    pub metrics: Metrics,
    /// Rung when an outbox entry may have become due.
    pub outbox_bell: Notify,
    pub inbox_changes: watch::Sender<()>,
    pub halted: CancellationToken,
    phase: AtomicU8,
}

impl Runtime {
    pub fn new(project: Arc<Project>, ports: Ports, settings: Settings) -> Runtime {
        Runtime {
            shared: ports.store.is_shared(),
            metrics: Metrics::new(settings.metrics),
            ports,
            settings,
            versions: Versions::new(project),
            directory: Directory::default(),
            nodes: NodePool::default(),
            hub: Hub::default(),
            timers: Timers::default(),

            outbox_bell: Notify::new(),
            inbox_changes: watch::Sender::new(()),
            halted: CancellationToken::new(),
            phase: AtomicU8::new(RUNNING),
        }
    }

    pub fn store(&self) -> &dyn Store {
        &*self.ports.store
    }

    pub fn now(&self) -> Time {
        self.ports.clock.now()
    }

    /// Fails once a shutdown has begun.
    pub fn check_running(&self) -> Result<(), Error> {
        if self.phase.load(Ordering::SeqCst) == RUNNING { Ok(()) } else { Err(Error::Stopped) }
    }

    pub fn is_halted(&self) -> bool {
        self.phase.load(Ordering::SeqCst) == HALTED
    }

    /// Takes on no more work.
    pub fn drain(&self) {
        self.phase.fetch_max(DRAINING, Ordering::SeqCst);
    }

    /// Ends every actor and task. From here on, no commit and no outside call begins.
    pub fn halt(&self) {
        self.phase.store(HALTED, Ordering::SeqCst);
        self.halted.cancel();
        for session in self.directory.sessions() {
            session.kill();
        }
        self.nodes.stop_all();
    }
}
