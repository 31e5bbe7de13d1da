//! `agent`: an agent as one step of a flow.

use serde_json::Value;

use crate::{
    Cause,
    conversation::{
        Stepper,
        state::{Wait, Work},
    },
    project::Exit,
};

impl Stepper<'_> {
    pub(super) fn enter_agent(&mut self) {
        self.execution().wait = Wait::Message;
        self.agent_goes_on();
    }

    /// Has the agent decide, unless a selector of its node decides first.
    pub(in crate::conversation) fn agent_goes_on(&mut self) {
        if !self.try_selectors() {
            self.state.session.work = Some(Work::Due);
        }
    }

    pub(in crate::conversation) fn take_exit(
        &mut self,
        exit: &Exit,
        data: Option<Value>,
        by: Cause,
    ) {
        self.consume_input();
        self.set_output(data);
        self.take(&exit.edge, by);
    }
}
