//! What happens when time passes.

use std::time::Duration;

use super::{Stepper, gates::Verdict, state::Wait};
use crate::{
    Cause, Time,
    project::{Edge, NodeKind},
    template::{Deadline, TemplateError},
    tool::{FailureKind, ToolError},
};

/// A timeout that is already past still lets the turn end, so that a loop of them cannot spin.
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(1);

impl Stepper<'_> {
    pub(super) fn timeout(
        &self,
        deadline: Option<&Deadline>,
    ) -> Result<Option<Time>, TemplateError> {
        let at = deadline.map(|deadline| deadline.at(&self.names(), self.now)).transpose()?;
        Ok(at.map(|at| if at > self.now { at } else { self.now + SHORTEST_TIMEOUT }))
    }

    pub(super) fn fire_due(&mut self) {
        let now = self.now;
        if self.state.expiry().is_some_and(|expiry| expiry <= now) {
            return self.expire();
        }
        if self.state.session.is_working()
            || self.state.session.deadline().is_none_or(|deadline| deadline > now)
        {
            return;
        }
        self.state.turn();
        let overdue = self
            .state
            .session
            .gates()
            .filter(|gate| gate.view.deadline <= now)
            .map(|gate| gate.view.id);
        match &overdue.collect::<Vec<_>>()[..] {
            [] => self.node_timed_out(),
            gates => self.settle_gates(gates, Verdict::Unanswered, Cause::Timer),
        }
    }

    fn node_timed_out(&mut self) {
        let Some(place) = self.place() else { return };
        self.execution().deadline = None;
        let way: Option<&Edge> = match &place.node.kind {
            NodeKind::Ask(ask) => ask.on_timeout.as_ref(),
            NodeKind::Wait(wait) => wait.when_over(),
            NodeKind::Handover(handover) => {
                self.end_handover(Cause::Timer);
                handover.on_timeout.as_ref()
            }
            _ => None,
        };
        self.execution().wait = Wait::Work;
        match way {
            Some(edge) => self.take(edge, Cause::Timer),
            None => self.fail(ToolError::new(
                FailureKind::Timeout,
                "the node timed out, and has no `on_timeout`",
            )),
        }
    }
}
