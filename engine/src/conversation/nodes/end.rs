//! `end`: the outcome and the result of a flow.

use serde_json::Value;

use crate::{
    Status,
    conversation::Stepper,
    project::EndNode,
    tool::{FailureKind, ToolError},
};

impl Stepper<'_> {
    pub(super) fn enter_end(&mut self, node: &EndNode) -> Result<(), ToolError> {
        let result = node.result.as_ref().map(|result| result.render(&self.names())).transpose()?;
        if let Some(Err(why)) =
            node.schema.as_ref().map(|schema| schema.check(result.as_ref().unwrap_or(&Value::Null)))
        {
            return Err(ToolError::new(
                FailureKind::Error,
                format!("the result does not fit its schema: {why}"),
            ));
        }
        if let Some(message) = &node.say {
            self.say(message)?;
        }
        if !self.return_to_caller(result.as_ref()) {
            self.finish(Status::Completed, node.outcome.clone(), result);
        }
        Ok(())
    }
}
