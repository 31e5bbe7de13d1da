//! `run`: another flow, in place.

use serde_json::Value;

use crate::{
    Cause, Fact,
    conversation::{
        Stepper,
        execution::Place,
        state::{Frame, Wait},
    },
    project::{FlowId, NodeKind},
    tool::{FailureKind, ToolError},
};

/// A flow that runs itself and waits on the way would otherwise grow its snapshot for ever.
const MAX_DEPTH: usize = 32;

impl Stepper<'_> {
    pub(super) fn enter_run(&mut self, place: Place<'_>, flow: FlowId) -> Result<(), ToolError> {
        let entrance = &place.project[flow].entrance;
        if !self.allows(entrance.condition.as_ref()) {
            return Err(ToolError::refused(format!("`{}` is not available now", entrance.name)));
        }
        if self.execution().callers.len() >= MAX_DEPTH {
            return Err(ToolError::new(
                FailureKind::Error,
                format!("flows run one another more than {MAX_DEPTH} deep"),
            ));
        }
        let frame = Frame::at_start(place.project, flow);
        self.record(Fact::Began { flow: frame.flow.clone(), node: frame.node.clone() });
        let execution = self.execution();
        execution.callers.push(std::mem::replace(&mut execution.frame, frame));
        execution.wait = Wait::Entering;
        Ok(())
    }

    /// Hands a flow's result to the `run` node that called it. False when none did.
    pub(super) fn return_to_caller(&mut self, result: Option<&Value>) -> bool {
        let returned = self.leave_frame();
        if let Some(NodeKind::Run { next, .. }) =
            self.place().filter(|_| returned).map(|place| &place.node.kind)
        {
            self.set_output(result.cloned());
            self.take(next, Cause::Fixed);
        }
        returned
    }
}
