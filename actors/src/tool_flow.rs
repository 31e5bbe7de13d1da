//! The tool-flow actor: runs a flow for an agent, and answers with a `ToolResult`.
//!
//! It never acts on the outside itself. It sends its session a checkpoint with what it wants done, and the session
//! starts that once the checkpoint is stored.

use std::{panic::AssertUnwindSafe, sync::Arc};

use ractor::{Actor, ActorProcessingErr, ActorRef, ActorRuntime};
use turnwise_engine::{Event, ToolFlow, ToolFlowStep};

use crate::{
    Clock,
    session::{JobId, Message, Outcome},
};

pub(crate) struct ToolFlowActor {
    pub job: JobId,
    pub session: ActorRef<Message>,
    pub clock: Arc<dyn Clock>,
}

/// A running tool-flow actor, which ends when this is dropped.
pub(crate) struct RunningToolFlow(ActorRef<Event>);

impl ToolFlowActor {
    pub fn spawn(self, flow: Box<ToolFlow>) -> Option<RunningToolFlow> {
        let running = RunningToolFlow(ActorRuntime::spawn_instant(None, self, flow).ok()?.0);
        running.send(Event::Resume);
        Some(running)
    }
}

impl RunningToolFlow {
    pub fn send(&self, event: Event) {
        let _ = self.0.cast(event);
    }
}

impl Drop for RunningToolFlow {
    fn drop(&mut self) {
        self.0.stop(None);
    }
}

impl Actor for ToolFlowActor {
    type Msg = Event;
    type State = Box<ToolFlow>;
    type Arguments = Box<ToolFlow>;

    async fn pre_start(
        &self,
        _: ActorRef<Event>,
        flow: Box<ToolFlow>,
    ) -> Result<Box<ToolFlow>, ActorProcessingErr> {
        Ok(flow)
    }

    async fn handle(
        &self,
        myself: ActorRef<Event>,
        event: Event,
        flow: &mut Box<ToolFlow>,
    ) -> Result<(), ActorProcessingErr> {
        let token = flow.token();
        let step =
            std::panic::catch_unwind(AssertUnwindSafe(|| flow.step(event, self.clock.now())));
        let outcome =
            match step.unwrap_or_else(|_| ToolFlowStep::Finished(ToolFlow::crashed(token))) {
                ToolFlowStep::Ignored => return Ok(()),
                ToolFlowStep::Acting(checkpoint, effects) => {
                    Outcome::Checkpoint(self.job, checkpoint, effects)
                }
                ToolFlowStep::Finished(result) => {
                    myself.stop(None);
                    Outcome::ToolResult(self.job, result)
                }
            };
        let _ = self.session.cast(Message::Outcome(outcome));
        Ok(())
    }
}
