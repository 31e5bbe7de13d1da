//! `handover`: gives the conversation to a human, until they release it.

use crate::{
    Cause, Fact, Handover,
    conversation::{Stepper, state::Wait},
    project::HandoverNode,
    template::Template,
    tool::ToolError,
};

const RELEASED: &str = "A human colleague had this conversation and has given it back. That handover is over: \
                        answer the customer yourself.";
const NOBODY_CAME: &str =
    "No human colleague was free to take this conversation. That handover is over.";

impl Stepper<'_> {
    pub(super) fn enter_handover(&mut self, node: &HandoverNode) -> Result<(), ToolError> {
        let render = |template: &Option<Template>| {
            template.as_ref().map(|it| self.names().text(it)).transpose()
        };
        let (queue, note) = (render(&node.queue)?, render(&node.note)?);
        let deadline = self.timeout(node.timeout.as_ref())?;
        self.say_line(|lines| &lines.handover);
        self.consume_input();
        let execution = self.execution();
        (execution.wait, execution.deadline) = (Wait::Release, deadline);
        let handover =
            Box::new(Handover { queue, note, since: self.now, taken: false, operator: None });
        let before = self.owner();
        self.state.session.handover = Some(handover.clone());
        self.note_owner(before, Cause::Fixed, None);
        self.record(Fact::HandoverRequested(handover));
        Ok(())
    }

    pub(in crate::conversation) fn end_handover(&mut self, by: Cause) {
        let before = self.owner();
        self.state.session.handover = None;
        self.note(None, if by == Cause::Timer { NOBODY_CAME } else { RELEASED });
        self.note_owner(before, by, None);
    }
}
