//! Taking an input: at once, or after the turn that it arrives during.

mod admission;
mod customer;
mod events;
mod operator;
mod page;

use super::{
    Stepper,
    state::{Arrived, Current, Stimulus, Thought, Work},
};
use crate::{Cause, Content, Fact, Input, MASK, Name, Object, Role, Ticket, model::Entry};

impl Stepper<'_> {
    pub(super) fn receive(&mut self, Input { content, data, channel, written_at, .. }: Input) {
        // What was due comes first, even if its wake-up is late.
        self.fire_due();
        if !self.step.facts.is_empty() {
            self.settle_until_idle();
        }
        let ticket = self.issue_ticket();
        if channel.is_some() {
            self.state.channel = channel;
        }
        let what = match content {
            Content::Text(text) => self.typed(text),
            Content::Button { id, of } => Stimulus::Button { label: self.label_of(&id), id, of },
            Content::Event(name) => Stimulus::Event(name),
            content => {
                self.state.turn().tickets.push(ticket);
                return self.obey(content);
            }
        };
        self.open_session();
        let busy = self.is_busy();
        if !busy {
            self.state.turn().tickets.push(ticket);
        }
        match what.event() {
            Some(name) => self.record(Fact::Event(name.clone())),
            None => self.transcribe(&what, busy),
        }
        if let Some(data) = &data {
            let shown =
                if self.asks_for_secret() { MASK.into() } else { self.state.masked_value(data) };
            self.record(Fact::Data(Box::new(shown)));
        }
        let arrived =
            Arrived { what, data, seq: self.state.seq, written_at: written_at.unwrap_or(self.now) };
        if busy {
            self.state.queue.push_back((ticket, arrived));
            self.interrupt_if_selected();
        } else {
            self.act_on(arrived);
        }
    }

    pub(super) fn issue_ticket(&mut self) -> Ticket {
        self.state.ticket.0 += 1;
        (self.step.ticket, self.step.changed) = (Some(self.state.ticket), true);
        self.state.ticket
    }

    /// Inputs that never wait for a turn to end.
    fn obey(&mut self, content: Content) {
        match content {
            Content::Page(html) => self.see_page(&html),
            Content::Operator { name, action } => self.operator_acts(name, action),
            Content::Prepare { start, variables } => self.prepare(start, *variables),
            Content::HangUp => {
                self.drop_queue();
                self.reset(Cause::Customer);
            }
            Content::Text(_) | Content::Button { .. } | Content::Event(_) => {}
        }
    }

    fn prepare(&mut self, start: Option<Name>, variables: Object) {
        self.state.start = start.or(self.state.start.take());
        self.open_session();
        let project = self.catalog.current();
        for (name, value) in variables {
            if let Some(variable) = project.variables.get(name.as_str()) {
                self.store(variable, value);
            }
        }
    }

    #[inline(always)]
    fn act_on(&mut self, arrived: Arrived) {
        if arrived.what.is_from_customer() { self.hear(arrived) } else { self.event_comes(arrived) }
    }

    /// Makes the oldest queued input part of the current turn, without acting on it yet.
    fn dequeue(&mut self) -> Option<Arrived> {
        let (ticket, arrived) = self.state.queue.pop_front()?;
        self.state.turn().tickets.push(ticket);
        self.open_session();
        if let Some(text) = arrived.what.text().filter(|_| !self.is_deferring()) {
            self.record(Fact::Remembered(Entry::Said(
                Role::Customer,
                self.state.mask(text.clone()),
            )));
        }
        Some(arrived)
    }

    pub(super) fn take_queued(&mut self) -> bool {
        self.dequeue().map(|arrived| self.act_on(arrived)).is_some()
    }

    /// Lets an agent that has yet to be asked answer all the waiting messages together.
    pub(super) fn take_rest_of_burst(&mut self) -> bool {
        let more = self.state.queue.front().is_some_and(|(_, next)| next.what.is_from_customer());
        if !more || self.state.turn().model_calls > 0 || self.brain().is_none() {
            return false;
        }
        self.state.session.work = None;
        let last_seq = self.state.seq;
        self.take_queued();
        // A message that only drew a fixed line must not take the agent's turn away.
        if self.state.seq != last_seq && self.state.session.work.is_none() && self.brain().is_some()
        {
            self.state.session.work = Some(Work::Due);
        }
        true
    }

    /// Answers the queued inputs with the current turn. The customer's stay in the transcript, and none is acted on.
    pub(super) fn drop_queue(&mut self) {
        let tickets: Vec<Ticket> = self.state.queue.drain(..).map(|(ticket, _)| ticket).collect();
        self.state.turn().tickets.extend(tickets);
    }

    /// Whether a selector may take the decision away from the router or a model.
    fn is_interruptible(&self) -> bool {
        use Thought::{Agent, Repair, Route};
        matches!(
            self.state.session.work,
            Some(Work::Classifying(_) | Work::Thinking(_, Agent | Route | Repair))
        )
    }

    /// Cancels a model call if the input that was just queued matches a selector.
    fn interrupt_if_selected(&mut self) {
        let Some((_, newest)) = self.state.queue.back().filter(|_| self.is_interruptible()) else {
            return;
        };
        let candidate = Current::new(newest.what.clone(), newest.data.clone());
        let previous = self.state.session.input.replace(candidate);
        let Some(found) = self.matching_exit() else { return self.state.session.input = previous };
        let newest = self.state.queue.len() - 1;
        let mut events = Vec::new();
        for index in 0..=newest {
            match self.state.queue.front() {
                Some((_, next)) if index < newest && !next.what.is_from_customer() => {
                    events.extend(self.state.queue.pop_front());
                }
                _ => drop(self.dequeue()),
            }
        }
        self.state.queue.extend(events);
        self.take_match(found);
    }
}
