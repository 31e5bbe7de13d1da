//! Node actors: each makes one outside call at a time, so that sessions never wait for one.

use std::{collections::VecDeque, panic::AssertUnwindSafe, sync::Arc};

use futures::FutureExt;
use parking_lot::Mutex;
use ractor::{Actor, ActorProcessingErr, ActorRef, ActorRuntime};
use tokio::{sync::oneshot, time::Instant};
use tracing::{Instrument, Span};
use turnwise_engine::{
    Event, Token,
    model::{ModelError, ModelRequest},
    routing::RouterRequest,
    tool::{FailureKind, ToolError, ToolRequest},
};

use crate::{
    Preview,
    runtime::Runtime,
    session::{JobId, Message, Outcome},
};

pub(crate) enum Call {
    Model(Box<ModelRequest>, Preview),
    Tool(Box<ToolRequest>),
    Router(Box<RouterRequest>),
}

pub(crate) struct Job {
    pub id: JobId,
    pub token: Token,
    pub call: Call,
    pub span: Span,
    pub session: ActorRef<Message>,
    /// Closes when the session no longer wants the result. A tool that has begun runs to its end all the same.
    pub unwanted: oneshot::Receiver<()>,
}

/// The node actors that have nothing to do. All sessions share them, so there are as many as calls at the peak, not as
/// many as conversations.
#[derive(Default)]
pub(crate) struct NodePool(Mutex<Idle>);

#[derive(Default)]
struct Idle {
    nodes: VecDeque<ActorRef<Job>>,
    /// The fewest there were since the last sweep: so many were not needed.
    spare: usize,
}

impl NodePool {
    /// Hands a job to an idle node actor, or to a new one.
    pub fn run(&self, runtime: &Arc<Runtime>, job: Job) {
        let idle = {
            let mut idle = self.0.lock();
            let node = idle.nodes.pop_back();
            idle.spare = idle.spare.min(idle.nodes.len());
            node
        };
        let node = idle
            .or_else(|| Some(ActorRuntime::spawn_instant(None, Node(runtime.clone()), ()).ok()?.0));
        if let Some(node) = node {
            // Idle nodes end only by being taken out of the pool, so this one is alive.
            let _ = node.cast(job);
        }
    }

    pub fn sweep(&self) {
        let mut idle = self.0.lock();
        let spare = idle.spare;
        idle.nodes.drain(..spare).for_each(|node| node.stop(None));
        idle.spare = idle.nodes.len();
    }

    pub fn stop_all(&self) {
        std::mem::take(&mut *self.0.lock()).nodes.iter().for_each(|node| node.stop(None));
    }
}

struct Node(Arc<Runtime>);

impl Actor for Node {
    type Msg = Job;
    type State = ();
    type Arguments = ();

    async fn pre_start(&self, _: ActorRef<Job>, (): ()) -> Result<(), ActorProcessingErr> {
        Ok(())
    }

    async fn handle(
        &self,
        myself: ActorRef<Job>,
        job: Job,
        (): &mut (),
    ) -> Result<(), ActorProcessingErr> {
        let runtime = &self.0;
        let Job { id, token, call, span, session, unwanted } = job;
        let is_tool = matches!(call, Call::Tool(_));
        let given_up =
            async { if is_tool { runtime.halted.cancelled().await } else { drop(unwanted.await) } };
        let event = tokio::select! {
            biased;
            () = given_up => None,
            event = self.call(token, call).instrument(span) => Some(event),
        };
        // Back in the pool first, so that the session's next call finds it there.
        runtime.nodes.0.lock().nodes.push_back(myself);
        if runtime.is_halted() {
            runtime.nodes.stop_all();
        } else if let Some(event) = event {
            let _ = session.cast(Message::Outcome(Outcome::NodeResult(id, Box::new(event))));
        }
        Ok(())
    }
}

impl Node {
    /// A panic in a port is that call's failure.
    async fn call(&self, token: Token, call: Call) -> Event {
        let Runtime { ports, metrics, .. } = &*self.0;
        let began = Instant::now();
        match call {
            Call::Model(request, preview) => {
                let decide = async { ports.model.decide(&request, &preview).await };
                let decision = AssertUnwindSafe(decide).catch_unwind().await;
                let decision = decision.unwrap_or_else(|_| {
                    Err(ModelError::Failed("the model provider panicked".into()))
                });
                metrics.model_answered(&request, &decision, began.elapsed());
                Event::Model(token, decision.map(Box::new))
            }
            Call::Tool(request) => {
                let attempt = async {
                    ports.tool.permit(&request).await?;
                    let limit = request.tool().timeout;
                    let timed_out = |_| {
                        ToolError::new(FailureKind::Timeout, format!("no answer within {limit:?}"))
                    };
                    tokio::time::timeout(limit, ports.tool.call(&request))
                        .await
                        .map_err(timed_out)?
                };
                let panicked = |_| {
                    Err(ToolError::new(FailureKind::Unknown, "the tool panicked: outcome unknown"))
                };
                let result =
                    AssertUnwindSafe(attempt).catch_unwind().await.unwrap_or_else(panicked);
                metrics.tool_finished(&request, &result, began.elapsed());
                Event::Tool(token, result)
            }
            Call::Router(request) => {
                let route = async { ports.router.as_ref()?.route(&request).await };
                Event::Router(
                    token,
                    AssertUnwindSafe(route).catch_unwind().await.unwrap_or_default(),
                )
            }
        }
    }
}
