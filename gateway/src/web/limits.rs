//! What strangers may ask of the `web` channel. Anybody can make a token, so networks have limits too.

use std::{collections::HashMap, net::IpAddr, num::NonZeroU32, sync::Arc, time::Duration};

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use parking_lot::Mutex;

use super::visitor::Visitor;
use crate::error::{ApiError, Code};

const STREAMS_OF_A_NETWORK: usize = 200;
/// Half of the server's connections, so that the API always has room.
const STREAMS: usize = 10_000;

pub struct Limits {
    inputs: DefaultKeyedRateLimiter<String>,
    requests: DefaultKeyedRateLimiter<Option<IpAddr>>,
    beginnings: DefaultKeyedRateLimiter<Option<IpAddr>>,
    all_beginnings: DefaultDirectRateLimiter,
    streams: Arc<Mutex<Streams>>,
}

#[derive(Default)]
struct Streams {
    by_network: HashMap<Option<IpAddr>, usize>,
    total: usize,
}

/// Counts as an open stream until it is dropped.
pub struct OpenStream(Arc<Mutex<Streams>>, Option<IpAddr>);

/// `burst` at once, and then one every `period`.
fn quota(burst: u32, period: Duration) -> Quota {
    let quota = Quota::with_period(period).zip(NonZeroU32::new(burst));
    quota.map(|(quota, burst)| quota.allow_burst(burst)).expect("neither is zero")
}

fn too_many(what: &str) -> ApiError {
    metrics::counter!("turnwise_web_refusals_total", "limit" => what.to_owned()).increment(1);
    ApiError::new(Code::TooMany, format!("there are too many {what}; try again in a moment"))
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            inputs: RateLimiter::keyed(quota(30, Duration::from_secs(1))),
            requests: RateLimiter::keyed(quota(300, Duration::from_millis(100))),
            beginnings: RateLimiter::keyed(quota(30, Duration::from_mins(1))),
            all_beginnings: RateLimiter::direct(quota(1_000, Duration::from_millis(100))),
            streams: Arc::default(),
        }
    }
}

impl Limits {
    pub(super) fn admit_input(&self, visitor: &Visitor) -> Result<(), ApiError> {
        self.admit_request(visitor)?;
        self.inputs.check_key(&visitor.conversation).map_err(|_| too_many("messages"))
    }

    pub(super) fn admit_conversation(&self, visitor: &Visitor) -> Result<(), ApiError> {
        let admitted =
            self.beginnings.check_key(&visitor.network).and_then(|()| self.all_beginnings.check());
        admitted.map_err(|_| too_many("new conversations"))
    }

    pub(super) fn admit_stream(&self, visitor: &Visitor) -> Result<OpenStream, ApiError> {
        self.admit_request(visitor)?;
        let mut streams = self.streams.lock();
        let theirs = streams.by_network.get(&visitor.network).copied().unwrap_or(0);
        if theirs >= STREAMS_OF_A_NETWORK || streams.total >= STREAMS {
            return Err(too_many("open chats"));
        }
        streams.by_network.insert(visitor.network, theirs + 1);
        streams.total += 1;
        Ok(OpenStream(self.streams.clone(), visitor.network))
    }

    fn admit_request(&self, visitor: &Visitor) -> Result<(), ApiError> {
        self.requests.check_key(&visitor.network).map_err(|_| too_many("requests"))
    }

    pub fn forget_the_quiet(&self) {
        self.inputs.retain_recent();
        self.requests.retain_recent();
        self.beginnings.retain_recent();
        self.streams.lock().by_network.retain(|_, open| *open > 0);
    }
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        let mut streams = self.0.lock();
        streams.total -= 1;
        streams.by_network.entry(self.1).and_modify(|open| *open -= 1);
    }
}
