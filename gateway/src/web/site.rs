//! One `web` channel, and the pages that may use it.

use std::sync::Arc;

use axum::{
    extract::{Path, Request, State},
    middleware::Next,
    response::{IntoResponse, Response},
};
use http::{
    HeaderMap, HeaderName, HeaderValue, Method, StatusCode,
    header::{
        ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_MAX_AGE, ORIGIN,
        VARY,
    },
};
use turnwise_engine::{Channel, format};
use url::Url;

use crate::{
    Gateway,
    channels::SetupError,
    error::{ApiError, Code},
};

const ANY_ORIGIN: &str = "*";

pub struct Site {
    /// As the engine knows it, but for the customer.
    pub channel: Channel,
    pub visitor_header: Option<HeaderName>,
    pub takes_pages: bool,
    /// As browsers write them.
    origins: Vec<String>,
}

impl Site {
    pub fn new(channel: Channel, settings: &format::Channel) -> Result<Site, SetupError> {
        let origin = |written: &String| match written.trim() {
            ANY_ORIGIN => Ok(ANY_ORIGIN.into()),
            written => (Url::parse(written).ok())
                .filter(|url| {
                    url.origin().is_tuple() && url.path() == "/" && !written.contains('*')
                })
                .map(|url| url.origin().ascii_serialization())
                .ok_or_else(|| SetupError::NotAnOrigin(written.into())),
        };
        let header =
            |name: &str| name.trim().parse().map_err(|_| SetupError::NotAHeader("visitor_header"));
        Ok(Site {
            channel,
            visitor_header: settings.visitor_header.as_deref().map(header).transpose()?,
            takes_pages: settings.report_page,
            origins: settings.origins.iter().map(origin).collect::<Result<_, _>>()?,
        })
    }

    fn allows(&self, origin: &HeaderValue, request: &HeaderMap) -> bool {
        let is_own_page = request.get("sec-fetch-site").is_some_and(|site| site == "same-origin");
        is_own_page || self.origins.iter().any(|allowed| allowed == ANY_ORIGIN || allowed == origin)
    }
}

pub async fn preflight() -> impl IntoResponse {
    let headers = [
        (ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type"),
        (ACCESS_CONTROL_MAX_AGE, "7200"),
    ];
    (StatusCode::NO_CONTENT, headers)
}

/// Refuses the pages of other origins before anything runs, and lets the allowed ones read the answer.
pub async fn admit_origin(
    State(gateway): State<Gateway>,
    Path(name): Path<String>,
    mut request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let site: Option<Arc<Site>> = gateway.0.channels.load().site(&name).cloned();
    let site = site.ok_or_else(|| ApiError::new(Code::NotFound, "there is no such web channel"))?;
    let origin = request.headers().get(ORIGIN).cloned();
    let is_allowed = origin.as_ref().is_none_or(|origin| site.allows(origin, request.headers()));

    // Any page may learn that it is refused, or else the widget could not tell that from a lost connection.
    let mut response = if is_allowed || request.method() == Method::OPTIONS {
        request.extensions_mut().insert(site);
        next.run(request).await
    } else {
        let advice = "this page's origin is not among the channel's `origins`";
        ApiError::new(Code::Forbidden, advice).into_response()
    };
    response.headers_mut().append(VARY, ORIGIN.into());
    response.headers_mut().extend(origin.map(|origin| (ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    Ok(response)
}
