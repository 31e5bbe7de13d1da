//! What the runtime counts and times.

use std::time::Duration;

use metrics::{Counter, Histogram, NoopRecorder, counter, gauge, histogram, with_local_recorder};
use serde_json::Value;
use tracing::Span;
use turnwise_engine::{
    Fact,
    model::{Decision, ModelError, ModelRequest},
    tool::{FailureKind, ToolError, ToolRequest},
};

use super::{conversation_hash, tally::Tally};
use crate::{Error, runtime::Runtime};

/// Those that every turn touches are looked up once, when the runtime starts.
pub(crate) struct Metrics {
    reports: bool,
    turns: Counter,
    turn_seconds: Histogram,
    hops: Counter,
    refused_transfers: Counter,
    pub duplicates: Counter,
    pub panics: Counter,
    pub store_errors: Counter,
    pub tally: Tally,
}

impl Metrics {
    pub fn new(reports: bool) -> Metrics {
        let register = || Metrics {
            reports,
            turns: counter!("turnwise_turns_total"),
            turn_seconds: histogram!("turnwise_turn_duration_seconds"),
            hops: counter!("turnwise_hops_total"),
            refused_transfers: counter!("turnwise_transfers_refused_total"),
            duplicates: counter!("turnwise_duplicate_inputs_total"),
            panics: counter!("turnwise_panics_total"),
            store_errors: counter!("turnwise_store_errors_total"),
            tally: Tally::new(reports),
        };
        if reports { register() } else { with_local_recorder(&NoopRecorder, register) }
    }

    /// Counts what a stored step did.
    pub fn observe(&self, conversation: &str, facts: &[Fact]) {
        self.tally.add(facts);
        for fact in facts {
            match fact {
                Fact::OwnerChanged(change) if change.hop.is_some() => self.hops.increment(1),
                Fact::TransferRefused { .. } => self.refused_transfers.increment(1),
                Fact::Problem { at, .. } => {
                    if self.reports {
                        counter!("turnwise_problems_total", "at" => at.to_string()).increment(1);
                    }
                    let conversation = conversation_hash(conversation);
                    tracing::warn!(conversation, %at, "something went wrong; the conversation's trace says what");
                }
                _ => {}
            }
        }
    }

    /// Runs in the call's span.
    pub fn model_answered(
        &self,
        request: &ModelRequest,
        decision: &Result<Decision, ModelError>,
        took: Duration,
    ) {
        let span = Span::current();
        let agent = || request.agent.to_string();
        let outcome = match decision {
            Ok(Decision { usage, .. }) => {
                span.record("gen_ai.usage.input_tokens", usage.input_tokens.cast_signed());
                span.record("gen_ai.usage.output_tokens", usage.output_tokens.cast_signed());
                if self.reports {
                    counter!("turnwise_tokens_total", "agent" => agent(), "type" => "input")
                        .increment(usage.input_tokens);
                    counter!("turnwise_tokens_total", "agent" => agent(), "type" => "output")
                        .increment(usage.output_tokens);
                }
                "ok"
            }
            Err(error) => {
                tracing::warn!(agent = %request.agent, %error, "a model call failed");
                failed(&span, if *error == ModelError::Timeout { "timeout" } else { "error" })
            }
        };
        if self.reports {
            histogram!("turnwise_model_call_duration_seconds", "agent" => agent(), "outcome" => outcome).record(took);
        }
    }

    /// Runs in the call's span.
    pub fn tool_finished(
        &self,
        request: &ToolRequest,
        result: &Result<Value, ToolError>,
        took: Duration,
    ) {
        let outcome = result.as_ref().err().map_or("ok", |error| {
            let kind = match error.kind {
                FailureKind::Refused => "refused",
                FailureKind::Timeout => "timeout",
                FailureKind::Unknown => "unknown",
                FailureKind::Error => "error",
            };
            failed(&Span::current(), kind)
        });
        if self.reports {
            let tool = request.tool().name.to_string();
            histogram!("turnwise_tool_call_duration_seconds", "tool" => tool, "outcome" => outcome)
                .record(took);
        }
    }

    pub fn turn_ended(&self, took: Duration) {
        self.turns.increment(1);
        self.turn_seconds.record(took);
    }

    pub fn refused(&self, error: &Error) {
        let reason = match error {
            Error::Busy => "busy",
            Error::Overloaded => "overloaded",
            Error::Unavailable(_) | Error::Stopped => "unavailable",
            Error::Setup(_) | Error::Internal(_) => "internal",
            Error::Invalid(_) | Error::NotFound | Error::Conflict(_) | Error::TooLarge(_) => {
                "invalid"
            }
        };
        if self.reports {
            counter!("turnwise_inputs_refused_total", "reason" => reason).increment(1);
        }
    }
}

impl Runtime {
    /// Brings up to date the metrics that are too costly to keep so at every step.
    pub(crate) async fn publish_metrics(&self) {
        if !self.metrics.reports {
            return;
        }
        let load = self.directory.load();
        self.metrics.tally.publish();
        gauge!("turnwise_sessions").set(load.sessions.get() as f64);
        gauge!("turnwise_queue_depth", "queue" => "inputs").set(load.inputs.get() as f64);
        gauge!("turnwise_queue_depth", "queue" => "timers").set(load.chores.get() as f64);
        if self.settings.outbox.is_some()
            && let Ok(entries) = self.store().outbox_len().await
        {
            gauge!("turnwise_queue_depth", "queue" => "outbox").set(entries as f64);
        }
    }
}

fn failed(span: &Span, kind: &'static str) -> &'static str {
    span.record("error.type", kind).record("otel.status_code", "error");
    kind
}
