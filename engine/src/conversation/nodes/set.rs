//! `set`: writes variables.

use crate::{
    Cause,
    conversation::{Stepper, execution::Place},
    project::{Edge, VariableId},
    template::ValueTemplate,
    tool::ToolError,
};

impl Stepper<'_> {
    /// Writes in order, so that a value can build on the one above it, and keeps either all or none.
    pub(super) fn enter_set(
        &mut self,
        place: Place<'_>,
        writes: &[(VariableId, ValueTemplate)],
        next: &Edge,
    ) -> Result<(), ToolError> {
        let before = (writes.len() > 1).then(|| self.state.variables.clone());
        let written = writes.iter().try_for_each(|(variable, template)| {
            let (variable, value) =
                (&place.project[*variable], template.render_or_null(&self.names())?);
            variable.check(&value).map(|()| self.store(variable, value))
        });
        match (&written, before) {
            (Ok(()), _) => self.take(next, Cause::Fixed),
            (Err(_), Some(before)) => self.state.variables = before,
            (Err(_), None) => {}
        }
        written
    }
}
