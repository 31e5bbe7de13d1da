//! Finds a model's folder, and downloads the model the first time.

use std::{
    env,
    error::Error,
    path::{Path, PathBuf},
    time::Duration,
};

use reqwest::StatusCode;
use tokio::{fs, io::AsyncWriteExt};
use turnwise_classifier::Encoder;

use super::RouterError;

/// Where the router's models come from, and where they are kept.
#[derive(Clone)]
pub struct Hub {
    /// The address of Hugging Face, or of a mirror.
    pub endpoint: String,
    /// An access token, for private models.
    pub token: Option<String>,
    /// The folder for downloads and for the embeddings of examples.
    pub cache: PathBuf,
}

impl Hub {
    /// Reads `HF_ENDPOINT`, `HF_TOKEN` and `TURNWISE_CACHE`. The cache is otherwise `turnwise` in
    /// `XDG_CACHE_HOME` or in `~/.cache`.
    pub fn from_env() -> Self {
        let setting = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let caches = setting("XDG_CACHE_HOME").map(PathBuf::from);
        let caches = caches.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
        Self {
            endpoint: setting("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            token: setting("HF_TOKEN"),
            cache: setting("TURNWISE_CACHE").map_or_else(|| caches.join("turnwise"), PathBuf::from),
        }
    }

    /// The folder of `model`, which is a folder in `base` or a name on the hub.
    pub(super) async fn locate(&self, model: &str, base: &Path) -> Result<PathBuf, RouterError> {
        if base.join(model).is_dir() {
            return Ok(base.join(model));
        }
        if !is_hub_name(model) {
            return Err(RouterError::NoSuchModel(model.into()));
        }
        let folder = self.cache.join("models").join(model);
        let missing = |file: &&str| !folder.join(file).exists();
        if Encoder::FILES.iter().any(missing) {
            let _turn = wait_for_turn(folder.clone()).await?;
            for file in Encoder::FILES.into_iter().filter(missing) {
                self.download(model, file, &folder.join(file)).await?;
            }
        }
        Ok(folder)
    }

    /// The file appears under its name only once it is whole.
    async fn download(&self, model: &str, file: &str, path: &Path) -> Result<(), RouterError> {
        let url = format!("{}/{model}/resolve/main/{file}", self.endpoint.trim_end_matches('/'));
        let failed = |error| explain(model, &url, error);
        let unwritable = |error| RouterError::Cache { path: path.into(), error };
        let client = reqwest::Client::builder()
            .connect_timeout(Duration::from_secs(15))
            .read_timeout(Duration::from_secs(120));
        let mut request = client.build().map_err(failed)?.get(&url);
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        let mut response =
            request.send().await.and_then(|r| r.error_for_status()).map_err(failed)?;

        tracing::info!(model, file, "downloading the router's model");
        let what = format!("Downloading {model} ({file})");
        let bar = super::progress(what, response.content_length(), "{bytes}/{total_bytes}");
        let partial = path.with_extension("partial");
        let mut output = fs::File::create(&partial).await.map_err(unwritable)?;
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            output.write_all(&chunk).await.map_err(unwritable)?;
            bar.inc(chunk.len() as u64);
        }
        output.flush().await.map_err(unwritable)?;
        output.sync_all().await.map_err(unwritable)?;
        fs::rename(partial, path).await.map_err(unwritable)
    }
}

/// `owner/name`, with nothing that could lead out of the cache or change a URL.
fn is_hub_name(model: &str) -> bool {
    let plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    model.split_once('/').is_some_and(|(owner, name)| plain(owner) && plain(name))
}

/// Processes that start together take turns, so that only the first downloads.
async fn wait_for_turn(folder: PathBuf) -> Result<std::fs::File, RouterError> {
    tokio::task::spawn_blocking(move || {
        std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::File::create(folder.join(".lock")))
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|error| RouterError::Cache { path: folder, error })
    })
    .await?
}

fn explain(model: &str, url: &str, error: reqwest::Error) -> RouterError {
    let advice = match error.status() {
        Some(StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND) => {
            "Check the model's name, and set HF_TOKEN if it is private"
        }
        _ => "Check the network and try again, or set HF_ENDPOINT to a mirror",
    };
    let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
    let reason = cause.map(ToString::to_string).unwrap_or_else(|| error.without_url().to_string());
    // A mirror's address may carry a password.
    let url = url::Url::parse(url).map_or_else(
        |_| url.into(),
        |url| format!("{}{}", url.origin().ascii_serialization(), url.path()),
    );
    RouterError::Download { model: model.into(), url, reason, advice }
}
