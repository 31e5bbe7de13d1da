//! What came of a call to an MCP server, as a tool's result or error.

use std::error::Error;

use rmcp::{
    ServiceError,
    model::{CallToolResult, ErrorCode},
    transport::streamable_http_client::StreamableHttpError,
};
use serde_json::Value;
use turnwise_engine::tool::{FailureKind, ToolError};

use crate::tools::secrets::Secrets;

pub(super) fn read(
    answer: Result<CallToolResult, ServiceError>,
    secrets: Secrets,
) -> Result<Value, ToolError> {
    let (kind, message, body) = match answer {
        Ok(result) if result.is_error != Some(true) => {
            return Ok(secrets.credentials().mask(content(result)));
        }
        Ok(result) => (FailureKind::Error, "the tool reported an error", content(result)),
        Err(ServiceError::McpError(error)) => {
            let turned_down =
                [ErrorCode::INVALID_PARAMS, ErrorCode::METHOD_NOT_FOUND].contains(&error.code);
            let kind = if turned_down { FailureKind::Refused } else { FailureKind::Error };
            (kind, "the MCP server answered with an error", error.message.as_ref().into())
        }
        Err(error) if chain(&error).filter_map(http_error).any(reqwest::Error::is_connect) => {
            (FailureKind::Refused, "cannot connect to the MCP server", cause(&error).into())
        }
        Err(error) => (
            FailureKind::Unknown,
            "outcome unknown: the MCP server gave no answer",
            cause(&error).into(),
        ),
    };
    Err(ToolError { body: Some(secrets.mask(body).into()), ..ToolError::new(kind, message) })
}

/// The structured content, or else the text. Pictures and sound are left out, since prompts are text.
fn content(result: CallToolResult) -> Value {
    result.structured_content.unwrap_or_else(|| {
        let texts: Vec<_> = result
            .content
            .iter()
            .filter_map(|block| Some(block.as_text()?.text.as_str()))
            .collect();
        crate::tools::parse_text(texts.join("\n"), false)
    })
}

/// The innermost reason. The outer ones quote the URL, which may hold a secret.
pub(super) fn cause(error: &(dyn Error + 'static)) -> String {
    chain(error).last().map(ToString::to_string).unwrap_or_default()
}

fn chain<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| match http_error(*error) {
        Some(inner) => inner.source(),
        None => (*error).source(),
    })
}

/// rmcp does not give the HTTP client's error as a source.
fn http_error<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a reqwest::Error> {
    match error.downcast_ref::<StreamableHttpError<reqwest::Error>>()? {
        StreamableHttpError::Client(error) => Some(error),
        _ => None,
    }
}
