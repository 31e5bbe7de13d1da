//! From facts to timelines: a call and its answer become one entry with a length.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_actors::Recorded;
use turnwise_engine::{self as engine, Fact, Name, Time, tool::ToolError};
use utoipa::ToSchema;

use super::request::{HistoryLine, Purpose};
use crate::api::shapes::{Gate, Handover, Owner, Role, Status, mirror};

mirror! {
    /// What made a choice.
    Cause { Fixed, Selector, Router, Model, Tool, Customer, Operator, Event, Timer }
}

/// All that followed from one input or timer.
#[derive(Serialize, ToSchema)]
pub struct TracedTurn {
    /// Unique within the conversation.
    id: String,
    #[schema(value_type = String, format = DateTime)]
    at: Timestamp,
    duration_ms: i64,
    has_ended: bool,
    entries: Vec<TraceEntry>,
    #[serde(skip)]
    began: Time,
    /// The tool calls without a result yet, each with its place in `entries`.
    #[serde(skip)]
    running: Vec<(Name, usize)>,
}

#[derive(Serialize, ToSchema)]
struct TraceEntry {
    /// Since the turn began.
    offset_ms: i64,
    /// For a call, how long its answer took.
    duration_ms: Option<i64>,
    what: Happening,
}

#[derive(Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Happening {
    Message { role: Role, text: String, operator: Option<String> },
    Event { name: String },
    Operator { name: Option<String>, action: String },
    Began { flow: String, node: String },
    Took { flow: String, node: String, exit: String, to: String, by: Cause },
    Ended { flow: String, node: String, status: Status, outcome: Option<String> },
    Handoff { from: Owner, to: Owner, by: Cause, hop: Option<u32> },
    Handover { handover: Handover },
    Gate { gate: Gate },
    GateSettled { id: u64, approved: bool },
    Model(ModelCall),
    Router { best: Option<String>, sure: bool },
    Tool(ToolCall),
    Problem { message: String },
    SessionEnded,
}

#[derive(Serialize, ToSchema)]
struct ModelCall {
    agent: String,
    purpose: Purpose,
    /// With `index`, names the request that the model saw.
    step: u64,
    index: usize,
    input_tokens: u64,
    output_tokens: u64,
    /// What it proposed, before any of that was validated.
    answer: Vec<HistoryLine>,
    failure: Option<ModelFailure>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ModelFailure {
    NotConfigured,
    NoUsableAnswer,
}

#[derive(Default, Serialize, ToSchema)]
struct ToolCall {
    tool: String,
    args: Option<Value>,
    result: Option<Value>,
    error: Option<String>,
}

pub fn turns(steps: impl Iterator<Item = Recorded>) -> Vec<TracedTurn> {
    let mut turns: Vec<TracedTurn> = Vec::new();
    for Recorded { position, at, facts, .. } in steps {
        let mut requests = 0..;
        for (index, fact) in facts.into_iter().enumerate() {
            if turns.last().is_none_or(|turn| turn.has_ended) {
                turns.push(TracedTurn::new(format!("{position}.{index}"), at));
            }
            let turn = turns.last_mut().expect("there is one by now");
            turn.duration_ms = at.0 - turn.began.0;
            if let Some(what) = turn.read(fact, || (position, requests.next().unwrap_or_default()))
            {
                turn.entries.push(TraceEntry {
                    offset_ms: turn.duration_ms,
                    duration_ms: None,
                    what,
                });
            }
        }
        // A session that expires ends no turn, and the next input may be days away.
        if let Some(turn) = turns.last_mut() {
            let last = turn.entries.last().map(|entry| &entry.what);
            turn.has_ended |= matches!(last, Some(Happening::SessionEnded));
        }
    }
    turns.retain(|turn| !turn.entries.is_empty());
    turns
}

impl TracedTurn {
    fn new(id: String, began: Time) -> TracedTurn {
        let (entries, running) = Default::default();
        TracedTurn {
            id,
            at: began.into(),
            duration_ms: 0,
            has_ended: false,
            entries,
            began,
            running,
        }
    }

