//! Giving a message to the agent or flow whose trigger fits: by the local router, by a model, or by asking.

mod choices;
mod local;

use super::{
    Stepper,
    state::{Current, Origin, Thought, Wait, Work},
};
use crate::{
    Cause, Name, Owner, Role, Status,
    model::{Entry, Route},
    project::{Entrance, FlowId, Interruption, Target},
    routing::Intent,
};

/// With no more routes than this, a model is shown them all, which keeps its prompt's prefix the same.
const FEW_ROUTES: usize = 12;
/// Interruptions of interruptions past this many are left instead of resumed.
const MAX_SUSPENDED: usize = 8;

impl<'a> Stepper<'a> {
    /// Works out what to do with the input where no selector, button or schema has.
    pub(super) fn interpret(&mut self) {
        let current = self.catalog.current();
        let owner = self.state.target(current);
        if self.ask_router() {
            return;
        }
        if self.brain().is_some() {
            let owns = self.state.session.execution.is_none();
            if owns
                && self.state.turn().agent_steps == 0
                && !self.allows(current.entrance(owner).condition.as_ref())
            {
                return self.owner_is_unavailable(owner);
            }
            self.think(Thought::Agent);
        } else if self.waiting_ask().is_some_and(|(place, ask)| place.flow.repair || ask.understand)
        {
            self.think(Thought::Repair);
        } else if self.routes().next().is_some() {
            self.think(Thought::Route);
        } else {
            self.not_routed();
        }
    }

    /// The message stays with whoever had it.
    pub(super) fn not_routed(&mut self) {
        if let Some((place, ask)) = self.waiting_ask() {
            let text = self.state.session.input.as_ref().and_then(Current::fresh_text);
            let value = text.and_then(|text| self.read(place, ask, text));
            self.answer_or_retry(place, ask, value);
        } else if self.state.session.execution.is_some() {
            self.consume_input();
            self.say_line(|lines| &lines.waiting);
        } else {
            self.start_owner();
        }
    }

    /// How the execution takes to being interrupted. A flow that forbids it does so for all that it runs or is run by.
    pub(super) fn interruption(&self) -> Interruption {
        let strictest = |inner, outer| if inner == Interruption::Never { inner } else { outer };
        self.flows().map(|flow| flow.interruption).reduce(strictest).unwrap_or(Interruption::Stop)
    }

    /// The agents and flows that the current message may be given to.
    fn routes(&self) -> impl Iterator<Item = (Target, &'a Entrance)> {
        let (current, session) = (self.catalog.current(), &self.state.session);
        let is_open = |input: &Current| {
            !input.routed
                && !input.secret
                && input.fresh_text().is_some_and(|it| !it.trim().is_empty())
        };
        let routable = !current.routable.is_empty()
            && session.input.as_ref().is_some_and(is_open)
            && self.interruption() != Interruption::Never;
        let owner = routable.then(|| self.owner());
        let targets = current.routable.iter().take(if routable { usize::MAX } else { 0 });
        targets.map(move |target| (*target, current.entrance(*target))).filter(
            move |(_, entrance)| {
                owner.as_ref().is_some_and(|owner| owner.name() != entrance.name)
                    && session.suspended.iter().all(|execution| *execution.flow() != entrance.name)
                    && self.allows(entrance.condition.as_ref())
            },
        )
    }

    /// The routes that a model is shown: among many, only the local router's short list.
    pub(super) fn offered_routes(&self) -> Vec<Route> {
        let mut entrances: Vec<&Entrance> = self.routes().map(|(_, entrance)| entrance).collect();
        let guesses = self.state.session.input.as_ref().and_then(|input| input.guesses.as_ref());
        if let Some(guesses) =
            guesses.filter(|guesses| !guesses.is_empty() && entrances.len() > FEW_ROUTES)
        {
            entrances.retain(|it| {
                guesses
                    .iter()
                    .any(|(intent, _)| matches!(intent, Intent::Target(name) if *name == it.name))
            });
        }
        entrances.into_iter().map(Entrance::route).collect()
    }

    /// Acts on a model's routing. False when it named nothing that was on offer.
    pub(super) fn follow_routes(&mut self, names: &[Name]) -> bool {
        if names.is_empty() {
            return false;
        }
        let named: Vec<_> =
            self.routes().filter(|(_, entrance)| names.contains(&entrance.name)).collect();
        match named[..] {
            [] => return false,
            [(target, _)] => self.route(target, Cause::Model),
            _ => self.offer_choices(
                named.iter().map(|(_, it)| Intent::Target(it.name.clone())).collect(),
            ),
        }
        true
    }

    fn route(&mut self, target: Target, by: Cause) {
        if let Some(input) = &mut self.state.session.input {
            (input.routed, input.guesses) = (true, None);
        }
        match target {
            Target::Flow(flow) => self.lend(flow, by),
            Target::Agent(agent) => {
                let before = self.owner();
                self.interrupt();
                self.state.session.owner =
                    Some(self.catalog.current()[agent].entrance.name.clone());
                self.state.session.work = Some(Work::Due);
                self.note_owner(before, by, None);
            }
        }
    }

    /// Begins a flow that gives the conversation back when it ends.
    pub(super) fn lend(&mut self, flow: FlowId, by: Cause) {
        let before = self.owner();
        let agent = match (
            &before,
            self.state.session.execution.as_ref().map(|execution| &execution.origin),
        ) {
            (Owner::Agent(agent), _) => Some(agent.clone()),
            (_, Some(Origin::Lent(agent))) => agent.clone(),
            _ => None,
        };
        self.interrupt();
        let began = self.begin(self.catalog.current(), flow, Origin::Lent(agent));
        self.note_owner(before, by, None);
        self.record(began);
    }

    fn interrupt(&mut self) {
        if self.interruption() != Interruption::Resume
            || self.state.session.suspended.len() >= MAX_SUSPENDED
        {
            return self.close_execution(Status::Left, None, None);
        }
        let Some(mut execution) = self.state.session.execution.take() else { return };
        if matches!(execution.wait, Wait::Message) && execution.turns > 0 {
            execution.question = self.history.entries().rev().find_map(|entry| match entry {
                Entry::Said(Role::Assistant, text) => Some(text.clone()),
                _ => None,
            });
        }
        self.state.session.suspended.push(execution);
    }

    /// Resumes the execution that was last interrupted, once what interrupted it is over.
    pub(super) fn come_back(&mut self) -> bool {
        if self.state.session.suspended.is_empty() || !self.is_free() {
            return false;
        }
        let before = self.owner();
        let Some(mut execution) = self.state.session.suspended.pop() else { return false };
        let question = execution.question.take();
        execution.after = self.state.seq;
        self.state.ending = None;
        self.state.session.owner = Some(execution.flow().clone());
        self.state.session.execution = Some(execution);
        self.note_owner(before, Cause::Fixed, None);
        self.repeat_question();
        match question {
            Some(question) => self.send_text(question),
            None if self.brain().is_some() => self.agent_goes_on(),
            None => {}
        }
        true
    }
}
