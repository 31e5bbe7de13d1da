//! The limit on how fast one sender may write.

use governor::{DefaultKeyedRateLimiter, Quota};

use crate::{
    Options,
    error::{ApiError, Code},
    ids::fingerprint,
};

pub struct Senders(DefaultKeyedRateLimiter<String>);

impl Senders {
    pub fn new(options: &Options) -> Senders {
        let quota = Quota::per_second(options.sender_rate).allow_burst(options.sender_burst);
        Senders(DefaultKeyedRateLimiter::keyed(quota))
    }

    /// Keeps a digest, since the id's length has not been checked yet.
    pub fn admit(&self, conversation: &str) -> Result<(), ApiError> {
        let advice = "this sender is writing too fast; send it again in a moment";
        let admitted = self.0.check_key(&fingerprint(conversation));
        admitted.map_err(|_| ApiError::new(Code::TooMany, advice))
    }

    pub fn forget_the_quiet(&self) {
        self.0.retain_recent();
        self.0.shrink_to_fit();
    }
}
