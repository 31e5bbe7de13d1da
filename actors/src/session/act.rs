//! What follows a commit: replies leave, and outside work starts.

use tokio::sync::oneshot;
use turnwise_engine::{Effect, Fact, Role, Ticket, TurnEnd};

use super::{
    Caller, Message, Reply, Session,
    plan::{Origin, Planned},
    resident::Inbox,
};
use crate::{Answer, Error, Recorded, log::Body, store::Position, telemetry::Turn};

/// An input whose turn has not ended. It keeps its permit until then, even if its caller has gone.
pub(super) struct Waiter {
    ticket: Ticket,
    position: Position,
    pub caller: Caller,
}

impl Waiter {
    pub fn new(mut caller: Caller, planned: &Planned) -> Option<Waiter> {
        let Some(ticket) = planned.ticket else {
            caller.fail(Error::Internal("the engine gave an input no ticket".into()));
            return None;
        };
        if !caller.wants_answer {
            let _ =
                std::mem::replace(&mut caller.reply, oneshot::channel().0).send(Ok(Reply::Stored));
        }
        Some(Waiter { ticket, position: planned.position, caller })
    }

    pub fn refer_to_store(self) {
        self.caller.refer(self.position - 1, Ok(self.ticket), false);
    }

    fn answer(self, answer: Answer) {
        // The permit goes first, so that a caller who sends again at once finds room.
        drop(self.caller.permit);
        let _ = self.caller.reply.send(Ok(Reply::Answer(answer)));
    }
}

impl Session {
    /// Acts on a step that is stored.
    pub(super) fn act(&mut self, planned: Box<Planned>) {
        self.note_stored(&planned);
        let Planned { position, at, origin, body: Body { input, facts, .. }, effects, .. } =
            *planned;
        self.runtime.metrics.observe(&self.id, &facts);
        self.runtime
            .hub
            .publish(&self.id, || Recorded { position, at, facts: facts.clone(), input }.into());

        let tool_flow =
            if let Origin::ToolFlow(job, _) = &origin { self.work.span_of(*job) } else { None };
        let mut launched = None;
        for fact in &facts {
            // A tool flow's first node belongs under that flow's span, which begins below.
            let is_launch = |flow| {
                effects
                    .iter()
                    .any(|it| matches!(it, Effect::RunToolFlow(run) if run.flow() == flow))
            };
            if matches!(fact, Fact::Began { flow, .. } if is_launch(flow)) {
                launched = Some(fact);
                continue;
            }
            self.turn.get_or_insert_with(|| Turn::begin(&self.id)).follow(fact, tool_flow.as_ref());
            match (fact, &mut self.resident) {
                (Fact::Message(message), Some(resident)) => {
                    resident.last_seq = message.seq;
                    if message.role != Role::Customer {
                        resident.replies.push(message.clone());
                    }
                }
                (Fact::TurnEnded(end), _) => self.end_turn(end),
                _ => {}
            }
        }

        if self.driving || !effects.is_empty() || !self.work.is_empty() {
            self.start_work(origin, effects);
        }
        if let (Some(began), Some(turn)) = (launched, &mut self.turn) {
            turn.follow(began, self.work.newest_tool_flow_span());
        }
        if !self.driving {
            self.turn = None;
            if self.resident.as_ref().is_some_and(|resident| resident.inbox != Inbox::Empty) {
                let _ = self.myself.cast(Message::Inbox);
            }
        }
    }

    fn note_stored(&mut self, planned: &Planned) {
        self.position = planned.position;
        self.driving = planned.working;
        self.failures = 0;
        let (runtime, Some(resident)) = (&self.runtime, &mut self.resident) else { return };
        resident.ids.add(planned.position, planned.print);
        resident.wake_at = planned.wake_at;
        resident.knows_wake = true;
        if planned.working && runtime.shared && resident.inbox == Inbox::Empty {
            resident.inbox = Inbox::Unknown;
        }
        if [resident.listing.as_ref(), planned.listing.as_deref()]
            .into_iter()
            .flatten()
            .any(|it| it.needs_person())
        {
            runtime.inbox_changes.send_replace(());
        }
        if let Some(listing) = &planned.listing {
            resident.listing = Some((**listing).clone());
        }
        if let Some(wake_at) = planned.wake_at.filter(|_| planned.reindex) {
            runtime.timers.expect(wake_at);
        }
        if !planned.outbox.is_empty() {
            runtime.outbox_bell.notify_one();
        }
    }

    fn end_turn(&mut self, end: &TurnEnd) {
        if let Some(turn) = self.turn.take() {
            self.runtime.metrics.turn_ended(turn.elapsed());
        }
        let Some(resident) = &mut self.resident else { return };
        let has_all_replies =
            std::mem::replace(&mut resident.replies_after, resident.last_seq) <= end.after;
        let mut messages = std::mem::take(&mut resident.replies);
        messages.retain(|message| message.seq > end.after);

        let mut answered =
            self.waiters.extract_if(.., |waiter| end.tickets.contains(&waiter.ticket));
        if !has_all_replies {
            return answered.for_each(Waiter::refer_to_store);
        }
        if let Some(first) = answered.next() {
            let answer = Answer::new(messages, end);
            answered.for_each(|waiter| waiter.answer(answer.clone()));
            first.answer(answer);
        }
    }
}
