//! The HTTP layer under async-openai.
//!
//! Left to itself, that crate retries without a cap, loses the status of a foreign error, and logs any body that it
//! cannot parse, customer text included. So it is handed only successful responses, of bounded size, that are JSON.

use std::{io, time::Duration};

use async_openai::{Client, config::Config, middleware::HttpRequestFactory};
use eventsource_stream::Eventsource;
use futures::StreamExt;
use http::{HeaderMap, header};
use reqwest::{Body, Response};
use secrecy::SecretString;
use serde_json::value::RawValue;

use super::{address::Address, fault::Fault};
use crate::web;

const MAX_BODY: usize = 8 << 20;
/// A stream spends a few hundred bytes on each token.
const MAX_STREAM: usize = 64 << 20;

pub(super) fn client(http: reqwest::Client, address: Address) -> Client<Address> {
    Client::build(http.clone(), address)
        .with_http_service(tower::service_fn(move |request| send(http.clone(), request)))
}

async fn send(http: reqwest::Client, request: HttpRequestFactory) -> Result<Response, Fault> {
    let request = request.build().await?;
    let wants_events = request.headers().contains_key(header::ACCEPT);
    let mut response = http.execute(request).await?;
    let status = response.status();
    let content_type = response.headers().get(header::CONTENT_TYPE);
    let says =
        |kind: &str| content_type.is_some_and(|it| it.as_bytes().starts_with(kind.as_bytes()));
    let (is_stream, says_html) = (wants_events && !says("application/json"), says("text/html"));
    if status.is_success() && is_stream && !says_html {
        return Ok(checked_events(response));
    }
    let body = web::read_body(&mut response, MAX_BODY).await?;
    if !status.is_success() {
        let error = serde_json::from_slice(&body.unwrap_or_default()).unwrap_or_default();
        return Err(Fault::reported(Some(status), &error, retry_after(response.headers())));
    }
    let body =
        body.ok_or_else(|| Fault::Lasting(format!("the answer is longer than {MAX_BODY} bytes")))?;
    // Some web frameworks call every answer HTML, so the body decides.
    if says_html && body.trim_ascii_start().starts_with(b"<") {
        return Err(Fault::web_page());
    }
    if is_stream {
        return Ok(checked_events(http::Response::new(body).into()));
    }
    let json: &RawValue = serde_json::from_slice(&body).map_err(|_| Fault::malformed())?;
    // A server may answer a request for a stream in one piece, as it does with an error inside a 200.
    let body = if wants_events { event(json.get()).into_bytes() } else { body };
    Ok(http::Response::new(body).into())
}

fn checked_events(response: Response) -> Response {
    let mut total = 0;
    let bounded = response.bytes_stream().map(move |bytes| {
        let bytes = bytes.ok().inspect(|bytes| total += bytes.len());
        bytes.filter(|_| total <= MAX_STREAM).ok_or(io::ErrorKind::InvalidData)
    });
    let events = bounded.eventsource().map(|received| match received {
        Ok(received) if received.data.trim().is_empty() => Ok(String::new()),
        Ok(received)
            if received.data == "[DONE]"
                || serde_json::from_str::<&RawValue>(&received.data).is_ok() =>
        {
            Ok(event(&received.data))
        }
        _ => Err(io::Error::from(io::ErrorKind::InvalidData)),
    });
    http::Response::new(Body::wrap_stream(events)).into()
}

/// In JSON a line end is only ever white space.
fn event(json: &str) -> String {
    format!("data: {}\n\n", json.replace(['\r', '\n'], " "))
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let seconds =
        |name, unit: f64| Duration::try_from_secs_f64(text(name)?.parse::<f64>().ok()? * unit).ok();
    seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0)).or_else(|| {
        let date = jiff::fmt::rfc2822::parse(text("retry-after")?).ok()?;
        jiff::Timestamp::now().duration_until(date.timestamp()).try_into().ok()
    })
}

/// The crate's own configuration would add keys and ids from the environment, whichever server it talks to.
impl Config for Address {
    fn headers(&self) -> HeaderMap {
        self.authorization.iter().map(|value| (header::AUTHORIZATION, value.clone())).collect()
    }

    fn url(&self, path: &str) -> String {
        let (base, query) =
            (&self.base[..url::Position::AfterPath], &self.base[url::Position::AfterPath..]);
        format!("{}{path}{query}", base.trim_end_matches('/'))
    }

    fn query(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    fn api_base(&self) -> &str {
        self.base.as_str()
    }

    fn api_key(&self) -> &SecretString {
        &self.key
    }
}
