//! Compiles the request of an `http` tool.

use super::Compiler;
use crate::{
    Name,
    check::{Path, codes::INVALID_REQUEST, one_of},
    format::Http,
    project::{HttpTool, UrlPart},
    template::{Origin, Template},
};

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

impl Compiler<'_> {
    pub(super) fn http(&mut self, http: &Http, path: &Path) -> HttpTool {
        if let Some(tool) = &mut self.tool {
            tool.env = Some(Vec::new());
        }
        let url = self.template(http.url.trim(), &path.key("url"));
        if let Some(message) =
            url_fault(&url).filter(|_| !self.findings.failed_at(&path.key("url")))
        {
            self.findings.add(&INVALID_REQUEST, path.key("url"), message);
        }
        HttpTool {
            method: self.method(http, path),
            url,
            headers: (http.headers.iter())
                .map(|(name, source)| {
                    (name.clone(), self.header(name, source, path.key("headers").key(name)))
                })
                .collect(),
            body: http.body.as_ref().map(|body| self.value(body, &path.key("body"))),
            env: self.tool.as_mut().and_then(|tool| tool.env.take()).unwrap_or_default(),
        }
    }

    fn method(&mut self, http: &Http, path: &Path) -> Name {
        let usual = if http.body.is_some() { "POST" } else { "GET" };
        let method = http.method.as_deref().unwrap_or(usual).to_uppercase();
        if !METHODS.contains(&method.as_str()) {
            let message = format!("`{method}` is not an HTTP method");
            self.findings
                .unknown(&INVALID_REQUEST, path.key("method"), message, &method, METHODS)
                .help(format!("Use {}.", one_of(METHODS)));
        }
        method.into()
    }

    fn header(&mut self, name: &str, source: &str, path: Path) -> Template {
        let value = self.template(source, &path);
        if name.is_empty()
            || !name.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c))
        {
            self.findings
                .add(&INVALID_REQUEST, path, format!("`{name}` is not a header's name"))
                .help("Use letters, digits and hyphens.")
                .on_key();
        } else if name.eq_ignore_ascii_case("host") && !value.is_fixed() {
            self.findings.add(
                &INVALID_REQUEST,
                path,
                "only `env` and constants may supply the `Host` header",
            );
        }
        value
    }
}

/// What is certain to be wrong with the URL, whatever it is rendered with.
fn url_fault(url: &Template) -> Option<String> {
    let (beginning, next) = url.beginning();
    let scheme = beginning.split_once("://").map(|(scheme, _)| scheme.to_lowercase());
    match (next?, scheme.as_deref()) {
        (Origin::Data, _) if UrlPart::after(beginning) == UrlPart::Host => {
            Some("only `env` and constants may supply a URL's host".into())
        }
        (Origin::Literal, Some("http" | "https")) => {
            url::Url::parse(beginning).err().map(|error| format!("the URL is not valid: {error}"))
        }
        (_, Some("http" | "https")) => None,
        _ if beginning.is_empty() && next == Some(Origin::Fixed) => None,
        _ => Some("the URL does not begin with `http://` or `https://`".into()),
    }
}
