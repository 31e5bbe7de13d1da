//! Asking a model, and acting on its answer.

mod decision;
mod request;

use serde_json::Value;

use super::{
    Stepper,
    state::{Thought, Wait, Work},
};
use crate::{
    Cause, Decided, Effect, Fact, MASK, Text, Token,
    model::{Call, Decision, ModelError, ModelRequest},
    project::{Brain, NodeKind, Target},
    tool::{FailureKind, ToolError},
};

impl From<ModelError> for ToolError {
    fn from(error: ModelError) -> ToolError {
        let kind =
            if error == ModelError::Timeout { FailureKind::Timeout } else { FailureKind::Error };
        ToolError::new(kind, error.to_string())
    }
}

/// A summary as it is shared, or why there is none.
pub(super) fn summary_of(answer: Result<Box<Decision>, ModelError>) -> Result<Text, String> {
    match answer {
        Ok(decision) if !decision.say.trim().is_empty() => Ok(decision.say.trim().into()),
        Ok(_) => Err("the model wrote no summary".into()),
        Err(error) => Err(format!("no summary could be written: {error}")),
    }
}

impl<'a> Stepper<'a> {
    /// The agent or agent node that is listening.
    pub(super) fn brain(&self) -> Option<&'a Brain> {
        let current = self.catalog.current();
        match (self.state.session.wait(), self.place().map(|place| &place.node.kind)) {
            (Some(Wait::Message), Some(NodeKind::Agent(node))) => Some(&node.brain),
            (Some(_), _) => None,
            (None, _) => match self.state.target(current) {
                Target::Agent(agent) => Some(&current[agent].brain),
                Target::Flow(_) => None,
            },
        }
    }

    pub(super) fn think(&mut self, thought: Thought) {
        if let (Thought::Agent, Some(brain)) = (&thought, self.brain()) {
            let turn = self.state.turn();
            turn.agent_steps += 1;
            if turn.agent_steps > brain.max_steps {
                let why = format!("the agent has used its {} `max_steps`", brain.max_steps);
                return self.fail(ToolError::new(FailureKind::Error, why));
            }
        }
        match self.request(&thought).map(|request| self.ask_model(request)) {
            Ok(Ok(token)) => self.state.session.work = Some(Work::Thinking(token, thought)),
            Ok(Err(why)) => self.abort(&why),
            Err(error) => self.fail(error.into()),
        }
    }

    /// Every model call goes through here, and spends from the one budget of its turn.
    pub(super) fn ask_model(&mut self, request: ModelRequest) -> Result<Token, String> {
        let (limit, turn) = (self.project().limits.model_calls, self.state.turn());
        if turn.model_calls >= limit {
            return Err(format!("the turn has used its {limit} `model_calls`"));
        }
        turn.model_calls += 1;
        let token = self.state.next_token();
        self.record(Fact::ModelAsked { agent: request.agent.clone(), purpose: request.purpose });
        self.step.effects.push(Effect::AskModel(token, Box::new(request)));
        Ok(token)
    }

    /// Drops the model call or the router's, if one is awaited. Tool calls go on.
    pub(super) fn stop_thinking(&mut self) {
        if let Some(Work::Thinking(token, thought)) =
            self.state.session.work.take_if(|work| !matches!(work, Work::Calling(_)))
        {
            self.step.effects.push(Effect::CancelModel(token));
            if thought == Thought::Summary {
                self.execution().wait = Wait::Entering;
            }
        }
    }

    pub(super) fn model_answered(
        &mut self,
        token: Token,
        answer: Result<Box<Decision>, ModelError>,
    ) {
        if !self.state.session.work.as_ref().is_some_and(|work| work.awaits(token)) {
            return;
        }
        self.state.turn();
        self.step.changed = true;
        if let Ok(decision) = &answer {
            self.record(Fact::ModelAnswered(decision.usage));
        }
        self.record_decision(answer.as_deref());
        let Some(Work::Thinking(_, thought)) =
            self.state.session.work.take_if(|work| matches!(work, Work::Thinking(..)))
        else {
            return self.call_summarised(token, summary_of(answer));
        };
        match (thought, answer) {
            (Thought::Summary, answer) => self.transfer(Some(summary_of(answer))),
            (Thought::Agent, Ok(decision)) => self.agent_decided(*decision),
            (Thought::Fill(label), Ok(decision)) => self.exit_filled(&label, *decision),
            (Thought::Route | Thought::Repair, Ok(decision))
                if self.follow_routes(&decision.routes) => {}
            (Thought::Route, Ok(_)) => self.not_routed(),
            (Thought::Repair, Ok(decision)) => self.repair(decision.set),
            (Thought::Fill(_), Err(error)) => self.fail(error.into()),
            (Thought::Agent, Err(error)) => {
                if !self.offer_guesses() {
                    self.fail(error.into());
                }
            }
            (Thought::Route | Thought::Repair, Err(error)) => {
                // Routing and repair are a help, and a flow runs without them.
                if !matches!(error, ModelError::NotConfigured(_)) {
                    self.report(&error.to_string());
                }
                if !self.offer_guesses() {
                    self.not_routed();
                }
            }
        }
    }

    fn record_decision(&mut self, decision: Result<&Decision, &ModelError>) {
        let (state, variables) = (&*self.state, &self.project().variables);
        let call = |call: &Call| {
            (call.name.clone(), call.args.as_ref().map_or(Value::Null, |it| state.masked_value(it)))
        };
        let write = |(name, value): (&String, &Value)| {
            let sensitive = variables.get(name.as_str()).is_some_and(|variable| variable.sensitive);
            (name.clone(), if sensitive { MASK.into() } else { state.masked_value(value) })
        };
        let decided = decision.map(|decision| Decided {
            say: state.mask(decision.say.as_str().into()),
            exits: decision.exits.iter().map(call).collect(),
            calls: decision.calls.iter().map(call).collect(),
            set: decision.set.iter().map(write).collect(),
            routes: decision.routes.clone(),
            ..Decided::default()
        });
        self.record(Fact::Decided(Box::new(decided.unwrap_or_else(|error| Decided {
            failed: true,
            not_configured: matches!(error, ModelError::NotConfigured(_)),
            ..Decided::default()
        }))));
    }

    fn exit_filled(&mut self, label: &str, decision: Decision) {
        let exits = self.exits();
        let Some(exit) = exits.iter().find(|exit| exit.edge.label == label) else { return };
        let given = decision.exits.into_iter().chain(decision.calls).next().map(|call| call.args);
        match exit.data(given.unwrap_or(Err("the model gave none".into()))) {
            Ok(data) => self.take_exit(exit, data, Cause::Selector),
            Err(why) => self.fail(ToolError::new(
                FailureKind::Error,
                format!("the data for `{label}` is refused: {why}"),
            )),
        }
    }
}
