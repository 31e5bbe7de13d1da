//! "Try it": conversations that the console plays itself.
//!
//! Each trial has a runtime and a store of its own, so it reaches no channel, inbox or figure. It shares only the
//! model, the router and the tools, and those tools that are not idempotent wait for the person's word.

mod guard;
pub mod routes;
pub mod state;

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use async_trait::async_trait;
use indexmap::IndexMap;
use parking_lot::Mutex;
use serde::Serialize;
use turnwise_actors::{Clock, Ports, Settings, Turnwise, store::Store};
use turnwise_engine::{Content, Name, Project, Time};
use utoipa::ToSchema;

use crate::{
    Gateway,
    error::{ApiError, Code},
    ids,
};

/// One more ends the trial that was used longest ago.
const TRIALS: usize = 32;

/// What "Try it" needs from the program that runs the gateway.
#[async_trait]
pub trait Workshop: Send + Sync + 'static {
    /// A new, empty store that keeps nothing for good.
    fn scratch_store(&self) -> Arc<dyn Store>;

    /// Writes a trial's conversation down as a scenario. `start` stood in for the project's own.
    async fn save_scenario(
        &self,
        trial: &Turnwise,
        conversation: &str,
        start: Option<Name>,
    ) -> Result<SavedScenario, turnwise_actors::Error>;
}

/// A conversation that was written down as a scenario.
#[derive(Debug, Serialize, ToSchema)]
pub struct SavedScenario {
    /// The file's name.
    pub file: String,
    /// The file's text.
    pub yaml: String,
    /// Why the file is not beside the project, if it could not be written there.
    pub unwritten: Option<String>,
    /// How the scenario fails, if it does not pass as it is.
    pub failure: Option<String>,
}

pub struct Trials {
    ports: Ports,
    open: Mutex<IndexMap<String, Arc<Trial>>>,
}

pub struct Trial {
    pub turnwise: Turnwise,
    guard: Arc<guard::Guard>,
    clock: Arc<SkippingClock>,
    start: Option<Name>,
}

impl Trials {
    pub fn new(ports: Ports) -> Trials {
        Trials { ports, open: Mutex::default() }
    }

    /// Begins a trial of a project, which need not be the one that is served, and gives its id.
    pub async fn begin(
        &self,
        workshop: &dyn Workshop,
        project: Arc<Project>,
        start: Option<Name>,
    ) -> Result<String, ApiError> {
        let guard = Arc::new(guard::Guard::new(self.ports.tool.clone()));
        let clock = Arc::new(SkippingClock(self.ports.clock.clone(), AtomicI64::new(0)));
        let store = workshop.scratch_store();
        let ports =
            Ports { tool: guard.clone(), clock: clock.clone(), store, ..self.ports.clone() };
        let settings = Settings { metrics: false, ..Settings::default() };
        let turnwise =
            Turnwise::start(project, ports, settings).await.map_err(|error| match error {
                // A tool that cannot be set up is the project's fault here, and not the gateway's.
                turnwise_actors::Error::Setup(_) => ApiError::invalid(error),
                error => error.into(),
            })?;

        // Backends see the id in idempotency keys, so no two trials ever share one.
        let id = format!("trial-{:.16}", ids::random_id());
        turnwise
            .send(&id, Content::Prepare { start: start.clone(), variables: Box::default() })
            .await?;

        let mut open = self.open.lock();
        open.insert(id.clone(), Arc::new(Trial { turnwise, guard, clock, start }));
        if open.len() > TRIALS {
            open.shift_remove_index(0);
        }
        Ok(id)
    }

    pub fn get(&self, id: &str) -> Result<Arc<Trial>, ApiError> {
        let mut open = self.open.lock();
        let (id, trial) = (open.shift_remove_entry(id))
            .ok_or_else(|| ApiError::new(Code::NotFound, "this trial has ended; start over"))?;
        open.insert(id, trial.clone());
        Ok(trial)
    }

    fn end(&self, id: &str) {
        self.open.lock().shift_remove(id);
    }
}

impl Trial {
    /// Moves the clock to the next timer, and lets what that starts run to its end.
    async fn skip_wait(&self) -> Result<(), turnwise_actors::Error> {
        if let Some(due) = self.turnwise.settle().await? {
            self.clock.1.fetch_add((due.0 - self.clock.now().0).max(0), Ordering::Relaxed);
        }
        self.turnwise.settle().await.map(drop)
    }
}

/// The real clock, and the milliseconds that were skipped.
struct SkippingClock(Arc<dyn Clock>, AtomicI64);

impl Clock for SkippingClock {
    fn now(&self) -> Time {
        Time(self.0.now().0.saturating_add(self.1.load(Ordering::Relaxed)))
    }
}

impl Gateway {
    pub(crate) fn workshop(&self) -> Result<&dyn Workshop, ApiError> {
        let workshop = self.0.options.workshop.as_deref();
        workshop.ok_or_else(|| ApiError::new(Code::NotFound, "this gateway runs no trials"))
    }
}
