//! Where a model is asked, and with which key.

use http::HeaderValue;
use secrecy::SecretString;
use turnwise_engine::format::Model as ModelSettings;
use url::Url;

use crate::Environment;

const KEY: &str = "OPENAI_API_KEY";
const BASE_URL: &str = "OPENAI_BASE_URL";
const MODEL: &str = "OPENAI_MODEL";
const OPENAI_HOST: &str = "api.openai.com";

pub(super) struct Address {
    pub model: String,
    pub base: Url,
    pub key: SecretString,
    pub authorization: Option<HeaderValue>,
}

impl Address {
    /// The error says what to set.
    pub fn resolve(settings: &ModelSettings, environment: &Environment) -> Result<Address, String> {
        let model = settings.name.as_deref().map(str::to_owned).or_else(|| environment.get(MODEL)).ok_or_else(|| {
            format!(
                "no model is configured: set {MODEL} to a model's name, with {KEY} for OpenAI or {BASE_URL} for \
                 another server; or name one under `models` in the project"
            )
        })?;
        let usual =
            environment.get(BASE_URL).unwrap_or_else(|| format!("https://{OPENAI_HOST}/v1"));
        let base = match &settings.base_url {
            Some(own) => parse(own.as_str(), "`base_url`")?,
            None => parse(&usual, BASE_URL)?,
        };

        // The environment's key goes with the environment's server, and never to one that only the project names.
        let is_usual = Url::parse(&usual).is_ok_and(|usual| usual.origin() == base.origin());
        let variable = settings.api_key_env.as_deref().or(is_usual.then_some(KEY));
        let key = variable.and_then(|variable| environment.get(variable));
        if key.is_none() && (settings.api_key_env.is_some() || base.host_str() == Some(OPENAI_HOST))
        {
            return Err(match variable {
                Some(variable) => format!("the model `{model}` needs a key: set {variable}"),
                None => {
                    format!("the model `{model}` needs a key: name its variable as `api_key_env`")
                }
            });
        }
        let authorization = key.as_deref().map(bearer).transpose().map_err(|_| {
            format!(
                "{} holds a line break or another character that no key has",
                variable.unwrap_or(KEY)
            )
        })?;
        Ok(Address { model, base, key: key.unwrap_or_default().into(), authorization })
    }

    /// The model and its server, without any part of the URL that could be a secret.
    pub fn label(&self) -> String {
        format!("{} at {}", self.model, self.base.origin().ascii_serialization())
    }
}

fn parse(url: &str, source: &str) -> Result<Url, String> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        format!("{source} is not an HTTP URL; write it like http://127.0.0.1:8080/v1")
    })
}

fn bearer(key: &str) -> Result<HeaderValue, http::Error> {
    let mut value = HeaderValue::try_from(format!("Bearer {key}"))?;
    value.set_sensitive(true);
    Ok(value)
}
