//! Who is calling.

use axum::extract::FromRequestParts;
use http::{HeaderMap, header::AUTHORIZATION, request::Parts};
use turnwise_engine::Name;

use crate::{
    Gateway, Secret, StartError,
    error::{ApiError, Code},
};

/// The keys that open the API. There is always one, so the API is never open.
#[derive(Clone, Debug)]
pub struct Keys {
    api: Secret,
    /// What the console's sign-in link gives. It may do all that `api` may, while this process lasts.
    console: Secret,
    operators: Vec<(Name, Secret)>,
    metrics: Option<Secret>,
}

impl Keys {
    /// The key that may do everything.
    pub fn new(api: Secret) -> Keys {
        Keys { api, console: Secret::generate(), operators: Vec::new(), metrics: None }
    }

    /// Adds a key that reaches only the conversations that need a person, and whose actions bear this name.
    pub fn with_operator(mut self, name: &str, key: Secret) -> Result<Keys, StartError> {
        if self.principal(key.expose()).is_some() {
            return Err(StartError::SharedKey(name.into()));
        }
        self.operators.push((name.into(), key));
        Ok(self)
    }

    /// Adds the operators of a list such as `ana=KEY,bo=KEY`.
    pub fn with_operators(self, list: &str) -> Result<Keys, StartError> {
        let mut entries = list.split([',', '\n']).filter(|entry| !entry.trim().is_empty());
        entries.try_fold(self, |keys, entry| {
            let (name, key) = entry.split_once('=').ok_or(StartError::OperatorList)?;
            let key = Secret::new(key).filter(|_| !name.trim().is_empty());
            keys.with_operator(name.trim(), key.ok_or(StartError::OperatorList)?)
        })
    }

    /// Adds a key that reads `/metrics` and nothing else. This machine's own requests then need a key there too.
    pub fn with_metrics(self, key: Secret) -> Keys {
        Keys { metrics: Some(key), ..self }
    }

    pub(crate) fn metrics(&self) -> Option<&Secret> {
        self.metrics.as_ref()
    }

    pub(crate) fn console(&self) -> &Secret {
        &self.console
    }

    fn principal(&self, key: &str) -> Option<Principal> {
        if self.api.matches(key) || self.console.matches(key) {
            return Some(Principal::Business);
        }
        let (name, _) = self.operators.iter().find(|(_, secret)| secret.matches(key))?;
        Some(Principal::Operator(name.clone()))
    }
}

/// The holder of a valid key.
#[derive(Clone, Debug, PartialEq)]
pub enum Principal {
    /// The API key.
    Business,
    /// An operator's own key.
    Operator(Name),
}

impl Principal {
    /// Fails unless they may see and act on this conversation now.
    pub async fn reach(&self, gateway: &Gateway, conversation: &str) -> Result<(), ApiError> {
        if *self == Principal::Business {
            return Ok(());
        }
        match gateway.turnwise().view(conversation).await {
            Ok(view) if view.handover.is_some() => Ok(()),
            Ok(view)
                if view.gates.iter().any(|gate| gate.by == turnwise_engine::Approver::Operator) =>
            {
                Ok(())
            }
            // Whether a phone number has a conversation is not an operator's to know.
            Ok(_) | Err(turnwise_actors::Error::NotFound) => Err(inbox_only()),
            Err(error) => Err(error.into()),
        }
    }
}

fn inbox_only() -> ApiError {
    ApiError::new(
        Code::Forbidden,
        "an operator's key reaches only the conversations that need a person",
    )
}

/// The token of `Authorization: Bearer TOKEN`.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

impl FromRequestParts<Gateway> for Principal {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, gateway: &Gateway) -> Result<Self, ApiError> {
        bearer(&parts.headers).and_then(|key| gateway.0.options.keys.principal(key)).ok_or_else(
            || ApiError::new(Code::Unauthorized, "send a valid key as `Authorization: Bearer KEY`"),
        )
    }
}

/// Admits the API key alone.
pub struct Business;

impl FromRequestParts<Gateway> for Business {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, gateway: &Gateway) -> Result<Self, ApiError> {
        match Principal::from_request_parts(parts, gateway).await? {
            Principal::Business => Ok(Business),
            Principal::Operator(_) => {
                Err(ApiError::new(Code::Forbidden, "this route needs the API key"))
            }
        }
    }
}
