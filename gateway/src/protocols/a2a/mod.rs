//! The Agent2Agent protocol, version 1.0, over JSON-RPC.

mod card;
mod task;

use a2a::{
    A2AError, CancelTaskRequest, GetTaskRequest, JsonRpcId, JsonRpcRequest, JsonRpcResponse,
    PartContent, SendMessageRequest, SendMessageResponse, Task, methods,
};
use axum::{Json, body::Body, extract::State};
pub use card::card;
use http::HeaderMap;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use task::Context;
use turnwise_actors::Error;
use turnwise_engine::{Channel, Content, Input, format::ChannelKind};

use super::Door;
use crate::{
    Gateway,
    channels::Media,
    error::ApiError,
    ids::{customer_at, input_id, random_id},
};

/// Why a call failed.
enum Failure {
    Protocol(A2AError),
    /// Is answered in HTTP's own terms, which clients and proxies know to retry.
    Temporary(Error),
}

impl From<A2AError> for Failure {
    fn from(error: A2AError) -> Failure {
        Failure::Protocol(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            _ if error.is_temporary() => Failure::Temporary(error),
            Error::Internal(_) | Error::Setup(_) => {
                A2AError::internal("the conversation cannot be read").into()
            }
            _ => A2AError::invalid_params(error.to_string()).into(),
        }
    }
}

pub async fn answer(
    State(gateway): State<Gateway>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<JsonRpcResponse>, ApiError> {
    let door = Door::opened(&gateway, ChannelKind::A2a, &headers)?;
    let body = gateway.0.webhook_bodies.read(body).await?;
    let failed = |id, error: A2AError| Ok(Json(JsonRpcResponse::error(id, error.into())));
    let request: JsonRpcRequest = match serde_json::from_slice(&body.bytes) {
        Ok(request) => request,
        Err(error) if error.is_data() => {
            return failed(JsonRpcId::Null, A2AError::invalid_request(error.to_string()));
        }
        Err(error) => return failed(JsonRpcId::Null, A2AError::parse_error(error.to_string())),
    };
    let version =
        headers.get(a2a::SVC_PARAM_VERSION).and_then(|value| value.to_str().ok()).unwrap_or("0.3");
    if version != a2a::VERSION {
        return failed(request.id, A2AError::version_not_supported(version));
    }
    match call(&gateway, &door.channel, &request.method, request.params.unwrap_or_default()).await {
        Ok(result) => Ok(Json(JsonRpcResponse::success(request.id, result))),
        Err(Failure::Protocol(error)) => failed(request.id, error),
        Err(Failure::Temporary(error)) => Err(error.into()),
    }
}

async fn call(
    gateway: &Gateway,
    channel: &Channel,
    method: &str,
    params: Value,
) -> Result<Value, Failure> {
    fn read<T: DeserializeOwned>(params: Value) -> Result<T, A2AError> {
        serde_json::from_value(params).map_err(|error| A2AError::invalid_params(error.to_string()))
    }
    let turnwise = gateway.turnwise();
    Ok(match method {
        methods::SEND_MESSAGE => {
            json!(SendMessageResponse::Task(send(gateway, channel, read(params)?).await?))
        }
        methods::GET_TASK => {
            let GetTaskRequest { id, history_length, .. } = read(params)?;
            json!(trim(Context::of_task(turnwise, channel, &id).await?.1, history_length))
        }
        methods::CANCEL_TASK => {
            let CancelTaskRequest { id, .. } = read(params)?;
            let (context, task) = Context::of_task(turnwise, channel, &id).await?;
            if task.status.state.is_terminal() {
                return Err(A2AError::task_not_cancelable(&id).into());
            }
            // The caller is a customer, who can hang up but cannot act as an operator.
            turnwise.send(&context.conversation, Content::HangUp).await?;
            json!(Context::of_task(turnwise, channel, &id).await?.1)
        }
        methods::GET_EXTENDED_AGENT_CARD => Err(A2AError::extended_card_not_configured())?,
        _ if !methods::is_valid(method) => Err(A2AError::method_not_found(method))?,
        _ if method.contains("PushNotification") => {
            Err(A2AError::push_notification_not_supported())?
        }
        _ => Err(A2AError::unsupported_operation(format!("{method} is not offered")))?,
    })
}

async fn send(
    gateway: &Gateway,
    channel: &Channel,
    request: SendMessageRequest,
) -> Result<Task, Failure> {
    let (turnwise, message) = (gateway.turnwise(), request.message);
    if message.message_id.is_empty() {
        return Err(A2AError::invalid_params("`messageId` is empty").into());
    }
    let context_id = message.context_id.filter(|id| !id.is_empty());
    let context = match message.task_id.filter(|id| !id.is_empty()) {
        None => Context::new(turnwise, channel, context_id.unwrap_or_else(random_id)),
        Some(task_id) => {
            let (context, task) = Context::of_task(turnwise, channel, &task_id).await?;
            if context_id.is_some_and(|id| id != task.context_id) {
                return Err(A2AError::invalid_params("the task is of another context").into());
            }
            if task.status.state.is_terminal() {
                return Err(A2AError::unsupported_operation(
                    "the task has ended; leave `taskId` out",
                )
                .into());
            }
            context
        }
    };
    let customer = customer_at(channel, &context.id);
    let input = input(message.parts)?
        .with_id(input_id("customer", &message.message_id))
        .with_channel(customer);
    let (at_once, history_length) = request
        .configuration
        .map_or((None, None), |wish| (wish.return_immediately, wish.history_length));
    if at_once == Some(true) {
        turnwise.submit(&context.conversation, input).await?;
    } else {
        turnwise.send(&context.conversation, input).await?;
    }
    Ok(trim(context.latest_task().await?, history_length))
}

/// Data parts stand under a key of their own, so that they cannot pose as a transfer's `toolArgs`.
fn input(parts: Vec<a2a::Part>) -> Result<Input, A2AError> {
    let (mut texts, mut data, mut media) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        match part.content {
            PartContent::Text(text) => texts.push(text),
            PartContent::Data(value) => data.push(value),
            PartContent::Url(url) => {
                media.push(Media {
                    url: Some(url),
                    name: part.filename,
                    ..Media::of_type(part.media_type)
                });
            }
            PartContent::Raw(_) => return Err(A2AError::content_type_not_supported()),
        }
    }
    match (texts.is_empty(), data.is_empty() && media.is_empty()) {
        (true, true) => Err(A2AError::invalid_params("a message needs a part")),
        (_, true) => Ok(Input::text(texts.join("\n"))),
        (_, false) => {
            Ok(Input::text(texts.join("\n")).with_data(json!({"parts": data, "media": media})))
        }
    }
}

fn trim(mut task: Task, history_length: Option<i32>) -> Task {
    if let (Some(history), Some(length)) = (&mut task.history, history_length) {
        history.drain(..history.len().saturating_sub(length.max(0) as usize));
    }
    task
}
