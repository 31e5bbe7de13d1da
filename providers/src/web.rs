//! What models and tools share as HTTP clients.

use std::{error::Error, sync::OnceLock, time::Duration};

use reqwest::{Client, Response, redirect::Policy};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Shorter than the five seconds after which Node, uvicorn and llama.cpp close an idle connection. A request that
/// crossed such a close would have an unknown outcome.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

/// A client that is built on first use, since reading the system's certificates takes a while.
#[derive(Default)]
pub(crate) struct LazyClient(OnceLock<Result<Client, String>>);

impl LazyClient {
    pub fn get(&self) -> Result<&Client, String> {
        self.0.get_or_init(build).as_ref().map_err(String::clone)
    }
}

fn build() -> Result<Client, String> {
    let builder = Client::builder()
        .user_agent(concat!("turnwise/", env!("CARGO_PKG_VERSION")))
        // Any header or body may hold a secret that is meant for one server alone.
        .redirect(Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .pool_idle_timeout(IDLE_TIMEOUT);
    builder.build().map_err(|error| format!("cannot set up an HTTP client: {}", cause(error)))
}

/// The innermost reason for a failure, without the URL, which may hold a secret.
pub(crate) fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

/// The whole body, or `None` as soon as it is longer than `limit`.
pub(crate) async fn read_body(
    response: &mut Response,
    limit: usize,
) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}
