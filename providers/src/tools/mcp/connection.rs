//! Opens a connection to an MCP server, of whichever version of the protocol.

use std::path::{self, Path, PathBuf};

use http::{HeaderName, HeaderValue};
use rmcp::{
    ClientLifecycleMode, ClientServiceExt, RoleClient,
    model::{ClientCapabilities, ClientConfig, Implementation, ProtocolVersion},
    service::{ClientInitializeError, RunningService},
    transport::{
        StreamableHttpClientTransport, TokioChildProcess,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use turnwise_engine::project::McpAddress;

use super::outcome::cause;
use crate::{Environment, web::LazyClient};

/// Above the limit of an HTTP tool, since a result often comes twice, as text and as structured content.
const MAX_MESSAGE: usize = 4 << 20;
const MAX_IN_FLIGHT: usize = 1024;

/// Dropping it ends a child process.
pub(super) type Connection = RunningService<RoleClient, ClientConfig>;

pub(super) async fn open(
    address: McpAddress,
    folder: Option<PathBuf>,
    environment: &Environment,
    http: &LazyClient,
) -> Result<Connection, String> {
    // With no capabilities, a server cannot ask this process for a model's answer or for its files.
    let identity = Implementation::new("turnwise", env!("CARGO_PKG_VERSION"));
    let client = ClientConfig::new(ClientCapabilities::default(), identity);
    let lifecycle = ClientLifecycleMode::Auto {
        preferred_versions: vec![ProtocolVersion::LATEST],
        legacy_version: None,
    };
    let opened = match address {
        McpAddress::Command { program, args, env } => {
            let failed = |error: std::io::Error| format!("cannot start `{program}`: {error}");
            let folder =
                path::absolute(Path::new(".").join(folder.unwrap_or_default())).map_err(failed)?;
            let mut command = tokio::process::Command::new(find(&program, &folder, environment)?);
            let env = env.iter().map(|(name, value)| (name.as_str(), value));
            command.args(args).current_dir(folder).env_clear().envs(env).kill_on_drop(true);
            let (child, _) = TokioChildProcess::builder(command)
                .max_line_length(MAX_MESSAGE)
                .spawn()
                .map_err(failed)?;
            client.serve_with_lifecycle(child, lifecycle).await
        }
        McpAddress::Url { url, headers } => {
            let headers = headers.into_iter().map(|(name, value)| {
                let mut value = HeaderValue::try_from(value)?;
                value.set_sensitive(true);
                Ok::<_, http::Error>((HeaderName::try_from(name.as_str())?, value))
            });
            let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
                .custom_headers(
                    headers.collect::<Result<_, _>>().map_err(|error| error.to_string())?,
                )
                .max_concurrent_requests(MAX_IN_FLIGHT)
                .max_json_response_size(MAX_MESSAGE)
                .max_sse_event_size(MAX_MESSAGE);
            let transport = StreamableHttpClientTransport::with_client(http.get()?.clone(), config);
            client.serve_with_lifecycle(transport, lifecycle).await
        }
    };
    opened.map_err(|error| match error {
        ClientInitializeError::TransportError { error, .. } => cause(&error),
        ClientInitializeError::ConnectionClosed(_) => {
            "it ended without answering; see its error output".into()
        }
        error => cause(&error),
    })
}

/// The child has no `PATH` unless the project gives it one, so a bare name is looked up on this process's.
fn find(program: &str, folder: &Path, environment: &Environment) -> Result<PathBuf, String> {
    if program.contains(path::is_separator) {
        return Ok(folder.join(program));
    }
    let directories = environment.get("PATH").unwrap_or_default();
    let mut candidates =
        std::env::split_paths(&directories).map(|directory| folder.join(directory).join(program));
    candidates
        .find(|candidate| candidate.is_file())
        .ok_or_else(|| format!("`{program}` is not on the PATH"))
}
