//! The end of a batch. Its calls enter the history together with their results, whatever ended it.

use std::sync::Arc;

use serde_json::Value;

use super::external::outcome_unknown;
use crate::{
    Cause, Effect, Fact, Role, Text,
    conversation::{
        Stepper,
        state::{Batch, CallState, OpenCall, State, Unwatched, Work},
    },
    model::{Entry, Exchange, Returned},
    project::ExitKind,
    tool::{FailureKind, ToolError},
};

const TRUNCATED: &str = "[truncated]";

fn cut(mut text: String, limit: usize) -> String {
    if text.len() > limit {
        text.truncate(text.floor_char_boundary(limit.saturating_sub(TRUNCATED.len())));
        text.push_str(&TRUNCATED[..TRUNCATED.len().min(limit)]);
    }
    text
}

fn plain(value: Value) -> String {
    match value {
        Value::String(text) => text,
        value => value.to_string(),
    }
}

/// The value itself if it is within the limit, or else its text, cut.
pub(in crate::conversation) fn fit(value: Value, limit: usize) -> Value {
    match value {
        Value::String(text) => cut(text, limit).into(),
        value if crate::values::json_len(&value) > limit => cut(value.to_string(), limit).into(),
        value => value,
    }
}

/// A result as a model reads it.
pub(super) fn as_text(result: &Result<Value, ToolError>, state: &State, limit: usize) -> Text {
    let text = match result {
        Ok(value) => plain(state.masked_value(value)),
        // The fixed sentences of a tool flow reach the agent word for word.
        Err(error) if error.kind == FailureKind::Error && error.message.ends_with('.') => {
            state.mask(error.message.as_str().into()).into()
        }
        Err(error) => {
            let body =
                error.body.as_deref().map(|body| format!("\n{}", plain(state.masked_value(body))));
            format!(
                "Error: {}{}",
                state.mask(error.message.as_str().into()),
                body.unwrap_or_default()
            )
        }
    };
    cut(text, limit).into()
}

impl OpenCall {
    fn result(&self) -> Option<&Result<Value, ToolError>> {
        match &self.state {
            CallState::Done(result) => Some(result),
            _ => None,
        }
    }
}

impl Stepper<'_> {
    /// Ends the batch as it stands: a call with no result gets one that says so.
    pub(super) fn close_batch(&mut self) -> Option<Box<Batch>> {
        let limit = self.project().limits.transfer_bytes;
        let Work::Calling(mut batch) =
            self.state.session.work.take_if(|work| matches!(work, Work::Calling(_)))?
        else {
            return None;
        };
        for call in batch.calls.iter_mut().filter(|call| call.result().is_none()) {
            let mut error = ToolError::refused("not run, because the turn ended first");
            match &call.state {
                CallState::Gated(gate) => {
                    self.record(Fact::GateSettled { gate: gate.view.id, approved: false })
                }
                CallState::Summarising(token) => {
                    self.step.effects.push(Effect::CancelModel(*token))
                }
                CallState::Running { token, .. } => {
                    error = outcome_unknown("the turn ended during the call");
                    self.state.unwatched.push(Unwatched {
                        token: *token,
                        tool: call.tool.clone(),
                        agent: batch.agent.clone(),
                    });
                }
                CallState::InFlow(..) => error = outcome_unknown("the turn ended during the flow"),
                _ => {}
            }
            call.state = CallState::Done(Err(error));
        }
        if let Some(agent) = batch.agent.clone() {
            let returned = |call: &OpenCall| {
                let (args, result) = (
                    self.state.masked_value(&call.args),
                    as_text(call.result()?, self.state, limit),
                );
                Some(Returned { id: call.id.clone(), name: call.tool.clone(), args, result })
            };
            let exchange = Exchange {
                agent,
                calls: batch.calls.iter().filter_map(returned).collect(),
                opaque: batch.opaque.take(),
            };
            self.record(Fact::Remembered(Entry::Tools(Arc::new(exchange))));
        }
        for text in std::mem::take(&mut batch.followed_by) {
            self.record(Fact::Remembered(Entry::Said(Role::Customer, text)));
        }
        Some(batch)
    }

    /// Stops waiting for anything.
    pub(in crate::conversation) fn abandon_work(&mut self) {
        self.stop_thinking();
        self.close_batch();
    }

    /// Every call has its result: the `call` node moves on, or the agent takes its exit or decides again.
    pub(super) fn conclude_batch(&mut self) {
        let Some(mut batch) = self.close_batch() else { return };
        if batch.agent.is_none() {
            if let Some(CallState::Done(result)) = batch.calls.pop().map(|call| call.state)
                && let Err(error) = self.call_returned(result)
            {
                self.fail(error);
            }
            return;
        }
        let chosen = batch.exit.take().zip(self.place()).and_then(|(chosen, place)| {
            let exits = place.node.kind.exits();
            let exit = exits.iter().find(|exit| exit.edge.label == chosen.label)?;
            let leads_to_exit = |call: &OpenCall| {
                exits.iter().any(|exit| matches!(exit.kind, ExitKind::Tool(tool) if place.project[tool].name == call.tool))
            };
            match exit.kind {
                ExitKind::Tool(tool) => {
                    let mut own = batch.calls.iter().filter(|call| call.tool == place.project[tool].name);
                    own.find_map(|call| call.result()?.as_ref().ok()).map(|value| (exit, Some(value.clone()), Cause::Tool))
                }
                // An outcome that came with calls counted on them.
                _ => {
                    let mut counted_on = batch.calls.iter().filter(|call| !leads_to_exit(call));
                    counted_on.all(|call| matches!(call.result(), Some(Ok(_)))).then_some((exit, chosen.data, Cause::Model))
                }
            }
        });
        match chosen {
            Some((exit, data, by)) => self.take_exit(exit, data, by),
            None => self.agent_goes_on(),
        }
    }
}
