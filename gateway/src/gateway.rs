//! The gateway's life: start, reload and shutdown.

use std::{sync::Arc, time::Duration};

use arc_swap::ArcSwap;
use axum::Router;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use turnwise_actors::{Ports, Settings, Turnwise};
use turnwise_engine::Project;

use crate::{
    Options, StartError, api,
    body::Budget,
    channels::{self, Lineup, Senders},
    console::{self, Console},
    error::{ApiError, Code},
    web,
};

/// How long a shutdown waits for the sends that are under way. One that is cut off is made again later.
const SENDING_GRACE: Duration = Duration::from_secs(5);

/// A running gateway. Cloning it is cheap.
#[derive(Clone)]
pub struct Gateway(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    turnwise: Turnwise,
    pub options: Options,
    pub channels: ArcSwap<Lineup>,
    pub senders: Senders,
    pub web: web::Limits,
    pub console: Console,
    /// Apart, so that strangers, whose bodies are read before their signature is known, cannot starve the API.
    pub api_bodies: Budget,
    pub webhook_bodies: Budget,
    /// Ends event streams and polling.
    pub closing: CancellationToken,
    /// Ends deliveries.
    pub stopping: CancellationToken,
    pub tasks: TaskTracker,
    reloading: tokio::sync::Mutex<()>,
}

impl Gateway {
    /// Sets the project's channels up, starts the runtime, and begins to deliver replies. It fails, before anything
    /// runs, if a channel lacks a secret. `settings.outbox` is replaced by the gateway's own.
    pub async fn start(
        project: Arc<Project>,
        ports: Ports,
        settings: Settings,
        options: Options,
    ) -> Result<Gateway, StartError> {
        let channels = ArcSwap::from_pointee(Lineup::new(&project, &options)?);
        let outbox = channels::outbox_policy(options.connectors.keys().cloned().collect());
        let settings = Settings { outbox: Some(outbox), ..settings };
        let stopping = CancellationToken::new();
        let gateway = Gateway(Arc::new(Shared {
            console: Console::new(ports.clone()),
            web: web::Limits::default(),
            turnwise: Turnwise::start(project, ports, settings).await?,
            senders: Senders::new(&options),
            options,
            channels,
            api_bodies: Budget::default(),
            webhook_bodies: Budget::default(),
            closing: stopping.child_token(),
            stopping,
            tasks: TaskTracker::new(),
            reloading: tokio::sync::Mutex::default(),
        }));
        channels::start(&gateway);
        gateway.0.tasks.spawn(gateway.clone().forget_the_quiet());
        Ok(gateway)
    }

    /// The runtime behind it.
    pub fn turnwise(&self) -> &Turnwise {
        &self.0.turnwise
    }

    /// Every route, to merge or nest into a router of your own.
    pub fn router(&self) -> Router {
        let not_allowed = async || ApiError::new(Code::MethodNotAllowed, "see the `Allow` header");
        api::routes(self)
            .merge(channels::routes())
            .merge(crate::protocols::routes())
            .merge(web::routes(self))
            .merge(console::routes())
            .method_not_allowed_fallback(not_allowed)
            .with_state(self.clone())
    }

    /// Makes this the current version of the project, channels included. On an error nothing changes.
    pub async fn reload(&self, project: Arc<Project>) -> Result<(), StartError> {
        let _one_at_a_time = self.0.reloading.lock().await;
        let lineup = Lineup::new(&project, &self.0.options)?;
        self.0.turnwise.reload(project).await?;
        self.0.channels.swap(Arc::new(lineup)).retire();
        channels::start_polling(self);
        Ok(())
    }

    /// Ends event streams, lets the sends and turns that are under way end, and closes the store. Replies that are
    /// left go out after the next start.
    pub async fn shutdown(&self) -> Result<(), turnwise_actors::Error> {
        self.0.stopping.cancel();
        self.0.tasks.close();
        let _ = tokio::time::timeout(SENDING_GRACE, self.0.tasks.wait()).await;
        self.0.turnwise.shutdown().await
    }

    /// Keeps the rate limits from remembering everybody who ever wrote.
    async fn forget_the_quiet(self) {
        let pause = || tokio::time::sleep(Duration::from_secs(10));
        while self.0.stopping.run_until_cancelled(pause()).await.is_some() {
            self.0.senders.forget_the_quiet();
            self.0.web.forget_the_quiet();
        }
    }
}
