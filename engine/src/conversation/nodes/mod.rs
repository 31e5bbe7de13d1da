//! What each kind of node does when it is entered.

mod agent;
mod ask;
mod branch;
mod call;
mod end;
mod handover;
mod result;
mod run;
mod say;
mod set;
mod transfer;
mod wait;

pub(super) use ask::typed_button;

use super::{Stepper, state::Wait};
use crate::project::NodeKind;

impl Stepper<'_> {
    pub(super) fn run_node(&mut self) {
        let Some(place) = self.place() else {
            return self.abort("the node is not in its project version");
        };
        let (turn, limit) = (self.state.turn(), place.project.limits.node_steps);
        (turn.node_steps, turn.agent_steps) = (turn.node_steps + 1, 0);
        if turn.node_steps > limit {
            return self.abort(&format!("the turn has used its {limit} `node_steps`"));
        }
        let after = self.state.seq;
        let execution = self.execution();
        (execution.wait, execution.after, execution.turns) = (Wait::Work, after, 0);
        let entered = match &place.node.kind {
            NodeKind::Say { message, next } => self.enter_say(message, next),
            NodeKind::Ask(ask) => self.enter_ask(place, ask),
            NodeKind::Set { writes, next } => self.enter_set(place, writes, next),
            NodeKind::Branch { arms, otherwise } => self.enter_branch(arms, otherwise),
            NodeKind::Call(call) => self.enter_call(place, call),
            NodeKind::Agent(_) => return self.enter_agent(),
            NodeKind::Run { flow, .. } => self.enter_run(place, *flow),
            NodeKind::Wait(wait) => self.enter_wait(wait),
            NodeKind::Handover(handover) => self.enter_handover(handover),
            NodeKind::Transfer { .. } => return self.transfer(None),
            NodeKind::Result(value) => self.enter_result(value),
            NodeKind::End(end) => self.enter_end(end),
        };
        if let Err(error) = entered {
            self.fail(error);
        }
    }
}
