//! The built files of the console and the widget. Their source is in the crate's `console` folder.

use axum::{
    Router,
    extract::Path,
    response::{IntoResponse, Response},
    routing::get,
};
use http::{
    HeaderMap, StatusCode,
    header::{
        CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH, REFERRER_POLICY,
        X_CONTENT_TYPE_OPTIONS,
    },
};

use crate::{
    Gateway,
    error::{ApiError, Code},
};

/// Nothing comes from elsewhere, nothing is inline, and no text can be turned into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types layout-worker";

#[derive(rust_embed::Embed)]
#[folder = "assets"]
struct Assets;

pub fn routes() -> Router<Gateway> {
    let within =
        async |Path(file): Path<String>, headers| serve(&format!("console/{file}"), &headers);
    Router::new()
        .route("/", get(async |headers| serve("index.html", &headers)))
        .route("/widget.js", get(async |headers| serve("widget.js", &headers)))
        .route("/console/{file}", get(within))
}

fn serve(path: &str, request: &HeaderMap) -> Result<Response, ApiError> {
    let file =
        Assets::get(path).ok_or_else(|| ApiError::new(Code::NotFound, "there is no such file"))?;
    let hash = hex::encode(&file.metadata.sha256_hash()[..16]);
    let tag = format!("\"{hash}\"");
    let media_type = file.metadata.mimetype();
    let charset = if media_type.starts_with("text/") { "; charset=utf-8" } else { "" };
    let media_type = format!("{media_type}{charset}");
    let headers = [
        (CONTENT_TYPE, media_type.as_str()),
        (ETAG, &tag),
        (CACHE_CONTROL, "no-cache"),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
    ];
    // A proxy that compresses the file hands the tag back with additions.
    let known = request.get(IF_NONE_MATCH).and_then(|tags| tags.to_str().ok());
    Ok(if known.is_some_and(|tags| tags.contains(&hash)) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, file.data).into_response()
    })
}
