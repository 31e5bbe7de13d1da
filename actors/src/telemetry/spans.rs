//! A turn's spans, named after OpenTelemetry's conventions for generative AI.

use std::time::{Duration, Instant};

use tracing::{Span, field::Empty, info_span};
use turnwise_engine::{Fact, Owner};

use super::conversation_hash;
use crate::node::Call;

/// A turn that is under way.
pub(crate) struct Turn {
    began: Instant,
    /// `None` while nobody collects spans.
    spans: Option<Box<Spans>>,
}

struct Spans {
    /// The node that the conversation is at. It is declared first, so that it ends before its turn.
    node: Option<Span>,
    turn: Span,
}

impl Turn {
    pub fn begin(conversation: &str) -> Turn {
        let turn = info_span!(
            parent: None,
            "turn",
            gen_ai.conversation.id = conversation_hash(conversation),
            turnwise.owner = Empty,
            turnwise.status = Empty,
        );
        Turn {
            began: Instant::now(),
            spans: (!turn.is_disabled()).then(|| Box::new(Spans { node: None, turn })),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// The span that calls belong under.
    pub fn parent(&self) -> Option<&Span> {
        self.spans.as_ref().map(|spans| spans.node.as_ref().unwrap_or(&spans.turn))
    }

    /// Follows a stored fact. One from a tool flow comes with that flow's span.
    #[inline]
    pub fn follow(&mut self, fact: &Fact, tool_flow: Option<&Span>) {
        let Some(Spans { node: current, turn }) = self.spans.as_deref_mut() else { return };
        if let (Fact::Took { exit, .. }, Some(left), None) = (fact, &current, tool_flow) {
            left.record("turnwise.exit", exit.as_str());
        }
        match fact {
            Fact::Began { flow, node } | Fact::Took { flow, to: node, .. } => {
                let span = info_span!(
                    parent: tool_flow.unwrap_or(turn),
                    "node",
                    otel.name = format!("node {flow}.{node}"),
                    turnwise.flow = flow.as_str(),
                    turnwise.node = node.as_str(),
                    turnwise.exit = Empty,
                );
                if tool_flow.is_none() {
                    *current = Some(span);
                }
            }
            Fact::Ended(_) if tool_flow.is_none() => *current = None,
            Fact::OwnerChanged(change) if change.hop.is_some() => {
                let (from, to, hop) =
                    (change.from.name(), change.to.name(), change.hop.map(i64::from));
                drop(match change.to {
                    Owner::Flow(_) => info_span!(parent: &*turn, "Handoff to Flow", from, to, hop),
                    _ => info_span!(parent: &*turn, "Handoff to Agent", from, to, hop),
                });
            }
            Fact::TurnEnded(end) => {
                turn.record("turnwise.owner", end.owner.name());
                turn.record("turnwise.status", end.status.map(|status| status.as_str()));
            }
            _ => {}
        }
    }
}

pub(crate) fn call_span(parent: Option<&Span>, call: &Call) -> Span {
    let Some(parent) = parent.filter(|parent| !parent.is_disabled()) else { return Span::none() };
    match call {
        Call::Model(request, _) => info_span!(
            parent: parent,
            "chat",
            otel.kind = "client",
            otel.status_code = Empty,
            "error.type" = Empty,
            gen_ai.operation.name = "chat",
            gen_ai.agent.name = request.agent.as_str(),
            gen_ai.provider.name = Empty,
            gen_ai.request.model = Empty,
            gen_ai.response.model = Empty,
            gen_ai.usage.input_tokens = Empty,
            gen_ai.usage.output_tokens = Empty,
        ),
        Call::Tool(request) => info_span!(
            parent: parent,
            "execute_tool",
            otel.name = format!("execute_tool {}", request.tool().name),
            otel.status_code = Empty,
            "error.type" = Empty,
            gen_ai.operation.name = "execute_tool",
            gen_ai.tool.name = request.tool().name.as_str(),
        ),
        Call::Router(_) => info_span!(parent: parent, "route"),
    }
}

pub(crate) fn tool_flow_span(parent: Option<&Span>, flow: &str) -> Span {
    parent.map_or_else(
        Span::none,
        |parent| info_span!(parent: parent, "Execute Tool Flow", turnwise.flow = flow),
    )
}
