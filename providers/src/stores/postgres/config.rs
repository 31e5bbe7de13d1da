//! From a `postgres://` URL to the settings of a connection.

use std::{net::IpAddr, sync::Arc, time::Duration};

use percent_encoding::percent_decode_str;
use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_postgres::{
    Config,
    config::{Host, SslMode},
};
use tokio_postgres_rustls::MakeRustlsConnect;
use turnwise_actors::store::{Result, StoreError};

use super::database::chain;

/// Reads libpq's URL form. TLS is required unless the server is on this machine, and a certificate is always verified.
pub(super) fn parse(url: &str) -> Result<(Config, MakeRustlsConnect)> {
    // The driver knows neither `sslrootcert` nor the `verify-` modes.
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let (mut mode, mut roots, mut rest) = (None, None, Vec::new());
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some(("sslmode", value)) => mode = Some(value),
            Some(("sslrootcert", "system")) => {}
            Some(("sslrootcert", path)) => {
                roots = Some(percent_decode_str(path).decode_utf8_lossy())
            }
            _ => rest.push(pair),
        }
    }
    let mut config: Config =
        format!("{address}?{}", rest.join("&")).parse().map_err(|it| invalid(&chain(&it)))?;
    if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
        config.host("localhost");
    }
    let mode = match mode {
        None if roots.is_none() && is_local(&config) => SslMode::Disable,
        None | Some("require" | "verify-ca" | "verify-full") => SslMode::Require,
        Some("prefer" | "allow") => SslMode::Prefer,
        Some("disable") => SslMode::Disable,
        Some(_) => {
            return Err(invalid("`sslmode` is `verify-full`, `require`, `prefer` or `disable`"));
        }
    };
    config.ssl_mode(mode);
    if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
        config.password(password);
    }
    if config.get_application_name().is_none() {
        config.application_name("turnwise");
    }
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(Duration::from_secs(5));
    }
    Ok((config, MakeRustlsConnect::new(tls(mode, roots.as_deref())?)))
}

fn is_local(config: &Config) -> bool {
    let local = |host: &Host| match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|it: IpAddr| it.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    };
    config.get_hosts().iter().all(local) && config.get_hostaddrs().iter().all(IpAddr::is_loopback)
}

fn tls(mode: SslMode, roots: Option<&str>) -> Result<ClientConfig> {
    let failed = |error| StoreError::Unusable(format!("cannot set TLS up for PostgreSQL: {error}"));
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let builder = ClientConfig::builder_with_provider(provider);
    let builder = builder.with_safe_default_protocol_versions().map_err(failed)?;
    let builder = match roots {
        _ if mode == SslMode::Disable => builder.with_root_certificates(RootCertStore::empty()),
        Some(path) => builder.with_root_certificates(read_roots(path)?),
        None => builder.with_platform_verifier().map_err(failed)?,
    };
    Ok(builder.with_no_client_auth())
}

fn read_roots(path: &str) -> Result<RootCertStore> {
    let certificates: Vec<_> = CertificateDer::pem_file_iter(path)
        .and_then(Iterator::collect)
        .map_err(|error| invalid(&format!("cannot read `sslrootcert` {path}: {error}")))?;
    let mut roots = RootCertStore::empty();
    match roots.add_parsable_certificates(certificates) {
        (0, _) => Err(invalid(&format!("`sslrootcert` {path} holds no PEM certificate"))),
        _ => Ok(roots),
    }
}

fn invalid(why: &str) -> StoreError {
    StoreError::Unusable(format!("the PostgreSQL URL cannot be used: {why}"))
}
