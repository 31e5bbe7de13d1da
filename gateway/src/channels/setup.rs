//! Reads a channel's settings and secrets.

use turnwise_actors::Environment;
use turnwise_engine::{Name, format};
use url::Url;

use crate::Secret;

/// Why a channel cannot start.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SetupError {
    /// Its kind needs this key.
    #[error("it needs `{0}`")]
    Missing(&'static str),
    /// The variable that it names is unset or blank.
    #[error("set the environment variable {0}")]
    Unset(String),
    /// What should name a variable does not, and may be the secret itself.
    #[error("`{0}` must be the name of an environment variable, not its value")]
    NotAVariable(&'static str),
    /// This key holds no web address.
    #[error("`{0}` must be an http:// or https:// address")]
    NotAUrl(&'static str),
    /// An entry of `origins` has a path or a pattern, or lacks its scheme.
    #[error("`{0}` in `origins` must be `*` or an origin such as https://shop.example")]
    NotAnOrigin(String),
    /// This key holds no header's name.
    #[error("`{0}` must be the name of a header")]
    NotAHeader(&'static str),
    /// A Standard Webhooks secret has one form.
    #[error(
        "its secret must be `whsec_` and the base64 of 24 bytes or more; try `whsec_$(openssl rand -base64 32)`"
    )]
    WebhookSecret,
    /// Conversations' ids could not be told apart.
    #[error("its name must be unique, not `api`, and made of letters, digits, `_` and `-`")]
    Name,
    /// Announcements have one form.
    #[error("`announce` needs `kind: webhook`")]
    Announce,
    /// Only one channel may have this.
    #[error("the channel `{1}` has {0} too, and only one may")]
    Twice(&'static str, Name),
}

/// What a channel is made from.
pub struct Setup<'a> {
    pub settings: &'a format::Channel,
    pub environment: &'a Environment,
    pub client: &'a reqwest::Client,
}

impl Setup<'_> {
    pub fn required(
        &self,
        key: &'static str,
        value: &Option<String>,
    ) -> Result<String, SetupError> {
        let value = value.as_deref().map(str::trim).filter(|value| !value.is_empty());
        value.map(str::to_owned).ok_or(SetupError::Missing(key))
    }

    pub fn environment(
        &self,
        key: &'static str,
        name: &Option<String>,
    ) -> Result<Secret, SetupError> {
        let name = self.required(key, name)?;
        let is_a_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_a_name {
            return Err(SetupError::NotAVariable(key));
        }
        self.environment.get(&name).as_deref().and_then(Secret::new).ok_or(SetupError::Unset(name))
    }

    pub fn token(&self) -> Result<Secret, SetupError> {
        self.environment("token_env", &self.settings.token_env)
    }

    pub fn secret(&self) -> Result<Secret, SetupError> {
        self.environment("secret_env", &self.settings.secret_env)
    }

    pub fn url(&self, key: &'static str, value: &Option<String>) -> Result<Url, SetupError> {
        let url = Url::parse(&self.required(key, value)?).ok();
        url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(SetupError::NotAUrl(key))
    }

    /// Without a slash at its end.
    pub fn base_url(&self, usual: &str) -> Result<String, SetupError> {
        let url = self.url("base_url", &self.settings.base_url.clone().or(Some(usual.into())))?;
        Ok(url.as_str().trim_end_matches('/').to_owned())
    }
}
