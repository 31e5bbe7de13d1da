//! `http` tools: one request to a backend.

use http::{Method, StatusCode, header};
use reqwest::{Client, Request, Response};
use serde_json::Value;
use turnwise_engine::{
    project::{HttpRequest, HttpTool},
    tool::{FailureKind, ToolError, ToolRequest},
};

use super::secrets::Secrets;
use crate::{Environment, web};

const MAX_RESPONSE: usize = 1 << 20;
const MAX_REDIRECTS: usize = 5;
const IDEMPOTENCY_KEY: &str = "idempotency-key";

pub(super) async fn call(
    client: &Client,
    template: &HttpTool,
    call: &ToolRequest,
    environment: &Environment,
) -> Result<Value, ToolError> {
    let secrets = Secrets::read(template.env_names(), environment);
    let mut scope = call.clone();
    scope.context.insert("env".into(), secrets.to_json());
    let rendered =
        template.render(&scope).map_err(|error| ToolError::new(FailureKind::Error, error.0))?;
    let response = send(client, build(client, rendered, &call.idempotency_key)?).await?;

    let status = response.status();
    let body = read(response).await;
    if status.is_success() {
        let body = body.map_err(|error| ToolError { status: Some(status.as_u16()), ..error })?;
        return Ok(secrets.credentials().mask(body));
    }
    let kind = match status {
        // A proxy that got no answer cannot know what the backend did.
        StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT => FailureKind::Unknown,
        _ if status.is_client_error() || status == StatusCode::SERVICE_UNAVAILABLE => {
            FailureKind::Refused
        }
        _ => FailureKind::Error,
    };
    let redirect = if status.is_redirection() { ", a redirect that is not followed" } else { "" };
    Err(ToolError {
        kind,
        message: format!("the backend answered {status}{redirect}"),
        status: Some(status.as_u16()),
        body: body.ok().filter(|body| !body.is_null()).map(|body| secrets.mask(body).into()),
    })
}

fn build(
    client: &Client,
    rendered: HttpRequest,
    idempotency_key: &str,
) -> Result<Request, ToolError> {
    let invalid = |cause: String| {
        ToolError::new(FailureKind::Error, format!("the request is not valid HTTP: {cause}"))
    };
    let method = Method::from_bytes(rendered.method.as_bytes())
        .map_err(|error| invalid(error.to_string()))?;
    let mut builder = client.request(method, rendered.url);
    if !rendered.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case(IDEMPOTENCY_KEY)) {
        builder = builder.header(IDEMPOTENCY_KEY, idempotency_key);
    }
    for (name, value) in rendered.headers {
        builder = builder.header(name.as_str(), value);
    }
    if let Some(body) = rendered.body {
        builder = builder.body(body);
    }
    builder.build().map_err(|error| invalid(web::cause(error)))
}

/// Follows redirects within the backend's origin. It never turns a write into a read and calls that a success, as a
/// browser does on 301 and 302.
async fn send(client: &Client, mut request: Request) -> Result<Response, ToolError> {
    let (mut redirects, mut carried_out) = (0, false);
    loop {
        let again = request.try_clone();
        let response = client.execute(request).await.map_err(|error| match error {
            error if error.is_connect() && !carried_out => {
                ToolError::refused(format!("cannot connect to the backend: {}", web::cause(error)))
            }
            error => broken(error),
        })?;
        let location =
            response.headers().get(header::LOCATION).and_then(|value| value.to_str().ok());
        let target = location.and_then(|location| response.url().join(location).ok());
        let target = target
            .filter(|url| url.origin() == response.url().origin() && redirects < MAX_REDIRECTS);
        let Some((mut next, target)) = again.zip(target) else { return Ok(response) };
        match response.status().as_u16() {
            307 | 308 => {}
            301 | 302 if next.method().is_safe() => {}
            303 => (carried_out, *next.method_mut(), *next.body_mut()) = (true, Method::GET, None),
            _ => return Ok(response),
        }
        *next.url_mut() = target;
        (request, redirects) = (next, redirects + 1);
    }
}

async fn read(mut response: Response) -> Result<Value, ToolError> {
    let too_long = || {
        let message = format!(
            "the backend took the call, but its answer is longer than {MAX_RESPONSE} bytes"
        );
        ToolError::new(FailureKind::Error, message)
    };
    let bytes =
        web::read_body(&mut response, MAX_RESPONSE).await.map_err(broken)?.ok_or_else(too_long)?;
    let content_type =
        response.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let says_json = content_type.is_some_and(|name| name.contains("json"));
    // Put together again, so that reqwest decodes the character set that the headers name.
    let mut whole = http::Response::new(bytes);
    *whole.headers_mut() = std::mem::take(response.headers_mut());
    let text = Response::from(whole).text().await.map_err(broken)?;
    Ok(super::parse_text(text, says_json))
}

fn broken(error: reqwest::Error) -> ToolError {
    let kind = if error.is_timeout() { FailureKind::Timeout } else { FailureKind::Unknown };
    ToolError::new(
        kind,
        format!("outcome unknown: the connection to the backend broke ({})", web::cause(error)),
    )
}
