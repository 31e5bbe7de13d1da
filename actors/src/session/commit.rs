//! Steps the engine, and stores the step.

use std::{cell::RefCell, panic::AssertUnwindSafe};

use turnwise_engine::{Catalog, Event, Refusal, Step, Time};

use super::{
    Failure, Session,
    plan::{Origin, Planned},
    resident::Resident,
};
use crate::{
    Error, log,
    store::{Commit, Committing, Position, StoreError},
    telemetry::{Turn, conversation_hash},
};

impl Session {
    /// Steps and commits. `None` says that the event changed nothing.
    pub(super) async fn step(
        &mut self,
        event: Event,
        origin: Origin,
        now: Time,
    ) -> Result<Option<Box<Planned>>, Failure> {
        let mut origin = Some(origin);
        let planned = match self.plan(
            |resident, catalog| resident.conversation.step(catalog, event, now),
            &mut origin,
            now,
        ) {
            Some(planned) => planned,
            None => Box::pin(self.set_aside(origin, now)).await,
        };
        let Some(planned) = planned? else { return Ok(None) };
        if planned.redaction.is_some() {
            return Box::pin(self.commit(planned)).await.map(Some);
        }
        let outcome = self.write(&planned, &[])?.outcome().await;
        self.check_stored(planned, outcome).map(Some)
    }

    /// Commits a step, together with the earlier records that it redacts.
    pub(super) async fn commit(&mut self, planned: Box<Planned>) -> Result<Box<Planned>, Failure> {
        let rewrites = match &planned.redaction {
            Some(redaction) => {
                log::rewrites(self.runtime.store(), &self.id, planned.position, redaction).await
            }
            None => Ok(Vec::new()),
        };
        let outcome = match rewrites {
            Ok(rewrites) => self.write(&planned, &rewrites)?.outcome().await,
            Err(error) => Err(error),
        };
        self.check_stored(planned, outcome)
    }

    /// Steps, commits and acts.
    pub(super) async fn apply(&mut self, event: Event, origin: Origin) -> Result<(), Failure> {
        if let Some(planned) = self.step(event, origin, self.runtime.now()).await? {
            self.act(planned);
        }
        Ok(())
    }

    /// Gives `None` if it panicked, which leaves the conversation in memory in no state to be trusted.
    pub(super) fn plan(
        &mut self,
        step: impl FnOnce(&mut Resident, &Catalog) -> Result<Step, Refusal>,
        origin: &mut Option<Origin>,
        now: Time,
    ) -> Option<Result<Option<Box<Planned>>, Failure>> {
        let Some(resident) = &mut self.resident else { return Some(Err(Failure::Stale)) };
        let (runtime, id, position, was_working) =
            (&*self.runtime, &self.id, self.position + 1, self.driving);
        let turn = &mut self.turn;
        let plan = || {
            let catalog = runtime.versions.catalog();
            let step =
                step(resident, &catalog).map_err(|refusal| Failure::Refused(refusal.into()))?;
            if !step.changed && !matches!(origin, Some(Origin::Recovery | Origin::Input { .. })) {
                return Ok(None);
            }
            turn.get_or_insert_with(|| Turn::begin(id));
            let outbox = runtime.settings.outbox.as_ref();
            let outbox = outbox
                .map(|policy| resident.parcels(policy, &catalog, id, &step.facts, position, now));
            let mut planned = resident.plan(
                step,
                &catalog,
                origin.take().unwrap_or(Origin::Other),
                position,
                now,
            );
            planned.outbox = outbox.unwrap_or_default();
            planned.body.mark = (runtime.shared && planned.working).then(|| fastrand::u64(..));
            planned.reindex |= planned.working != was_working;
            Ok(Some(planned))
        };
        let planned = std::panic::catch_unwind(AssertUnwindSafe(plan)).ok();
        if planned.is_none() {
            self.resident = None;
            self.runtime.metrics.panics.increment(1);
            tracing::error!(
                conversation = conversation_hash(&self.id),
                "a step panicked, and its event is set aside"
            );
        }
        planned
    }

    /// After a panic: goes back to what is stored, and has the engine tell the customer. The input counts as taken.
    async fn set_aside(
        &mut self,
        origin: Option<Origin>,
        now: Time,
    ) -> Result<Option<Box<Planned>>, Failure> {
        let position = self.position;
        if let Err(error) = self.load().await {
            self.let_go();
            return Err(error.into());
        }
        if self.position != position {
            return Err(Failure::Stale);
        }
        let input = origin.filter(|origin| matches!(origin, Origin::Input { .. }));
        let event = Event::Crashed { on_input: input.is_some() };
        let step = |resident: &mut Resident, catalog: &Catalog| {
            resident.conversation.step(catalog, event, now)
        };
        self.plan(step, &mut input.or(Some(Origin::Recovery)), now).unwrap_or_else(|| {
            self.let_go();
            Err(Error::Internal("this conversation cannot go on; the log has the panic".into())
                .into())
        })
    }

    fn write(
        &mut self,
        planned: &Planned,
        rewrites: &[(Position, Vec<u8>)],
    ) -> Result<Committing, Failure> {
        thread_local!(static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

        if self.runtime.is_halted() {
            return Err(Error::Stopped.into());
        }
        let resident = self.resident.as_ref().ok_or(Failure::Stale)?;
        let listing =
            planned.listing.as_deref().or(resident.listing.as_ref()).ok_or(Failure::Stale)?;
        let id_block = resident.ids.block(planned.position, planned.print);
        Ok(BYTES.with_borrow_mut(|bytes| {
            bytes.clear();
            log::encode_into(bytes, &planned.body);
            let record_len = bytes.len();
            resident.conversation.write_snapshot(bytes);
            let (record, snapshot) = bytes.split_at(record_len);
            self.runtime.store().commit(Commit {
                conversation: &self.id,
                incarnation: resident.incarnation,
                position: planned.position,
                at: planned.at,
                last_seq: planned.last_seq,
                record,
                rewrites,
                snapshot,
                id_block: id_block.as_deref(),
                outbox: &planned.outbox,
                inbox_entry: if let Origin::Input { inbox_entry, .. } = planned.origin {
                    inbox_entry
                } else {
                    None
                },
                working: planned.working,
                wake_at: planned.wake_at,
                listing,
                reindex: planned.reindex,
            })
        }))
    }

    fn check_stored(
        &mut self,
        planned: Box<Planned>,
        outcome: Result<(), StoreError>,
    ) -> Result<Box<Planned>, Failure> {
        match outcome {
            Ok(()) => Ok(planned),
            Err(StoreError::Conflict) => {
                self.let_go();
                Err(Failure::Stale)
            }
            Err(error) => {
                self.doubtful = Some(planned);
                Err(Error::Unavailable(error.to_string()).into())
            }
        }
    }
}
