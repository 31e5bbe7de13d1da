//! `wait`: a durable pause.

use crate::{
    Cause,
    conversation::{Stepper, state::Wait},
    project::{Edge, WaitNode},
    tool::ToolError,
};

impl WaitNode {
    /// The way out when the duration has passed.
    pub(in crate::conversation) fn when_over(&self) -> Option<&Edge> {
        if self.event.is_some() { self.on_timeout.as_ref() } else { Some(&self.next) }
    }
}

impl Stepper<'_> {
    pub(super) fn enter_wait(&mut self, node: &WaitNode) -> Result<(), ToolError> {
        if let (Some(duration), None) = (&node.duration, &node.event)
            && duration.at(&self.names(), self.now)? <= self.now
        {
            self.take(&node.next, Cause::Timer);
            return Ok(());
        }
        let deadline = self.timeout(node.duration.as_ref())?;
        let execution = self.execution();
        (execution.wait, execution.deadline) = (Wait::Pause, deadline);
        Ok(())
    }
}
