//! Steps the engine, and stores the step.

use std::{cell::RefCell, panic::AssertUnwindSafe};

use turnwise_engine::{
    Approver, Catalog, Effect, Event, Fact, Redaction, Refusal, Role, Seq, Step, Text, Ticket, Time,
};

use super::{Failure, JobId, Session, resident::Resident};
use crate::{
    Error, OutboxPolicy,
    log::{self, Body, Parcel, Taken},
    store::{Commit, Committing, Lane, Listing, Position, StoreError},
    telemetry::{Turn, conversation_hash},
};

/// Where an event came from.
pub(super) enum Origin {
    Input {
        id: Option<Text>,
        inbox_entry: Option<u64>,
    },
    /// A tool flow, with the calls that it wants made once its checkpoint is stored.
    ToolFlow(JobId, Vec<Effect>),
    /// Taking up lost work. It is stored even if it changes nothing, since that is what makes this replica the holder.
    Recovery,
    Other,
}

/// A step that the conversation in memory has taken, and that may not be acted on until it is stored.
pub(super) struct Planned {
    pub position: Position,
    pub at: Time,
    pub origin: Origin,
    pub ticket: Option<Ticket>,
    pub body: Body,
    pub effects: Vec<Effect>,
    pub outbox: Vec<(Lane, Vec<u8>)>,
    pub redaction: Option<Redaction>,
    pub print: u32,
    pub last_seq: Seq,
    pub working: bool,
    pub wake_at: Option<Time>,
    /// `None` when it is as it was.
    pub listing: Option<Box<Listing>>,
    pub reindex: bool,
}

impl Planned {
    /// Whether acting on it calls a tool that is not idempotent.
    pub fn starts_unrepeatable_call(&self) -> bool {
        let relayed = match &self.origin {
            Origin::ToolFlow(_, effects) => &effects[..],
            _ => &[],
        };
        let mut effects = self.effects.iter().chain(relayed);
        effects.any(|it| matches!(it, Effect::CallTool(_, request) if !request.tool().idempotent))
    }
}

impl Session {
    /// Steps and commits. `None` says that the event changed nothing.
    pub(super) async fn step(
        &mut self,
        event: Event,
        origin: Origin,
        now: Time,
    ) -> Result<Option<Planned>, Failure> {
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
    pub(super) async fn commit(&mut self, planned: Planned) -> Result<Planned, Failure> {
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
    ) -> Option<Result<Option<Planned>, Failure>> {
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
    ) -> Result<Option<Planned>, Failure> {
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
        planned: Planned,
        outcome: Result<(), StoreError>,
    ) -> Result<Planned, Failure> {
        match outcome {
            Ok(()) => Ok(planned),
            Err(StoreError::Conflict) => {
                self.let_go();
                Err(Failure::Stale)
            }
            Err(error) => {
                self.doubtful = Some(Box::new(planned));
                Err(Error::Unavailable(error.to_string()).into())
            }
        }
    }
}

impl Resident {
    fn plan(
        &mut self,
        step: Step,
        catalog: &Catalog,
        origin: Origin,
        position: Position,
        now: Time,
    ) -> Planned {
        let Step { ticket, facts, effects, redaction, .. } = step;
        let (input, relayed) = match &origin {
            Origin::Input { id, .. } => {
                (id.clone().zip(ticket).map(|(id, ticket)| Taken(id, Ok(ticket))), &[][..])
            }
            Origin::ToolFlow(_, effects) => (None, &effects[..]),
            Origin::Recovery | Origin::Other => (None, &[][..]),
        };
        let mut asked = Vec::new();
        for effect in relayed.iter().chain(&effects) {
            if let Effect::AskModel(_, request) = effect {
                asked.push(self.briefings.pack(request, &self.conversation, position, asked.len()));
            }
        }
        let last_message = facts
            .iter()
            .rev()
            .find_map(|fact| if let Fact::Message(last) = fact { Some(last.seq) } else { None });

        // A wake-up that comes early costs one look; one that is rewritten at every step costs an index page each.
        let wake_at = match (self.wake_at, self.conversation.wake_at()) {
            (Some(stored), Some(wanted)) if self.knows_wake && stored <= wanted && stored > now => {
                Some(stored)
            }
            (_, wanted) => wanted,
        };
        let listing = self.changed_listing(catalog, now);
        Planned {
            position,
            at: now,
            origin,
            ticket,
            print: input.as_ref().map_or(0, |Taken(id, _)| log::fingerprint(id)),
            body: Body { input, facts, asked },
            effects,
            outbox: Vec::new(),
            redaction,
            last_seq: last_message.unwrap_or(self.last_seq),
            working: self.conversation.is_working(),
            reindex: !self.knows_wake || wake_at != self.wake_at || listing.is_some(),
            wake_at,
            listing,
        }
    }

    fn changed_listing(&self, catalog: &Catalog, now: Time) -> Option<Box<Listing>> {
        let conversation = &self.conversation;
        let listing = Listing {
            owner: conversation.owner(catalog),
            status: conversation.status(),
            queue: conversation.handover().and_then(|handover| handover.queue.clone()),
            awaits_approval: conversation.gates().any(|gate| gate.by == Approver::Operator),
            since: self.listing.as_ref().map_or(now, |listing| listing.since),
        };
        (self.listing.as_ref() != Some(&listing))
            .then(|| Box::new(Listing { since: now, ..listing }))
    }

    fn parcels(
        &self,
        policy: &OutboxPolicy,
        catalog: &Catalog,
        id: &str,
        facts: &[Fact],
        position: Position,
        at: Time,
    ) -> Vec<(Lane, Vec<u8>)> {
        let parcel = |(index, fact): (usize, &Fact)| {
            if matches!(fact, Fact::Message(message) if message.role == Role::Customer) {
                return None;
            }
            let lane = policy(catalog.current(), id, fact)?;
            let key = format!("{:x}-{position}-{index}", self.incarnation).into();
            let channel = self.conversation.channel().clone();
            Some((lane, log::encode(&Parcel { key, at, channel, fact: fact.clone() })))
        };
        facts.iter().enumerate().filter_map(parcel).collect()
    }
}
