//! One step: take the event, then go on until the conversation must wait.

use std::sync::Arc;

use super::{
    Catalog, Conversation,
    state::{History, State, Wait, Work},
    tool_flow::ToolFlowEnd,
};
use crate::{Event, Fact, Name, Project, Refusal, Step, Text, Time, TurnEnd};

/// A conversation during one step.
pub(super) struct Stepper<'a> {
    pub id: &'a Text,
    pub state: &'a mut State,
    pub history: &'a mut History,
    pub catalog: &'a Catalog,
    pub now: Time,
    pub step: Step,
    /// Set when this steps a tool flow.
    pub tool_flow: Option<ToolFlowEnd>,
}

impl<'a> Stepper<'a> {
    pub fn new(conversation: &'a mut Conversation, catalog: &'a Catalog, now: Time) -> Stepper<'a> {
        let Conversation { id, state, history } = conversation;
        let step = Step { facts: Vec::with_capacity(8), ..Step::default() };
        Stepper { id, state, history, catalog, now, step, tool_flow: None }
    }

    pub fn handle(&mut self, event: Event) -> Result<(), Refusal> {
        if let Event::Input(input) = &event {
            self.admit(input)?;
        }
        self.give_up_lost_versions();
        match event {
            Event::Input(input) => self.receive(input),
            Event::Model(token, answer) => self.model_answered(token, answer),
            Event::Tool(token, result) => self.tool_answered(token, result),
            Event::Router(token, guess) => self.router_answered(token, guess),
            Event::Checkpoint(checkpoint) => self.tool_flow_checkpoint(*checkpoint),
            Event::ToolResult(result) => self.tool_flow_ended(*result),
            Event::Tick => self.fire_due(),
            Event::Resume => self.resume_work(),
            Event::Crashed { on_input } => self.set_aside(on_input),
        }
        self.settle();
        self.step.changed |= !self.step.facts.is_empty() || !self.step.effects.is_empty();
        Ok(())
    }

    /// Ends each turn that has nothing left to do, and begins the next with what has queued up.
    fn settle(&mut self) {
        loop {
            self.settle_until_idle();
            if self.is_busy() {
                return;
            }
            self.end_turn();
            if !self.take_queued() {
                return;
            }
        }
    }

    /// Runs all that can run. The rules only mark what comes next and this loop does it, so no chain of nodes, hops
    /// or failures can overflow the stack.
    pub fn settle_until_idle(&mut self) {
        loop {
            let session = &self.state.session;
            let held = session.handover.is_some();
            match (&session.work, session.wait()) {
                (Some(Work::Due), _) if held => self.stop_thinking(),
                (Some(Work::Due), _) => {
                    if !self.take_rest_of_burst() {
                        self.state.session.work = None;
                        self.interpret();
                    }
                }
                (None, Some(Wait::Entering)) if !held => self.run_node(),
                _ => {
                    if self.is_busy() || !(self.come_back() || self.take_waiting_event()) {
                        return;
                    }
                }
            }
        }
    }

    /// Whether a customer's message would have to wait for the turn to end.
    pub fn is_busy(&self) -> bool {
        self.state.session.is_working() && self.state.session.handover.is_none()
    }

    fn end_turn(&mut self) {
        let Some(turn) = self.state.turn.take() else { return };
        let silence = self.catalog.current().limits.session_timeout;
        if let Some(expires) = &mut self.state.session.expires {
            *expires = self.now + silence;
        }
        let end = TurnEnd {
            tickets: turn.tickets,
            after: turn.after,
            owner: self.state.owner(self.catalog.current()),
            node: self
                .state
                .session
                .execution
                .as_ref()
                .map(|execution| execution.frame.node.clone()),
            status: self.state.status(),
            call_control: turn.call_control,
        };
        self.step.facts.push(Fact::TurnEnded(end));
    }

    /// The version that what is under way began on, or else the current one.
    pub fn project(&self) -> &'a Arc<Project> {
        let session = &self.state.session;
        let execution = session.execution.as_ref().map(|execution| execution.version);
        let version = execution.or_else(|| session.batch().map(|batch| batch.version));
        version.and_then(|version| self.catalog.get(version)).unwrap_or(self.catalog.current())
    }

    /// Adds a fact to the step, and to the history if it belongs there.
    #[inline(always)]
    pub fn record(&mut self, fact: Fact) {
        if let Some(entry) = fact.history_entry() {
            self.history.push(entry, &mut self.state.window, self.catalog.current().limits.history);
        }
        self.step.facts.push(fact);
    }

    /// Tells the author, through the trace.
    pub fn report(&mut self, message: &str) {
        let at = match &self.state.session.execution {
            Some(execution) => execution.frame.address(),
            None => Name::new(self.state.owner(self.catalog.current()).name()),
        };
        self.record(Fact::Problem { at, message: self.state.mask(message.into()) });
    }
}
