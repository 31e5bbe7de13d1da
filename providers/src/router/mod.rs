//! The local router: a sentence-embedding model and a classifier, both in this process.

mod cache;
mod embedder;
mod hub;
mod trained;

use std::{
    collections::{HashMap, VecDeque},
    path::PathBuf,
    sync::{Arc, LazyLock, Weak},
};

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use turnwise_actors::Router;
use turnwise_engine::{
    Project, VersionId,
    routing::{Guess, RouterRequest},
};

pub use self::hub::Hub;
use self::{embedder::Embedder, trained::Trained};

/// The model of a project that names none.
pub const DEFAULT_EMBEDDINGS: &str = "sentence-transformers/all-MiniLM-L12-v2";
const DEFAULT_PRECISION: f64 = 0.97;
/// Classifiers in memory. One that was dropped is trained again when it is needed.
const VERSIONS_KEPT: usize = 16;

/// Why the router cannot serve a project.
#[derive(Debug, thiserror::Error)]
enum RouterError {
    #[error(
        "`router.embeddings` is `{0}`, which is no folder beside the project. Name a folder that holds a model, or a \
         model on the hub, such as {DEFAULT_EMBEDDINGS}"
    )]
    NoSuchModel(String),
    #[error(
        "could not download the router's model from {url}: {reason}\n{advice}. Or put config.json, \
         tokenizer.json and model.safetensors of {model} in a folder, and name that folder in \
         `router.embeddings`"
    )]
    Download { model: String, url: String, reason: String, advice: &'static str },
    #[error(
        "could not write to {path}: {error}. Set TURNWISE_CACHE to a writable folder with 500 MB free"
    )]
    Cache { path: PathBuf, error: std::io::Error },
    #[error(
        "could not load the router's model from {folder}: {error}\nIt must be a \
         sentence-transformers model of the BERT family, such as {DEFAULT_EMBEDDINGS}. If a \
         download is damaged, delete that folder and start again"
    )]
    Load { folder: PathBuf, error: turnwise_classifier::LoadError },
    #[error("the router could not start: {0}")]
    Crashed(#[from] tokio::task::JoinError),
}

type Slot = Arc<OnceCell<Result<Arc<Trained>, RouterError>>>;

/// Routes by a project's `examples`. It loads nothing until a project with `router` needs it.
pub struct LocalRouter {
    hub: Hub,
    /// The latest project's folder, for versions that come out of the store without one.
    base: Mutex<PathBuf>,
    embedders: tokio::sync::Mutex<HashMap<PathBuf, Weak<Embedder>>>,
    /// The most recently used comes first.
    versions: Mutex<VecDeque<(VersionId, Slot)>>,
}

impl LocalRouter {
    /// A router that gets its models from `hub`.
    pub fn new(hub: Hub) -> Self {
        Self {
            hub,
            base: Mutex::default(),
            embedders: tokio::sync::Mutex::default(),
            versions: Mutex::default(),
        }
    }

    /// The process's own router, set up by [`Hub::from_env`]. Those who share it share its models.
    pub fn shared() -> Arc<Self> {
        static SHARED: LazyLock<Arc<LocalRouter>> =
            LazyLock::new(|| Arc::new(LocalRouter::new(Hub::from_env())));
        SHARED.clone()
    }

    /// Trains a version once, however many ask. A failure is remembered too, so that messages do
    /// not each wait for it.
    async fn trained(&self, project: &Arc<Project>) -> Result<Arc<Trained>, String> {
        let slot = {
            let mut versions = self.versions.lock();
            let place = versions.iter().position(|(version, _)| *version == project.version());
            let slot = place
                .and_then(|place| versions.remove(place))
                .map(|(_, slot)| slot)
                .unwrap_or_default();
            versions.push_front((project.version(), slot.clone()));
            versions.truncate(VERSIONS_KEPT);
            slot
        };
        let trained = slot.get_or_init(|| self.train(project.clone())).await;
        trained.as_ref().map(Arc::clone).map_err(ToString::to_string)
    }

    async fn train(&self, project: Arc<Project>) -> Result<Arc<Trained>, RouterError> {
        let settings = project.definition().router.as_ref();
        let model = settings.and_then(|router| router.embeddings.as_deref());
        let precision = settings.and_then(|router| router.precision).unwrap_or(DEFAULT_PRECISION);
        let embedder = self.embedder(model.unwrap_or(DEFAULT_EMBEDDINGS), &project).await?;
        let cache = self.hub.cache.clone();
        let train = move || Trained::new(&project, embedder, &cache, precision as f32);
        Ok(Arc::new(tokio::task::spawn_blocking(train).await?))
    }

    async fn embedder(&self, model: &str, project: &Project) -> Result<Arc<Embedder>, RouterError> {
        let base = project.folder().map_or_else(|| self.base.lock().clone(), PathBuf::from);
        let folder = self.hub.locate(model, &base).await?;
        *self.base.lock() = base;
        let mut embedders = self.embedders.lock().await;
        if let Some(embedder) = embedders.get(&folder).and_then(Weak::upgrade) {
            return Ok(embedder);
        }
        let source = folder.clone();
        let embedder = Arc::new(tokio::task::spawn_blocking(|| Embedder::start(source)).await??);
        embedders.insert(folder, Arc::downgrade(&embedder));
        Ok(embedder)
    }
}

#[async_trait]
impl Router for LocalRouter {
    async fn route(&self, request: &RouterRequest) -> Option<Guess> {
        let trained = self.trained(&request.project).await;
        let trained =
            trained.inspect_err(|error| tracing::warn!(error, "the router is off")).ok()?;
        trained.guess(request).await
    }

    async fn prepare(&self, project: &Arc<Project>) -> Result<(), String> {
        if project.definition().router.is_none() {
            return Ok(());
        }
        self.versions.lock().retain(|(_, slot)| !matches!(slot.get(), Some(Err(_))));
        self.trained(project).await.map(drop)
    }
}

/// A bar on standard error, which shows only on a terminal.
fn progress(what: String, total: Option<u64>, counter: &str) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template(&format!("{{msg}} {{wide_bar}} {counter}"));
    indicatif::ProgressBar::with_draw_target(total, indicatif::ProgressDrawTarget::stderr())
        .with_style(style.expect("the template is valid"))
        .with_message(what)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
