//! Brings a session level with its store and its clock: after a load, a crash, a timer or a store that was away.

use std::time::Duration;

use turnwise_engine::{Event, Time};

use super::{Failure, Message, Session, input::ATTEMPTS, plan::Origin, resident::Inbox};
use crate::{Error, log, telemetry::conversation_hash};

/// The most that lies between two tries of a store that is away.
pub(super) const LONGEST_PAUSE: Duration = Duration::from_secs(2);

impl Session {
    /// Whether [`Session::catch_up`] would find nothing to do.
    pub(super) fn is_caught_up(&self, now: Time) -> bool {
        self.doubtful.is_none()
            && self.outcomes.is_empty()
            && self.resident.as_ref().is_some_and(|resident| {
                !resident.held_elsewhere
                    && resident.inbox == Inbox::Empty
                    && resident.conversation.is_working() == self.driving
                    && !resident.is_due(now)
                    && !resident.has_overstayed(now)
            })
    }

    /// Does all that must come before another input. An inbox that may hold something is looked at when the turn is
    /// over, or with `check_inbox`.
    pub(super) async fn catch_up(&mut self, check_inbox: bool) -> Result<(), Failure> {
        self.resolve_doubt().await?;
        let now = self.runtime.now();
        if self
            .resident
            .as_ref()
            .is_none_or(|resident| resident.held_elsewhere || resident.has_overstayed(now))
        {
            self.load().await?;
        }
        if self.resident()?.held_elsewhere {
            return Ok(());
        }
        if self.resident()?.conversation.is_working() && !self.driving {
            self.apply(Event::Resume, Origin::Recovery).await?;
        }
        while let Some(outcome) = self.outcomes.pop_front() {
            self.take_outcome(outcome).await?;
        }
        if self.resident()?.is_due(now) {
            self.apply(Event::Tick, Origin::Other).await?;
        }
        let inbox = self.resident()?.inbox;
        match inbox {
            Inbox::Empty => Ok(()),
            Inbox::Unknown if self.driving && !check_inbox => Ok(()),
            Inbox::Unknown | Inbox::Waiting => self.drain_inbox().await,
        }
    }

    /// Catches up when there is no caller to tell of a failure.
    pub(super) async fn go_on(&mut self, check_inbox: bool) {
        for attempt in 1..=ATTEMPTS {
            match self.catch_up(check_inbox).await {
                Ok(()) => return,
                Err(Failure::Stale) if attempt < ATTEMPTS => self.stand_back(attempt).await,
                Err(failure) => return drop(self.give_up(failure)),
            }
        }
    }

    /// The store's wake-up was claimed, so it must be set again whether or not anything is due.
    pub(super) async fn wake(&mut self) {
        if self.runtime.shared && !self.driving && self.doubtful.is_none() {
            self.resident = None;
        }
        if let Some(resident) = &mut self.resident {
            resident.knows_wake = false;
        }
        self.go_on(true).await;
        if self.doubtful.is_none()
            && let Some(resident) = &mut self.resident
            && !resident.knows_wake
            && !resident.held_elsewhere
        {
            // Whatever is still overdue keeps the time of its claim, so that it cannot make the timers spin.
            let wake_at = resident.conversation.wake_at();
            if !resident.is_due(self.runtime.now())
                && self.runtime.store().set_wake(&self.id, self.position, wake_at).await.is_ok()
            {
                (resident.wake_at, resident.knows_wake) = (wake_at, true);
            }
        }
    }

    /// Finds out whether a commit that failed went through. If not, a refused input is undone; any other step is
    /// committed again, since it may hold the only record of what a tool did.
    async fn resolve_doubt(&mut self) -> Result<(), Failure> {
        if self.doubtful.is_none() {
            return Ok(());
        }
        let stored = self.runtime.store().load(&self.id, 1, Time(i64::MAX)).await?;
        let Some(planned) = self.doubtful.take() else { return Ok(()) };
        let last = stored
            .as_ref()
            .and_then(|stored| stored.records.last().filter(|_| !stored.held_elsewhere));
        let is_stored = last.is_some_and(|last| {
            (last.position, last.at) == (planned.position, planned.at)
                && last.bytes == log::encode(&planned.body)
        });
        if is_stored {
            self.act(planned);
        } else if matches!(planned.origin, Origin::Input { .. }) {
            self.resident = None;
            self.turn.take_if(|_| !self.driving);
        } else {
            let planned = self.commit(planned).await?;
            self.act(planned);
        }
        Ok(())
    }

    /// Lets another replica get ahead, so that the two do not meet again.
    pub(super) async fn stand_back(&mut self, attempt: u32) {
        if attempt > 1 {
            tokio::time::sleep(Duration::from_millis(fastrand::u64(..=u64::from(attempt)))).await;
        }
    }

    /// Says what to tell a caller, and arranges to try again if anything is left undone.
    pub(super) fn give_up(&mut self, failure: Failure) -> Error {
        let error = match failure {
            Failure::Refused(error) => return error,
            Failure::Stale => crate::store::StoreError::Conflict.into(),
            Failure::Error(error) => error,
        };
        match &error {
            Error::Unavailable(_) => {
                self.runtime.metrics.store_errors.increment(1);
                if self.failures == 0 {
                    tracing::warn!(conversation = conversation_hash(&self.id), %error, "a step could not be stored");
                }
                self.retry_later();
            }
            Error::Internal(_) | Error::Setup(_) => {
                tracing::error!(conversation = conversation_hash(&self.id), %error, "a conversation cannot go on");
                self.doubtful = None;
                self.let_go();
            }
            _ => {}
        }
        error
    }

    fn retry_later(&mut self) {
        self.failures = self.failures.saturating_add(1);
        // A lone input that left no work behind needs no second look, and must not keep its session in memory.
        let is_refused_input = |planned: &super::Planned| {
            matches!(planned.origin, Origin::Input { .. }) && !planned.working
        };
        let has_work = self.driving || !self.work.is_empty() || !self.until_settled.is_empty();
        if !has_work && self.doubtful.as_deref().is_some_and(is_refused_input) {
            self.doubtful = None;
            self.let_go();
        }
        let is_unfinished = has_work
            || self.doubtful.is_some()
            || self.resident.as_ref().is_some_and(|it| it.conversation.is_working());
        if is_unfinished && !std::mem::replace(&mut self.retrying, true) {
            let pause =
                (Duration::from_millis(25) * (1 << self.failures.min(8))).min(LONGEST_PAUSE);
            let session = self.myself.clone();
            tokio::spawn(async move {
                tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
                let _ = session.cast(Message::Retry);
            });
        }
    }
}
