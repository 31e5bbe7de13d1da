//! Events from the business.

use crate::{
    Cause, Name,
    conversation::{
        Stepper,
        state::{Arrived, Current, Stimulus, Wait},
    },
    project::{Edge, FlowId, Node, NodeKind},
};

impl Stimulus {
    pub(super) fn event(&self) -> Option<&Name> {
        match self {
            Stimulus::Event(name) => Some(name),
            _ => None,
        }
    }
}

impl<'a> Stepper<'a> {
    pub(super) fn event_comes(&mut self, event: Arrived) {
        if self.state.session.handover.is_some() {
            return self.state.events.push_back(event);
        }
        let previous =
            self.state.session.input.replace(Current::new(event.what.clone(), event.data.clone()));
        if let Some(next) = self.way_of_awaited(&event) {
            self.consume_input();
            return self.take(next, Cause::Event);
        }
        if self.state.session.work.is_none() && self.try_selectors() {
            return;
        }
        match self.triggered_by(&event) {
            Some(flow) if self.is_free() => self.lend(flow, Cause::Event),
            flow => {
                self.state.session.input = previous;
                if flow.is_some() || self.will_await(&event) {
                    self.state.events.push_back(event);
                }
            }
        }
    }

    fn way_of_awaited(&self, event: &Arrived) -> Option<&'a Edge> {
        match (self.state.session.wait()?, &self.place()?.node.kind) {
            (Wait::Pause, NodeKind::Wait(wait)) if wait.event.as_ref() == event.what.event() => {
                Some(&wait.next)
            }
            _ => None,
        }
    }

    /// Whether a flow that is under way has a `wait` for the event. A webhook can outrun the flow that caused it.
    fn will_await(&self, event: &Arrived) -> bool {
        let session = &self.state.session;
        let awaits = |node: &Node| matches!(&node.kind, NodeKind::Wait(wait) if wait.event.as_ref() == event.what.event());
        session.execution.iter().chain(&session.suspended).any(|execution| {
            let project = self.catalog.get(execution.version);
            let mut flows = execution.frames().filter_map(|frame| project?.flows.get(&frame.flow));
            flows.any(|flow| flow.nodes.values().any(awaits))
        })
    }

    fn triggered_by(&self, event: &Arrived) -> Option<FlowId> {
        let mut entrances = self.catalog.current().flows.values().map(|flow| &flow.entrance);
        let name = event.what.event();
        entrances
            .position(|it| it.event.as_ref() == name && self.allows(it.condition.as_ref()))
            .map(FlowId)
    }

    /// Nothing is under way that a triggered flow would cut short.
    pub(in crate::conversation) fn is_free(&self) -> bool {
        let session = &self.state.session;
        session.execution.is_none()
            && session.work.is_none()
            && session.handoff.is_none()
            && session.handover.is_none()
    }

    /// Acts on the oldest waiting event that can now be acted on.
    pub(in crate::conversation) fn take_waiting_event(&mut self) -> bool {
        let call_is_over = self.state.turn.as_ref().is_some_and(|turn| turn.call_control.is_some());
        if self.state.events.is_empty() || self.state.session.handover.is_some() || call_is_over {
            return false;
        }
        // One that no flow can use later waited only for a human, or for an execution that has ended.
        let ready = |event: &Arrived| {
            self.is_free()
                || self.way_of_awaited(event).is_some()
                || self.triggered_by(event).is_none() && !self.will_await(event)
        };
        let Some(event) = self
            .state
            .events
            .iter()
            .position(ready)
            .and_then(|index| self.state.events.remove(index))
        else {
            return false;
        };
        self.state.turn();
        self.open_session();
        self.event_comes(event);
        true
    }
}
