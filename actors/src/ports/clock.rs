//! The time that conversations see.

use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::{Duration, SystemTime},
};

use turnwise_engine::Time;

use crate::{Error, Turnwise};

/// Tells the time that conversations see. Tool timeouts and back-off run on tokio's clock instead.
pub trait Clock: Send + Sync + 'static {
    /// The time now.
    fn now(&self) -> Time;
}

/// The operating system's clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Time {
        Time(0) + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}

/// A clock that moves only when it is told to.
#[derive(Debug)]
pub struct ManualClock(AtomicI64);

impl ManualClock {
    /// Stands at `now`.
    pub fn new(now: Time) -> ManualClock {
        ManualClock(AtomicI64::new(now.0))
    }

    /// Jumps to `now`, as if the process had been stopped meanwhile.
    pub fn set(&self, now: Time) {
        self.0.store(now.0, Ordering::SeqCst);
    }

    /// Lets `duration` pass for `turnwise`, which runs on this clock. Each timer fires at its own time, and what it
    /// starts runs to its end.
    pub async fn advance(&self, turnwise: &Turnwise, duration: Duration) -> Result<(), Error> {
        let end = self.now() + duration;
        loop {
            let next = turnwise.settle().await?;
            if self.now() >= end {
                return Ok(());
            }
            self.set(next.map_or(end, |next| next.min(end)));
        }
    }
}

impl Clock for ManualClock {
    fn now(&self) -> Time {
        Time(self.0.load(Ordering::SeqCst))
    }
}
