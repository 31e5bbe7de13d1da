//! `result`: a tool flow's answer.

use crate::{
    Status,
    conversation::{Stepper, tool_flow::ToolFlowEnd},
    template::ValueTemplate,
    tool::ToolError,
};

impl Stepper<'_> {
    pub(super) fn enter_result(&mut self, template: &ValueTemplate) -> Result<(), ToolError> {
        let value = template.render_or_null(&self.names())?;
        if self.return_to_caller(Some(&value)) {
            return Ok(());
        }
        match &mut self.tool_flow {
            Some(end) => *end = ToolFlowEnd::Result(value),
            None => self.report("no agent called this tool flow, so its result goes nowhere"),
        }
        self.finish(Status::Completed, None, None);
        Ok(())
    }
}
