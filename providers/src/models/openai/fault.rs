//! Why one attempt failed. Servers quote requests in their messages, so a message is searched and never repeated.

use std::time::Duration;

use async_openai::error::OpenAIError;
use http::StatusCode;
use serde_json::Value;
use turnwise_engine::model::Unusable;

use crate::web;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{description}")]
    Passing { description: String, retry_after: Option<Duration> },
    #[error("{0}")]
    Lasting(String),
    #[error("the prompt does not fit the model's context, even shortened")]
    Overflow,
    #[error("the answer stalled")]
    Silence,
    #[error(transparent)]
    Unusable(#[from] Unusable),
}

const OVERFLOWS: [&str; 8] = [
    "context_length",
    "context length",
    "context_size",
    "context size",
    "context window",
    "prompt is too long",
    "maximum number of tokens",
    "reduce the length",
];

/// What a refused request's message may mention, and what to do about it.
const ADVICE: [(&str, &str); 6] = [
    ("v1/responses", "set `api: responses`"),
    (
        "max_completion_tokens",
        "check `max_tokens` and `max_completion_tokens`: a model takes one of them",
    ),
    ("temperature", "leave `temperature` unset"),
    ("response_format", "try `decide: tools`"),
    ("support tools", "try `decide: json`"),
    ("tool choice", "try `decide: json`"),
];

impl Fault {
    pub fn passing(description: impl Into<String>) -> Fault {
        Fault::Passing { description: description.into(), retry_after: None }
    }

    pub fn malformed() -> Fault {
        Fault::passing("the answer is not in the API's format; check `base_url` and `api`")
    }

    pub fn web_page() -> Fault {
        Fault::passing(
            "the server answered with a web page; check that the base URL ends like `/v1`, \
             and that no proxy asks for a sign-in",
        )
    }

    /// Reads an error, from a failed response's body or from within a successful one.
    pub fn reported(
        status: Option<StatusCode>,
        body: &Value,
        retry_after: Option<Duration>,
    ) -> Fault {
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let numbered = || StatusCode::from_u16(error["code"].as_u64()?.try_into().ok()?).ok();
        let status = status.or_else(numbered);
        let labels = ["code", "type", "param"].map(|key| error[key].as_str().unwrap_or_default());
        let message = error.as_str().or(error["message"].as_str()).unwrap_or_default();
        let searched = format!("{} {message}", labels.join(" ")).to_lowercase();

        let mut description = match status {
            Some(status) => format!("the server answered {status}"),
            None => "the server reported an error".to_owned(),
        };
        for label in labels.into_iter().filter(|label| is_label(label)) {
            description += &format!(", {label}");
        }
        let advice = match status.map(|status| status.as_u16()) {
            _ if labels.contains(&"tool_use_failed")
                || labels.contains(&"json_validate_failed") =>
            {
                return Unusable::Garbled.into();
            }
            _ if labels.contains(&"insufficient_quota") => Some("check the account's billing"),
            Some(413) => return Fault::Overflow,
            None | Some(400 | 422) if OVERFLOWS.iter().any(|sign| searched.contains(sign)) => {
                return Fault::Overflow;
            }
            None | Some(408 | 409 | 429 | 500..) => {
                return Fault::Passing { description, retry_after };
            }
            Some(300..400) => Some("redirects are not followed, so correct the base URL"),
            Some(401 | 403) => {
                Some("check the key (a `base_url` of the project's own needs `api_key_env`)")
            }
            Some(status) => {
                let advice = ADVICE
                    .iter()
                    .find(|(sign, _)| searched.contains(sign))
                    .map(|(_, advice)| *advice);
                advice.or((status == 404)
                    .then_some("check the model's name, and that the base URL ends like `/v1`"))
            }
        };
        description.extend(advice.map(|advice| format!("; {advice}")));
        Fault::Lasting(description)
    }
}

fn is_label(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.[]".contains(c))
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Fault {
        let what = if error.is_connect() { "cannot connect" } else { "the connection broke" };
        Fault::passing(format!("{what}: {}", web::cause(error)))
    }
}

impl From<OpenAIError> for Fault {
    fn from(error: OpenAIError) -> Fault {
        match error {
            OpenAIError::Boxed(error) => {
                error.downcast().map_or_else(|_| Fault::malformed(), |fault| *fault)
            }
            OpenAIError::Reqwest(error) => error.into(),
            OpenAIError::StreamError(_) => Fault::passing("the stream broke off"),
            _ => Fault::malformed(),
        }
    }
}

impl From<Fault> for OpenAIError {
    fn from(fault: Fault) -> OpenAIError {
        OpenAIError::Boxed(Box::new(fault))
    }
}
