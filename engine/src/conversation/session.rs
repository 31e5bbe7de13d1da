//! The beginning and the end of a session, and its changes of owner.

use super::{Stepper, state::Session};
use crate::{Cause, Fact, Owner, OwnerChange, Status};

impl Stepper<'_> {
    /// Opens a session if there is none, and follows the variables of a version that is new to it.
    pub(super) fn open_session(&mut self) {
        let project = self.catalog.current();
        let state = &mut *self.state;
        if state.session.expires.is_none() {
            state.session.expires = Some(self.now + project.limits.session_timeout);
            state.ending = None;
        } else if state.session.version == project.version() {
            return;
        }
        state.session.version = project.version();
        project.variables.values().for_each(|variable| state.variables.declare(variable));
    }

    /// Ends the session, and with it whatever is under way. A human who has the conversation keeps it.
    pub(super) fn end_session(&mut self, status: Status) {
        self.abandon_work();
        self.close_execution(status, None, None);
        self.state.unwatched.iter_mut().for_each(|call| call.agent = None);
        self.drop_copies_of_secrets();
        let handover = self.state.session.handover.take();
        let was_open = self.state.session.expires.is_some();
        self.state.session = Session { handover, ..Session::default() };
        self.state.variables.end_session();
        self.history.clear(&mut self.state.window);
        if was_open {
            self.record(Fact::SessionEnded);
        }
    }

    /// Ends the session for everyone, a human included.
    pub(super) fn reset(&mut self, by: Cause) {
        let before = self.owner();
        self.end_session(Status::Cancelled);
        self.state.session.handover = None;
        self.state.events.clear();
        self.note_owner(before, by, None);
    }

    pub(super) fn expire(&mut self) {
        self.end_session(Status::TimedOut);
    }

    pub(super) fn owner(&self) -> Owner {
        self.state.owner(self.catalog.current())
    }

    /// Records that the owner is no longer `from`, if so. A hop is recorded even between a flow and itself.
    pub(super) fn note_owner(&mut self, from: Owner, by: Cause, hop: Option<u32>) {
        let to = self.owner();
        if to != from || hop.is_some() {
            self.state.turn().agent_steps = 0;
            self.record(Fact::OwnerChanged(Box::new(OwnerChange { from, to, by, hop })));
        }
    }
}
