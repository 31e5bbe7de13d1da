//! The outside work that a session has started, and what comes back from it.

use tokio::sync::oneshot;
use tracing::Span;
use turnwise_engine::{Checkpoint, Conversation, Effect, Event, Token, ToolResult, model::Purpose};

use super::{Failure, Session, plan::Origin, resident::Resident};
use crate::{
    Preview,
    node::{Call, Job},
    telemetry::{Turn, call_span, tool_flow_span},
    tool_flow::{RunningToolFlow, ToolFlowActor},
};

/// Names one piece of work within its session. Tokens will not do: an erased conversation begins them again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct JobId(u32);

pub(crate) enum Outcome {
    NodeResult(JobId, Box<Event>),
    Checkpoint(JobId, Box<Checkpoint>, Vec<Effect>),
    ToolResult(JobId, Box<ToolResult>),
    /// A tool flow had no use for what it was sent.
    Ignored(JobId),
}

#[derive(Default)]
pub(super) struct Work {
    running: Vec<Running>,
    started: u32,
}

struct Running {
    id: JobId,
    token: Token,
    /// The tool flow that it is done for.
    on_behalf: Option<JobId>,
    kind: Kind,
}

enum Kind {
    /// A model or the router. Dropping the sender cancels the call.
    Question {
        _wanted: oneshot::Sender<()>,
    },
    Tool,
    ToolFlow(RunningToolFlow, Span),
}

impl Work {
    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    pub fn clear(&mut self) {
        self.running.clear();
    }

    pub fn span_of(&self, job: JobId) -> Option<Span> {
        self.tool_flow(job).map(|(_, span)| span.clone())
    }

    pub fn newest_tool_flow_span(&self) -> Option<&Span> {
        self.running.iter().rev().find_map(|running| Some(self.tool_flow(running.id)?.1))
    }

    fn tool_flow(&self, job: JobId) -> Option<(&RunningToolFlow, &Span)> {
        match &self.running.iter().find(|running| running.id == job)?.kind {
            Kind::ToolFlow(flow, span) => Some((flow, span)),
            _ => None,
        }
    }

    fn tool_flow_mut(&mut self, job: JobId) -> Option<&mut RunningToolFlow> {
        match &mut self.running.iter_mut().find(|running| running.id == job)?.kind {
            Kind::ToolFlow(flow, _) => Some(flow),
            _ => None,
        }
    }

    /// Stops the tool flows that the conversation no longer waits for. One with a tool running lives on until it has
    /// reported that tool's result, which belongs on record.
    fn wind_down(&mut self, conversation: &Conversation) {
        let is_over =
            |it: &&Running| matches!(it.kind, Kind::ToolFlow(..)) && !conversation.awaits(it.token);
        for job in self.running.iter().filter(is_over).map(|over| over.id).collect::<Vec<_>>() {
            self.running.retain(|it| it.on_behalf != Some(job) || matches!(it.kind, Kind::Tool));
            let has_tool = self.running.iter().any(|it| it.on_behalf == Some(job));
            if !has_tool && self.tool_flow(job).is_some_and(|(flow, _)| flow.has_answered_all()) {
                self.finish(job);
            }
        }
    }

    fn finish(&mut self, job: JobId) -> Option<Running> {
        self.running.extract_if(.., |running| running.id == job).next()
    }
}

impl Session {
    /// Starts a stored step's effects.
    pub(super) fn start_work(&mut self, origin: Origin, effects: Vec<Effect>) {
        let Some(Resident { conversation, .. }) = &self.resident else { return };
        self.work.wind_down(conversation);
        if let Origin::ToolFlow(job, effects) = origin
            && self.work.running.iter().any(|it| it.id == job && conversation.awaits(it.token))
        {
            effects.into_iter().for_each(|effect| self.start(effect, Some(job)));
        }
        effects.into_iter().for_each(|effect| self.start(effect, None));
    }

    fn start(&mut self, effect: Effect, on_behalf: Option<JobId>) {
        self.work.started = self.work.started.wrapping_add(1);
        let id = JobId(self.work.started);
        let session = self.myself.clone();
        let parent = match on_behalf {
            Some(job) => self.work.tool_flow(job).map(|(_, span)| span),
            None => self.turn.as_ref().and_then(Turn::parent),
        };
        let (token, call) = match effect {
            Effect::CancelModel(token) => {
                return self
                    .work
                    .running
                    .retain(|running| (running.token, running.on_behalf) != (token, on_behalf));
            }
            Effect::RunToolFlow(flow) => {
                let (token, span) = (flow.token(), tool_flow_span(parent, flow.flow()));
                let actor =
                    ToolFlowActor { job: id, session, clock: self.runtime.ports.clock.clone() };
                let running = actor.spawn(flow).map(|flow| Running {
                    id,
                    token,
                    on_behalf,
                    kind: Kind::ToolFlow(flow, span),
                });
                return self.work.running.extend(running);
            }
            Effect::AskModel(token, request) => {
                let is_muted = on_behalf.is_some()
                    && self
                        .resident
                        .as_ref()
                        .is_none_or(|resident| resident.conversation.channel().mute_tool_flows);
                let is_heard = request.purpose == Purpose::Agent && !is_muted;
                let preview =
                    if is_heard { self.runtime.hub.preview(&self.id) } else { Preview::default() };
                (token, Call::Model(request, preview))
            }
            Effect::CallTool(token, request) => (token, Call::Tool(request)),
            Effect::AskRouter(token, request) => (token, Call::Router(request)),
        };
        let span = call_span(parent, &call);
        let (_wanted, unwanted) = oneshot::channel();
        let kind =
            if matches!(call, Call::Tool(_)) { Kind::Tool } else { Kind::Question { _wanted } };
        self.work.running.push(Running { id, token, on_behalf, kind });
        self.runtime.nodes.run(&self.runtime, Job { id, token, call, span, session, unwanted });
    }

    pub(super) async fn take_outcome(&mut self, outcome: Outcome) -> Result<(), Failure> {
        let (job, step) = match outcome {
            Outcome::NodeResult(job, event) => {
                match self.work.finish(job).map(|finished| finished.on_behalf) {
                    Some(None) => self.apply(*event, Origin::Other).await?,
                    Some(Some(flow)) => {
                        if let Some(flow) = self.work.tool_flow_mut(flow) {
                            flow.send(*event);
                        }
                    }
                    None => {}
                }
                return Ok(());
            }
            Outcome::Checkpoint(job, checkpoint, effects) => {
                (job, Some((Event::Checkpoint(checkpoint), effects)))
            }
            Outcome::ToolResult(job, result) => {
                (job, Some((Event::ToolResult(result), Vec::new())))
            }
            Outcome::Ignored(job) => (job, None),
        };
        let Some(flow) = self.work.tool_flow_mut(job) else { return Ok(()) };
        flow.answered();
        if let Some((event, effects)) = step {
            self.apply(event, Origin::ToolFlow(job, effects)).await?;
        }
        self.start_work(Origin::Other, Vec::new());
        Ok(())
    }
}
