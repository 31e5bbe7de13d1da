//! What goes wrong at the start, and the one shape of every HTTP error.

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use http::{
    HeaderValue, StatusCode,
    header::{RETRY_AFTER, WWW_AUTHENTICATE},
};
use serde::Serialize;
use turnwise_actors::Error;
use turnwise_engine::Name;
use utoipa::ToSchema;

use crate::channels::{Rejection, SetupError};

/// Why the gateway did not start, or did not take a new version of the project.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// A channel lacks a secret or a setting.
    #[error("the channel `{0}` cannot start: {1}")]
    Channel(Name, SetupError),
    /// The list of operators' keys cannot be read.
    #[error("write operators' keys as NAME=KEY,NAME=KEY")]
    OperatorList,
    /// Two holders of one key could not be told apart.
    #[error("the key of the operator `{0}` is someone else's too; give them one of their own")]
    SharedKey(Name),
    /// There is no HTTP client to send replies with.
    #[error("the HTTP client cannot start; check that CA certificates are installed: {0}")]
    Client(#[from] reqwest::Error),
    /// The runtime refused.
    #[error(transparent)]
    Runtime(#[from] Error),
}

/// The body of every error.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Error)]
pub struct ApiError {
    #[schema(inline)]
    error: Detail,
}

#[derive(Debug, Serialize, ToSchema)]
struct Detail {
    code: Code,
    /// What went wrong, and what to do next.
    message: String,
}

/// The kind of an error. Each has one HTTP status.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ErrorCode)]
pub enum Code {
    Invalid = 400,
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    MethodNotAllowed = 405,
    TooSlow = 408,
    Conflict = 409,
    TooLarge = 413,
    TooMany = 429,
    Internal = 500,
    Unavailable = 503,
}

impl ApiError {
    pub fn new(code: Code, message: impl ToString) -> ApiError {
        ApiError { error: Detail { code, message: message.to_string() } }
    }

    pub fn invalid(message: impl ToString) -> ApiError {
        ApiError::new(Code::Invalid, message)
    }

    /// Whether the same request may succeed later.
    pub fn is_temporary(&self) -> bool {
        matches!(self.error.code, Code::TooMany | Code::Unavailable)
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> ApiError {
        let code = match error {
            Error::Invalid(_) => Code::Invalid,
            Error::NotFound => Code::NotFound,
            Error::Conflict(_) => Code::Conflict,
            Error::TooLarge(_) => Code::TooLarge,
            Error::Busy => Code::TooMany,
            Error::Overloaded | Error::Unavailable(_) | Error::Stopped => Code::Unavailable,
            Error::Setup(_) | Error::Internal(_) => Code::Internal,
        };
        ApiError::new(code, error)
    }
}

impl From<Rejection> for ApiError {
    fn from(rejection: Rejection) -> ApiError {
        let code = match rejection {
            Rejection::Signature | Rejection::Expired => Code::Unauthorized,
            Rejection::Malformed(_) => Code::Invalid,
        };
        ApiError::new(code, rejection)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let code = self.error.code;
        let status = StatusCode::from_u16(code as u16).expect("every code is a status");
        metrics::counter!("turnwise_http_errors_total", "status" => status.as_str().to_owned())
            .increment(1);
        let mut response = (status, Json(&self)).into_response();
        if self.is_temporary() {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(1));
        } else if code == Code::Unauthorized {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
