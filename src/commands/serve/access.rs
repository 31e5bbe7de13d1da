//! The keys of a run, and how the person who started it gets in.

use std::{io::IsTerminal, net::SocketAddr};

use anyhow::Context;
use turnwise::Environment;
use turnwise_gateway::{Gateway, Keys, Secret};

pub struct Access {
    pub keys: Keys,
    /// The API key, if it was made for this run.
    made_key: Option<Secret>,
}

impl Access {
    pub fn from_environment() -> anyhow::Result<Access> {
        let environment = Environment::default();
        let secret = |name| environment.get(name).as_deref().and_then(Secret::new);
        let given_key = secret("TURNWISE_API_KEY");
        let key = given_key.clone().unwrap_or_else(Secret::generate);
        let mut keys = Keys::new(key.clone())
            .with_operators(&environment.get("TURNWISE_OPERATOR_KEYS").unwrap_or_default())
            .context("TURNWISE_OPERATOR_KEYS cannot be used")?;
        if let Some(key) = secret("TURNWISE_METRICS_KEY") {
            keys = keys.with_metrics(key);
        }
        Ok(Access { keys, made_key: given_key.is_none().then_some(key) })
    }

    /// Prints to standard output, since the log is on standard error. A key that outlasts this run is never printed.
    pub fn announce(&self, gateway: &Gateway, address: SocketAddr, wants_link: bool) {
        if let Some(key) = &self.made_key {
            anstream::println!(
                "TURNWISE_API_KEY is not set, so this run's key is {}",
                key.expose()
            );
        }
        anstream::println!("Listening on http://{address}");
        let sign_in = match &self.made_key {
            Some(key) => format!("#key={}", key.expose()),
            // Anything but a terminal may be a collector of logs, whose readers are not to sign in.
            None if wants_link || std::io::stdout().is_terminal() => {
                format!("#ticket={}", gateway.sign_in_ticket().expose())
            }
            None => String::new(),
        };
        let host = match address.ip().is_unspecified() {
            true => format!("localhost:{}", address.port()),
            false => address.to_string(),
        };
        anstream::println!("Console: http://{host}/{sign_in}");
    }
}
