//! `call`: runs one tool.

use serde_json::Value;

use crate::{
    Cause,
    conversation::{Stepper, execution::Place},
    model::Call,
    project::{CallNode, NodeKind},
    tool::ToolError,
};

impl Stepper<'_> {
    pub(super) fn enter_call(
        &mut self,
        place: Place<'_>,
        node: &CallNode,
    ) -> Result<(), ToolError> {
        let tool = &place.project[node.tool];
        let call = self.prepare_call(
            Call::new(tool.name.clone(), node.args.render(&self.names())?),
            Some(tool),
        );
        self.start_batch(None, vec![call], None, None);
        Ok(())
    }

    pub(in crate::conversation) fn call_returned(
        &mut self,
        result: Result<Value, ToolError>,
    ) -> Result<(), ToolError> {
        let Some(place) = self.place() else { return Ok(()) };
        let NodeKind::Call(node) = &place.node.kind else { return Ok(()) };
        let value = result?;
        if let Some(variable) = node.into.map(|variable| &place.project[variable]) {
            variable.check(&value)?;
            self.store(variable, value.clone());
        }
        self.set_output(Some(value));
        self.take(&node.next, Cause::Fixed);
        Ok(())
    }
}
