//! Tool flows. One runs as a small conversation of its own, on the same rules, and reports to the real one.

use serde_json::Value;

use super::{
    Catalog, Conversation, Stepper,
    calls::fit,
    state::{
        CallState, Current, History, Origin, SavedFlow, Session, State, Stimulus, Stored, Turn,
        Variables,
    },
};
use crate::{
    Effect, Event, Fact, Name, Time, Token,
    model::Entry,
    project::{Rendered, RunFlow, Tool},
    tool::{FailureKind, ToolError},
};

const NO_ANSWER: &str = "The flow finished without returning an answer.";
const FAILED: &str = "The flow failed before returning an answer.";

/// A tool flow under way. It runs on the same interpreter as its conversation, apart from it.
#[derive(Clone, Debug)]
pub struct ToolFlow {
    token: Token,
    flow: Name,
    catalog: Catalog,
    conversation: Conversation,
}

/// What a tool flow's step led to.
#[derive(Debug)]
pub enum ToolFlowStep {
    /// The event was stale.
    Ignored,
    /// Send the checkpoint to the conversation. Once that step is stored, and if the conversation still
    /// [awaits](Conversation::awaits) the tool flow, start the effects. Their results go to the tool flow.
    Acting(Box<Checkpoint>, Vec<Effect>),
    /// Send the result to the conversation.
    Finished(Box<ToolResult>),
}

/// Where a tool flow stands before it acts on the outside, and what it has done since its last checkpoint.
#[derive(Debug)]
pub struct Checkpoint {
    progress: Progress,
    saved: SavedFlow,
}

/// A tool flow's answer.
#[derive(Debug)]
pub struct ToolResult {
    progress: Progress,
    end: ToolFlowEnd,
}

#[derive(Debug)]
struct Progress {
    token: Token,
    facts: Vec<Fact>,
    /// `None` leaves the conversation's as they are.
    variables: Option<Variables>,
}

#[derive(Debug)]
pub(super) enum ToolFlowEnd {
    NoResult,
    Result(Value),
    Failed,
}

impl ToolFlow {
    /// The token under which the conversation waits for it.
    pub fn token(&self) -> Token {
        self.token
    }

    /// The flow's name.
    pub fn flow(&self) -> &str {
        &self.flow
    }

    /// Applies [`Event::Resume`], which starts it or goes on after a crash, or the result of one of its effects.
    pub fn step(&mut self, event: Event, now: Time) -> ToolFlowStep {
        let mut stepper = Stepper::new(&mut self.conversation, &self.catalog, now);
        stepper.tool_flow = Some(ToolFlowEnd::NoResult);
        if stepper.handle(event).is_err() || !stepper.step.changed {
            return ToolFlowStep::Ignored;
        }
        let Stepper { step, tool_flow, .. } = stepper;
        let Conversation { state, history, .. } = &self.conversation;
        let progress = Progress {
            token: self.token,
            facts: step.facts,
            variables: Some(state.variables.clone()),
        };
        if state.session.is_working() {
            let saved =
                SavedFlow { state: state.clone(), history: history.entries().cloned().collect() };
            return ToolFlowStep::Acting(Box::new(Checkpoint { progress, saved }), step.effects);
        }
        // It cannot wait for anyone, so one that has stopped short of its end has failed.
        let end =
            tool_flow.filter(|_| state.session.execution.is_none()).unwrap_or(ToolFlowEnd::Failed);
        ToolFlowStep::Finished(Box::new(ToolResult { progress, end }))
    }

    /// The result to send when running it panicked.
    pub fn crashed(token: Token) -> Box<ToolResult> {
        Box::new(ToolResult {
            progress: Progress { token, facts: Vec::new(), variables: None },
            end: ToolFlowEnd::Failed,
        })
    }
}

fn is_empty(result: &Value) -> bool {
    match result {
        Value::String(text) => text.trim().is_empty(),
        Value::Object(fields) => fields.is_empty(),
        result => result.is_null(),
    }
}

