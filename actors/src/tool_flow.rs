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
pub(crate) struct RunningToolFlow {
    actor: ActorRef<Event>,
    /// It answers every event with one outcome.
    unanswered: usize,
}

impl ToolFlowActor {
    pub fn spawn(self, flow: Box<ToolFlow>) -> Option<RunningToolFlow> {
        let (actor, _) = ActorRuntime::spawn_instant(None, self, flow).ok()?;
        let mut running = RunningToolFlow { actor, unanswered: 0 };
        running.send(Event::Resume);
        Some(running)
    }
}

impl RunningToolFlow {
    pub fn send(&mut self, event: Event) {
        self.unanswered += 1;
        let _ = self.actor.cast(event);
    }

    pub fn answered(&mut self) {
        self.unanswered -= 1;
    }

    pub fn has_answered_all(&self) -> bool {
        self.unanswered == 0
    }
}

impl Drop for RunningToolFlow {
    fn drop(&mut self) {
        self.actor.stop(None);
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
        _: ActorRef<Event>,
        event: Event,
        flow: &mut Box<ToolFlow>,
    ) -> Result<(), ActorProcessingErr> {
        let token = flow.token();
        let step =
            std::panic::catch_unwind(AssertUnwindSafe(|| flow.step(event, self.clock.now())));
        let outcome =
            match step.unwrap_or_else(|_| ToolFlowStep::Finished(ToolFlow::crashed(token))) {
                ToolFlowStep::Ignored => Outcome::Ignored(self.job),
                ToolFlowStep::Acting(checkpoint, effects) => {
                    Outcome::Checkpoint(self.job, checkpoint, effects)
                }
                ToolFlowStep::Finished(result) => Outcome::ToolResult(self.job, result),
            };
        let _ = self.session.cast(Message::Outcome(outcome));
        Ok(())
    }
}
