//! Whose browser a request comes from.

use std::{
    net::{IpAddr, Ipv6Addr, SocketAddr},
    sync::Arc,
};

use axum::extract::{ConnectInfo, FromRequestParts};
use http::{HeaderName, request::Parts};
use turnwise_engine::Channel;

use super::Site;
use crate::{
    auth::bearer,
    error::{ApiError, Code},
    ids,
};

/// 128 bits, in hexadecimal.
const SHORTEST_TOKEN: usize = 32;

pub struct Visitor {
    /// The one conversation that their token opens.
    pub conversation: String,
    pub channel: Channel,
    pub may_report_pages: bool,
    /// What their limits are counted by. It is unknown where an embedder's server tells no peer.
    pub network: Option<IpAddr>,
}

impl<S: Send + Sync> FromRequestParts<S> for Visitor {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Visitor, ApiError> {
        let site =
            parts.extensions.get::<Arc<Site>>().expect("the origin's check has found the site");
        let token = bearer(&parts.headers).filter(|token| token.len() >= SHORTEST_TOKEN).ok_or_else(|| {
            let advice = format!("send {SHORTEST_TOKEN} or more random characters as `Authorization: Bearer TOKEN`");
            ApiError::new(Code::Unauthorized, advice)
        })?;
        let address = ids::fingerprint(token);
        Ok(Visitor {
            conversation: ids::conversation_id(&site.channel, &address),
            channel: ids::customer_at(&site.channel, &address),
            may_report_pages: site.takes_pages,
            network: ip_address(parts, site).map(network),
        })
    }
}

/// A peer on a private network is taken for a proxy. Only a header's last entry is the proxy's own word.
fn ip_address(request: &Parts, site: &Site) -> Option<IpAddr> {
    let peer =
        request.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip().to_canonical());
    let is_proxy = peer.is_none_or(|peer| match peer {
        IpAddr::V4(peer) => peer.is_private() || peer.is_loopback() || peer.is_link_local(),
        IpAddr::V6(peer) => peer.is_unique_local() || peer.is_loopback(),
    });
    let forwarded = HeaderName::from_static("x-forwarded-for");
    let header = site.visitor_header.as_ref().or(is_proxy.then_some(&forwarded));
    let named = header.and_then(|name| {
        let last = request
            .headers
            .get_all(name)
            .iter()
            .next_back()?
            .to_str()
            .ok()?
            .rsplit(',')
            .next()?
            .trim();
        last.parse().or(last.parse().map(|socket: SocketAddr| socket.ip())).ok()
    });
    named.or(peer)
}

/// One IPv6 subscriber has a whole /64.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}
