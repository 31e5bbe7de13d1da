//! Going on after a crash.

use super::{
    Stepper,
    calls::outcome_unknown,
    state::{CallState, Thought, Work},
};
use crate::{Cause, Status};

/// A turn that takes its process down this often is given up.
const MAX_RESUMES: u32 = 10;

impl Stepper<'_> {
    pub(super) fn resume_work(&mut self) {
        for call in std::mem::take(&mut self.state.unwatched) {
            self.record_finish(
                call.tool,
                &Err(outcome_unknown("the process stopped during the call")),
            );
        }
        if !self.state.session.is_working() {
            return;
        }
        self.step.changed = true;
        let turn = self.state.turn();
        turn.resumes += 1;
        if turn.resumes > MAX_RESUMES {
            return self.abort(&format!("the turn was cut short {MAX_RESUMES} times"));
        }
        match self.state.session.work.take_if(|work| !matches!(work, Work::Calling(_))) {
            Some(Work::Thinking(_, thought)) => {
                // The lost call was no fault of the agent's.
                let turn = self.state.turn();
                turn.model_calls = turn.model_calls.saturating_sub(1);
                turn.agent_steps =
                    turn.agent_steps.saturating_sub(u32::from(thought == Thought::Agent));
                self.think(thought);
            }
            Some(_) => self.state.session.work = Some(Work::Due),
            None => self.resume_calls(),
        }
    }

    fn resume_calls(&mut self) {
        for index in 0..self.state.session.batch().map_or(0, |batch| batch.calls.len()) {
            match &mut self.call_mut(index).state {
                CallState::Running { .. } => self.call_was_lost(index),
                CallState::InFlow(..) => self.launch_tool_flow(index),
                state @ CallState::Summarising(_) => *state = CallState::Ready,
                _ => {}
            }
        }
        self.advance_calls();
    }

    /// Stepping an event panicked. A queued input may be the cause, so those are set aside with it.
    pub(super) fn set_aside(&mut self, on_input: bool) {
        let ticket = on_input.then(|| self.issue_ticket());
        self.state.turn().tickets.extend(ticket);
        self.drop_queue();
        self.state.events.clear();
        self.give_up_session("the engine failed on this step, and its input was set aside");
    }

    /// Nothing can run on a version that the store no longer has, or that no longer compiles.
    pub(super) fn give_up_lost_versions(&mut self) {
        if self.state.session.versions().any(|version| self.catalog.get(version).is_none()) {
            self.give_up_session(
                "the project version that this conversation was on could not be loaded",
            );
        }
    }

    fn give_up_session(&mut self, why: &str) {
        self.report(why);
        self.say_line(|lines| &lines.error);
        let before = self.owner();
        self.end_session(Status::Failed);
        self.note_owner(before, Cause::Fixed, None);
    }
}
