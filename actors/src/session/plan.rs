//! From what the engine did in a step to what is to be stored of it.

use turnwise_engine::{
    Approver, Catalog, Effect, Fact, Redaction, Role, Seq, Step, Text, Ticket, Time,
};

use super::{JobId, resident::Resident};
use crate::{
    OutboxPolicy,
    log::{self, Body, Parcel, Taken},
    store::{Lane, Listing, Position},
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

impl Resident {
    pub(super) fn plan(
        &mut self,
        step: Step,
        catalog: &Catalog,
        origin: Origin,
        position: Position,
        now: Time,
    ) -> Box<Planned> {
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
        Box::new(Planned {
            position,
            at: now,
            origin,
            ticket,
            print: input.as_ref().map_or(0, |Taken(id, _)| log::fingerprint(id)),
            body: Body { input, facts, asked, mark: None },
            effects,
            outbox: Vec::new(),
            redaction,
            last_seq: last_message.unwrap_or(self.last_seq),
            working: self.conversation.is_working(),
            reindex: !self.knows_wake || wake_at != self.wake_at || listing.is_some(),
            wake_at,
            listing,
        })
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

    pub(super) fn parcels(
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
