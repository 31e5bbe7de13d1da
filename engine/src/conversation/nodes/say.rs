//! `say`: sends a message.

use crate::{
    Cause,
    conversation::Stepper,
    project::{Edge, MessageTemplate},
    tool::ToolError,
};

impl Stepper<'_> {
    pub(super) fn enter_say(
        &mut self,
        message: &MessageTemplate,
        next: &Edge,
    ) -> Result<(), ToolError> {
        self.say(message)?;
        self.take(next, Cause::Fixed);
        Ok(())
    }
}