    /// Gives the fact's own entry, unless it completes an earlier one or is mere bookkeeping.
    fn read(&mut self, fact: Fact, request: impl FnOnce() -> (u64, usize)) -> Option<Happening> {
        let text = |name: Option<Name>| name.map(String::from);
        Some(match fact {
            Fact::Message(it) => Happening::Message {
                role: it.role.into(),
                text: it.text.into(),
                operator: text(it.operator),
            },
            Fact::Event(name) => Happening::Event { name: name.into() },
            Fact::Operator { name, action } => {
                Happening::Operator { name: text(name), action: action.into() }
            }
            Fact::Began { flow, node } => Happening::Began { flow: flow.into(), node: node.into() },
            Fact::Took { flow, node, exit, to, by } => Happening::Took {
                flow: flow.into(),
                node: node.into(),
                exit: exit.into(),
                to: to.into(),
                by: by.into(),
            },
            Fact::Ended(end) => Happening::Ended {
                flow: end.flow.into(),
                node: end.node.into(),
                status: end.status.into(),
                outcome: text(end.outcome),
            },
            Fact::OwnerChanged(it) => Happening::Handoff {
                from: (&it.from).into(),
                to: (&it.to).into(),
                by: it.by.into(),
                hop: it.hop,
            },
            Fact::HandoverRequested(handover) => {
                Happening::Handover { handover: (*handover).into() }
            }
            Fact::GateOpened(gate) => Happening::Gate { gate: (*gate).into() },
            Fact::GateSettled { gate, approved } => Happening::GateSettled { id: gate.0, approved },
            Fact::RouterAnswered { best, sure } => Happening::Router { best: text(best), sure },
            Fact::TransferRefused { to, reason } => Happening::Problem {
                message: format!("The transfer to {to} was refused: {reason}"),
            },
            Fact::Problem { at, message } => {
                Happening::Problem { message: format!("{at}: {message}") }
            }
            Fact::SessionEnded => Happening::SessionEnded,
            Fact::ModelAsked { agent, purpose } => {
                let (step, index) = request();
                Happening::Model(ModelCall {
                    agent: agent.into(),
                    purpose: purpose.into(),
                    step,
                    index,
                    input_tokens: 0,
                    output_tokens: 0,
                    answer: Vec::new(),
                    failure: None,
                })
            }
            Fact::ModelAnswered(usage) => {
                let call = self.answered_model()?;
                (call.input_tokens, call.output_tokens) = (usage.input_tokens, usage.output_tokens);
                return None;
            }
            Fact::Decided(decided) => {
                let call = self.answered_model()?;
                call.answer = HistoryLine::of_answer(&decided);
                call.failure = decided.failed.then_some(match decided.not_configured {
                    true => ModelFailure::NotConfigured,
                    false => ModelFailure::NoUsableAnswer,
                });
                return None;
            }
            Fact::ToolStarted { tool, args } => {
                self.running.push((tool.clone(), self.entries.len()));
                Happening::Tool(ToolCall {
                    tool: tool.into(),
                    args: Some(*args),
                    ..ToolCall::default()
                })
            }
            Fact::ToolFinished { tool, result } => return self.finish_tool(tool, *result),
            Fact::TurnEnded(_) => {
                self.has_ended = true;
                return None;
            }
            Fact::Remembered(_) | Fact::Data(_) => return None,
        })
    }

    fn answered_model(&mut self) -> Option<&mut ModelCall> {
        self.entries.iter_mut().rev().find_map(|entry| {
            let Happening::Model(call) = &mut entry.what else { return None };
            entry.duration_ms = Some(self.duration_ms - entry.offset_ms);
            Some(call)
        })
    }

    /// The log does not say which of several calls of one tool has ended, so their results stand on their own.
    fn finish_tool(&mut self, tool: Name, outcome: Result<Value, ToolError>) -> Option<Happening> {
        let (result, error) = match outcome {
            Ok(result) => (Some(result), None),
            Err(error) => (None, Some(error.message)),
        };
        let calls: Vec<_> = self.running.extract_if(.., |(name, _)| *name == tool).collect();
        if let [(_, index)] = calls[..]
            && let TraceEntry { offset_ms, duration_ms, what: Happening::Tool(call) } =
                &mut self.entries[index]
        {
            (call.result, call.error, *duration_ms) =
                (result, error, Some(self.duration_ms - *offset_ms));
            return None;
        }
        Some(Happening::Tool(ToolCall { tool: tool.into(), args: None, result, error }))
    }
}
