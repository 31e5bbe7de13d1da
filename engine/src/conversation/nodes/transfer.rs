//! `transfer`: ends the flow, and gives the conversation to an agent.

use crate::{
    Cause, Status, Text,
    conversation::{
        Stepper,
        state::{Thought, Work},
    },
    project::{NodeKind, Sharing, Target},
};

impl Stepper<'_> {
    /// Runs on entry, and again with the model's answer when the node shares a summary.
    pub(in crate::conversation) fn transfer(&mut self, summary: Option<Result<Text, String>>) {
        let Some(place) = self.place() else { return };
        let NodeKind::Transfer { to, history } = place.node.kind else { return };
        let name = &place.project[to].entrance.name;
        let destination = self.destination(name).and_then(|target| match target {
            Target::Agent(_) => Ok(()),
            Target::Flow(_) => Err(format!("`{name}` is no longer an agent")),
        });
        if destination.is_ok() && history == Sharing::Summary && summary.is_none() {
            return self.think(Thought::Summary);
        }
        match destination.and_then(|()| self.share(history, None, summary.transpose()?)) {
            Ok(shared) => {
                self.hop(name, &shared, Status::Completed, Cause::Fixed);
                self.state.session.work = Some(Work::Due);
            }
            Err(reason) => {
                self.refuse_transfer(name, &reason);
                self.say_line_if_silent(|lines| &lines.error);
                self.finish(Status::Failed, None, None);
            }
        }
    }
}
