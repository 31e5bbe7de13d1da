//! `native` tools: typed async functions of the embedder's.

use futures::future::BoxFuture;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use turnwise_engine::{
    Object, Text,
    tool::{FailureKind, ToolError, ToolRequest},
};

/// What a native tool may know of its call. None of it comes from a model's arguments.
#[derive(Clone)]
#[non_exhaustive]
pub struct CallContext {
    /// The conversation's id.
    pub conversation: Text,
    /// The same for every attempt at this call, and for no other call.
    pub idempotency_key: Text,
    /// The variables, sensitive ones included, and `customer`, `input`, `output`, `node` and `now`.
    pub values: Object,
}

type Running = BoxFuture<'static, Result<Value, ToolError>>;

pub(super) type Function = Box<dyn Fn(&ToolRequest) -> Result<Running, ToolError> + Send + Sync>;

pub(super) fn erase<A, R, F>(
    function: impl Fn(A, CallContext) -> F + Send + Sync + 'static,
) -> Function
where
    A: DeserializeOwned,
    R: Serialize,
    F: Future<Output = Result<R, ToolError>> + Send + 'static,
{
    Box::new(move |request| {
        let args = A::deserialize(&request.args).map_err(misfit)?;
        let context = CallContext {
            conversation: request.conversation.clone(),
            idempotency_key: request.idempotency_key.clone(),
            values: request.context.clone(),
        };
        let running = function(args, context);
        Ok(Box::pin(async move {
            serde_json::to_value(running.await?).map_err(|error| {
                ToolError::new(
                    FailureKind::Error,
                    format!("the tool ran, but its result is not JSON: {error}"),
                )
            })
        }))
    })
}

/// Serde quotes the value that it found, which may be sensitive, so only what it wanted is kept.
fn misfit(error: serde_json::Error) -> ToolError {
    let message = error.to_string();
    let wanted = match message.rsplit_once(", expected ") {
        Some((_, expected)) => format!(": expected {expected}"),
        None if message.starts_with("missing field") => format!(": {message}"),
        None => String::new(),
    };
    ToolError::refused(format!("the arguments do not fit the tool's Rust type{wanted}"))
}