impl Stepper<'_> {
    pub(super) fn start_tool_flow(
        &mut self,
        index: usize,
        tool: &Tool,
        run: &RunFlow,
    ) -> Result<(), ToolError> {
        let project = self.project();
        let limit = project.limits.tool_flow_calls;
        if self.state.session.tool_flow_calls >= limit {
            let why = format!(
                "the limit of {limit} tool flows for one message is used up. Answer with what you have"
            );
            return Err(ToolError::refused(why));
        }
        if self.awaits_summary(index, tool)? {
            return Ok(());
        }
        let call = self.call_mut(index);
        let (args, summary) = (call.args.clone(), call.summary.take());
        let data = self.share(run.history, Some(&args), summary).map_err(ToolError::refused)?.data;
        self.state.session.tool_flow_calls += 1;
        self.record_start(index);

        let token = self.state.next_token();
        let heard = self.state.session.input.as_ref().and_then(|input| input.what.text().cloned());
        let input = Current::new(
            Stimulus::Start(self.state.mask(heard.unwrap_or_default())),
            Some(data.to_json()),
        );
        let (messages, summary) =
            data.handoff_context.map(|it| (it.messages, it.summary)).unwrap_or_default();
        let state = State {
            created: self.state.created,
            key_prefix: Some(token.to_string().into()),
            channel: self.state.channel.clone(),
            variables: self.state.variables.clone(),
            session: Session {
                input: Some(input),
                summary,
                page: self.state.session.page.clone(),
                ..Session::default()
            },
            turn: Some(Turn { model_calls: self.state.turn().model_calls, ..Turn::default() }),
            ..State::default()
        };
        let mut conversation =
            Conversation { id: self.id.clone(), state, history: History::default() };
        let mut inner = Stepper::new(&mut conversation, self.catalog, self.now);
        messages
            .into_iter()
            .for_each(|it| inner.record(Fact::Remembered(Entry::Said(it.role, it.text))));
        self.record(inner.begin(project, run.flow, Origin::Owned));
        let saved = SavedFlow {
            history: conversation.history.entries().cloned().collect(),
            state: conversation.state,
        };
        self.call_mut(index).state = CallState::InFlow(token, Box::new(saved));
        self.launch_tool_flow(index);
        Ok(())
    }

    /// Runs a tool flow from its last checkpoint.
    pub(super) fn launch_tool_flow(&mut self, index: usize) {
        let (id, catalog) = (self.id.clone(), Catalog::new(self.project().clone()));
        let CallState::InFlow(token, saved) = &self.call_mut(index).state else { return };
        let (token, SavedFlow { mut state, history }) = (*token, (**saved).clone());
        let flow = state.session.owner.clone().unwrap_or_default();
        let history = History::restore(history, &mut state.window);
        let conversation = Conversation { id, state, history };
        self.step.effects.push(Effect::RunToolFlow(Box::new(ToolFlow {
            token,
            flow,
            catalog,
            conversation,
        })));
    }

    pub(super) fn tool_flow_checkpoint(&mut self, Checkpoint { progress, saved }: Checkpoint) {
        let token = progress.token;
        if let Some(index) = self.absorb(progress) {
            self.call_mut(index).state = CallState::InFlow(token, Box::new(saved));
        }
    }

    pub(super) fn tool_flow_ended(&mut self, ToolResult { progress, end }: ToolResult) {
        let Some(index) = self.absorb(progress) else { return };
        let result = match end {
            ToolFlowEnd::Result(value) if !is_empty(&value) => {
                Ok(fit(value, self.project().limits.transfer_bytes))
            }
            ToolFlowEnd::Failed => Err(ToolError::new(FailureKind::Error, FAILED)),
            _ => Err(ToolError::new(FailureKind::Error, NO_ANSWER)),
        };
        self.finish_call(index, result);
        self.advance_calls();
    }

    /// Makes what a tool flow did part of the conversation, and finds its call. Of one that is no longer awaited, only
    /// the results of its tools are kept.
    fn absorb(&mut self, Progress { token, facts, variables }: Progress) -> Option<usize> {
        let Some(index) = self.state.session.batch().and_then(|batch| batch.position(token)) else {
            self.step
                .facts
                .extend(facts.into_iter().filter(|fact| matches!(fact, Fact::ToolFinished { .. })));
            return None;
        };
        self.step.changed = true;
        self.state.turn();
        if let Some(variables) = variables {
            self.state.session.holds_secrets |= variables.iter().any(|stored| stored.sensitive);
            let is_new =
                |it: &Stored| it.sensitive && self.state.variables.get(&it.name) != Some(&it.value);
            let learned_secret = variables.iter().any(is_new);
            self.state.variables = variables;
            if learned_secret {
                self.learn_secrets();
            }
        }
        for fact in facts {
            match &fact {
                Fact::Message(_) if self.state.channel().mute_tool_flows => continue,
                Fact::Remembered(_)
                | Fact::TurnEnded(_)
                | Fact::Ended(_)
                | Fact::OwnerChanged(_) => continue,
                Fact::ModelAsked { .. } => self.state.turn().model_calls += 1,
                Fact::ToolStarted { tool, .. }
                    if self.project().tools.get(tool).is_some_and(|it| !it.idempotent) =>
                {
                    self.seal_answers();
                }
                _ => {}
            }
            match fact {
                Fact::Message(it) => {
                    self.send(Rendered { text: it.text, buttons: it.buttons, channel: it.channel })
                }
                fact => self.step.facts.push(fact),
            }
        }
        Some(index)
    }
}
