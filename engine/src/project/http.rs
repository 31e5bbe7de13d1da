//! Renders an HTTP tool's request, with each value escaped for where it lands.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::Url;

use crate::{
    Name,
    template::{Origin, Scope, Template, TemplateError, ValueTemplate},
};

/// What is escaped in a value within a URL: all but the unreserved characters of RFC 3986.
pub(crate) const URL_VALUE: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A constant may supply several segments of a path.
const FIXED_PATH: &AsciiSet = &URL_VALUE.remove(b'/').remove(b':').remove(b'@');

/// The templates of an HTTP request.
pub struct HttpTool {
    pub(crate) method: Name,
    pub(crate) url: Template,
    pub(crate) headers: Vec<(Name, Template)>,
    pub(crate) body: Option<ValueTemplate>,
    pub(crate) env: Vec<Name>,
}

/// A request that is ready to send. It holds secrets, so it has no `Debug`.
#[derive(Clone, PartialEq)]
pub struct HttpRequest {
    /// The method, in upper case.
    pub method: Name,
    /// An `http` or `https` URL.
    pub url: Url,
    /// The headers, with a `content-type` when there is a body.
    pub headers: Vec<(Name, String)>,
    /// The body, encoded as its `content-type` says.
    pub body: Option<String>,
}

fn refuse<T>(message: impl Into<String>) -> Result<T, TemplateError> {
    Err(TemplateError(message.into()))
}

impl HttpTool {
    /// The environment variables that it reads. The scope must answer `env` with a map of those that are set.
    pub fn env_names(&self) -> &[Name] {
        &self.env
    }

    /// The request. No value of the conversation can change its host, or climb its path.
    pub fn render(&self, scope: &dyn Scope) -> Result<HttpRequest, TemplateError> {
        let url = self.url(scope)?;
        let mut headers = Vec::with_capacity(self.headers.len() + 1);
        for (name, template) in &self.headers {
            let value = template.render(scope)?;
            if value.trim().contains(|c: char| c.is_control() && c != '\t') {
                return refuse(format!(
                    "the header `{name}` would hold a line break or a control character"
                ));
            }
            headers.push((name.clone(), value.trim().to_string()));
        }
        let content_type =
            headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let content_type = content_type.map(|(_, value)| value.to_lowercase());
        if content_type.is_none() && self.body.is_some() {
            headers.push(("content-type".into(), "application/json".into()));
        }
        let body = self.body.as_ref().map(|body| render_body(body, content_type.as_deref(), scope));
        Ok(HttpRequest { method: self.method.clone(), url, headers, body: body.transpose()? })
    }

    fn url(&self, scope: &dyn Scope) -> Result<Url, TemplateError> {
        let (mut url, mut values_in_path) = (String::new(), Vec::new());
        self.url.render_to(scope, &mut |piece, origin| {
            match (origin, UrlPart::after(&url)) {
                (Origin::Literal, UrlPart::Path)
                    if url.ends_with('/')
                        && piece.starts_with('/')
                        && values_in_path.is_empty() =>
                {
                    // A base URL is often written with a closing slash.
                    url.push_str(&piece[1..]);
                }
                (Origin::Literal, _) => url.push_str(piece),
                (Origin::Fixed, UrlPart::Host) => url.push_str(piece.trim()),
                (_, UrlPart::Host) => {
                    return refuse("only `env` and constants may supply a URL's host");
                }
                (Origin::Fixed, UrlPart::Path) => {
                    url.extend(utf8_percent_encode(piece, FIXED_PATH))
                }
                (_, part) => {
                    values_in_path.extend((part == UrlPart::Path).then_some(url.len()));
                    push_encoded(&mut url, piece, origin);
                }
            }
            Ok(())
        })?;
        if values_in_path.into_iter().any(|at| matches!(segment_at(&url, at), "" | "." | "..")) {
            return refuse("a value in the URL's path is empty, `.` or `..`");
        }
        match Url::parse(&url) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
            Ok(_) => refuse("the URL does not begin with `http://` or `https://`"),
            Err(error) => refuse(format!("the URL is not valid: {error}")),
        }
    }
}

/// The parts of a URL that differ in what may be put there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UrlPart {
    Host,
    Path,
    Query,
}

impl UrlPart {
    /// Where the character after this beginning of a URL lands.
    pub fn after(beginning: &str) -> UrlPart {
        // Parsers skip any number of slashes before the host.
        let rest =
            beginning.split_once("://").map(|(_, rest)| rest.trim_start_matches(['/', '\\']));
        match rest {
            Some(rest) if rest.contains(['?', '#']) => UrlPart::Query,
            Some(rest) if rest.contains('/') => UrlPart::Path,
            _ => UrlPart::Host,
        }
    }
}

fn push_encoded(text: &mut String, piece: &str, origin: Origin) {
    match origin {
        Origin::Encoded => text.push_str(piece),
        _ => text.extend(utf8_percent_encode(piece, URL_VALUE)),
    }
}

fn segment_at(url: &str, at: usize) -> &str {
    let start = url[..at].rfind('/').map_or(0, |slash| slash + 1);
    url[start..].split(['/', '?', '#']).next().unwrap_or_default()
}

fn render_body(
    body: &ValueTemplate,
    content_type: Option<&str>,
    scope: &dyn Scope,
) -> Result<String, TemplateError> {
    let is = |kind| content_type.unwrap_or("json").contains(kind);
    let Some(template) = body.as_text() else {
        return Ok(match body.render(scope)? {
            Value::Object(fields) if is("urlencoded") => form(&fields),
            Value::String(text) if !is("json") => text,
            value => value.to_string(),
        });
    };
    if is("json") && !template.beginning().0.trim_start().starts_with(['{', '[']) {
        return Ok(body.render(scope)?.to_string());
    }
    // The author wrote the document's own syntax, so each value is escaped in that syntax.
    let (mut text, mut quoted) = (String::new(), Quoted::default());
    template.render_to(scope, &mut |piece, origin| {
        match origin {
            Origin::Literal => {
                quoted.follow(piece);
                text.push_str(piece);
            }
            _ if is("json") => push_json(&mut text, piece, quoted.inside),
            _ if is("urlencoded") => push_encoded(&mut text, piece, origin),
            _ if is("xml") || is("html") => _ = write!(text, "{}", minijinja::HtmlEscape(piece)),
            _ => text.push_str(piece),
        }
        Ok(())
    })?;
    Ok(text)
}

/// Whether JSON text has stopped inside a string.
#[derive(Default)]
struct Quoted {
    inside: bool,
    escaped: bool,
}

impl Quoted {
    fn follow(&mut self, text: &str) {
        for byte in text.bytes() {
            self.inside ^= byte == b'"' && !self.escaped;
            self.escaped = byte == b'\\' && !self.escaped;
        }
    }
}

/// Outside a string, a piece must be exactly one JSON value, or else it becomes a string.
fn push_json(text: &mut String, piece: &str, inside_string: bool) {
    let string = Value::from(piece).to_string();
    text.push_str(match inside_string {
        true => &string[1..string.len() - 1],
        false if serde_json::from_str::<serde::de::IgnoredAny>(piece).is_ok() => piece,
        false => &string,
    });
}

fn form(fields: &crate::Object) -> String {
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    for (key, value) in fields {
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match value {
                Value::Null => continue,
                Value::String(text) => form.append_pair(key, text),
                other => form.append_pair(key, &other.to_string()),
            };
        }
    }
    form.finish()
}
