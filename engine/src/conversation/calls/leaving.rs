//! Calls that take the conversation away from the agent: to a flow, or off the line.

use crate::{
    CallControl, Cause, Fact, Status,
    conversation::{
        Stepper,
        state::{Current, Stimulus},
    },
    model::Entry,
    project::{CallControlTool, RouteToFlow, Target, Tool},
    tool::ToolError,
};

impl Stepper<'_> {
    pub(super) fn route_to_flow(
        &mut self,
        index: usize,
        tool: &Tool,
        route: &RouteToFlow,
    ) -> Result<(), ToolError> {
        let name = &self.project()[route.flow].entrance.name;
        match self.destination(name) {
            Ok(Target::Flow(_)) => {}
            Ok(Target::Agent(_)) => return Err(self.transfer_error(name, "it is no longer a flow")),
            Err(reason) => return Err(self.transfer_error(name, &reason)),
        }
        if self.awaits_summary(index, tool)? {
            return Ok(());
        }
        let call = self.call_mut(index);
        let (args, summary) = (call.args.clone(), call.summary.take());
        let shared = self
            .share(route.history, Some(&args), summary)
            .map_err(|reason| self.transfer_error(name, &reason))?;
        let names = self.names_with(Some(&args));
        let message =
            route.handoff_message.as_ref().map(|message| names.message(message)).transpose()?;
        let start = route.start_message.as_ref().map(|start| names.text(start)).transpose()?;

        self.record_start(index);
        self.finish_call(
            index,
            Ok(format!("The `{name}` flow has taken the conversation over.").into()),
        );
        self.close_batch();
        self.consume_input();
        self.send(message.unwrap_or_default());
        self.hop(name, &shared, Status::Left, Cause::Tool);
        self.state.session.suspended.retain(|execution| execution.flow() != name);
        match start.filter(|_| !self.state.channel().deferred) {
            Some(start) => {
                self.record(Fact::Remembered(Entry::Start(start.clone())));
                self.state.session.input = Some(Current::new(Stimulus::Start(start), None));
                self.start_handed_flow(*shared.data.to_json());
            }
            None => self.state.session.handoff = Some(shared.data.to_json()),
        }
        Ok(())
    }

    fn transfer_error(&mut self, to: &crate::Name, reason: &str) -> ToolError {
        self.refuse_transfer(to, reason);
        ToolError::refused(format!(
            "the transfer is refused, because {reason}. Answer the customer yourself"
        ))
    }

    pub(super) fn control_call(
        &mut self,
        index: usize,
        tool: &CallControlTool,
    ) -> Result<(), ToolError> {
        if self.state.session.handover.is_some() {
            return Err(ToolError::refused("a human has the conversation"));
        }
        let args = self.call_mut(index).args.clone();
        let control = match tool {
            CallControlTool::HangUp => CallControl::HangUp,
            CallControlTool::Transfer(number) => {
                CallControl::Transfer(number.render(&self.names_with(Some(&args)))?)
            }
        };
        self.record_start(index);
        self.finish_call(index, Ok("The call has left this conversation.".into()));
        self.close_batch();
        self.state.turn().call_control = Some(Box::new(control));
        self.drop_queue();
        let before = self.owner();
        self.end_session(Status::Left);
        self.note_owner(before, Cause::Tool, None);
        Ok(())
    }
}
