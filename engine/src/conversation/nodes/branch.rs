//! `branch`: the first true arm wins.

use crate::{Cause, conversation::Stepper, project::Edge, template::Condition, tool::ToolError};

impl Stepper<'_> {
    pub(super) fn enter_branch(
        &mut self,
        arms: &[(Condition, Edge)],
        otherwise: &Edge,
    ) -> Result<(), ToolError> {
        let mut chosen = otherwise;
        for (condition, edge) in arms {
            if condition.holds(&self.names())? {
                chosen = edge;
                break;
            }
        }
        self.take(chosen, Cause::Fixed);
        Ok(())
    }
}
