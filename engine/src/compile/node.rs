//! Compiles each kind of node.

use serde_json::json;

use super::{Compiler, flow::Site};
use crate::{
    answer::Question,
    check::{
        Path,
        codes::{CONFLICTING_KEYS, INVALID_VALUE, MISSING_KEY, UNKNOWN_VARIABLE, UNWIRED_EXIT},
    },
    format,
    outline::Wire,
    project::{
        AgentNode, AskNode, CallNode, EndNode, HandoverNode, Node, NodeKind, Sharing, VariableId,
        WaitNode,
    },
};

const DEFAULT_ATTEMPTS: u32 = 3;

impl<'a> Compiler<'a> {
    pub(super) fn node(&mut self, node: &'a format::Node, site: &Site) -> Node {
        if let (Some(first), Some(second)) = (node.kind(), node.kinds().nth(1)) {
            let message =
                format!("`{}` has both `{}` and `{}`", site.name, first.key(), second.key());
            self.findings.add(&CONFLICTING_KEYS, site.path.key(second.key()), message).on_key();
        }
        Node {
            name: site.name.clone(),
            kind: self.kind(node, site),
            on_error: self.optional_edge("on_error", &node.on_error, site),
        }
    }

    /// Any key may stand in a `set`, so reading cannot tell that a way out was indented too far.
    fn set_variable(&mut self, name: &str, path: Path) -> VariableId {
        if !format::Kind::is_way_out(name) || self.definition.variables.contains_key(name) {
            return self.variable_id(name, path);
        }
        self.findings
            .add(&UNKNOWN_VARIABLE, path, format!("`{name}` belongs beside `set`"))
            .help(format!("Indent `{name}` as far as `set`, outside any braces of `set`."))
            .on_key();
        VariableId(0)
    }

    fn meaning(&self, ask: &format::Ask) -> Question {
        let Some(variable) = self.variables.get(&ask.into) else { return Question::default() };
        let description = variable.schema.json["description"].as_str();
        Question::new(&ask.into, &variable.reader, ask.text.texts().chain(description))
    }

    fn kind(&mut self, node: &'a format::Node, site: &Site) -> NodeKind {
        use format::Node as Keys;
        let path = &site.path.key(node.kind().map_or("", format::Kind::key));
        let next = |compiler: &mut Self| compiler.required_edge("next", &node.next, site);
        match node {
            Keys { ask: Some(ask), .. } => NodeKind::Ask(Box::new(AskNode {
                question: self.full_message(Some(&ask.text), &ask.buttons, &ask.channel, path),
                into: self.variable_id(&ask.into, path.key("into")),
                meaning: self.meaning(ask),
                retry: self.optional_message(&ask.retry, path, "retry"),
                attempts: ask.attempts.unwrap_or(DEFAULT_ATTEMPTS),
                timeout: self.deadline(&ask.timeout, path, "timeout"),
                understand: ask.understand,
                exits: self.exits(node, site),
                next: next(self),
                on_give_up: self.optional_edge("on_give_up", &node.on_give_up, site),
                on_timeout: self.optional_edge("on_timeout", &node.on_timeout, site),
            })),
            Keys { agent: Some(step), .. } => {
                if node.on_error.is_none() && site.flow.on_error.is_none() {
                    let message = format!("the agent node `{}` has no `on_error`", site.name);
                    self.findings
                        .add(&UNWIRED_EXIT, site.path.key("on_error"), message)
                        .help("Add `on_error` to the node or to its flow: it is taken when the model fails.");
                }
                NodeKind::Agent(AgentNode {
                    brain: self.brain(
                        format!("{}.{}", site.flow_name, site.name).into(),
                        step,
                        path,
                    ),
                    needs_reply: step.needs_reply,
                    exits: self.exits(node, site),
                })
            }
            Keys { branch: Some(arms), .. } => NodeKind::Branch {
                arms: (arms.iter().enumerate())
                    .map(|(at, arm)| {
                        (
                            self.condition(&arm.condition, &path.index(at)),
                            self.edge(&Wire::arm(at, arm), site),
                        )
                    })
                    .collect(),
                otherwise: self.required_edge("else", &node.otherwise, site),
            },
            Keys { call: Some(call), .. } => {
                let args = self.value(call.args.as_ref().unwrap_or(&json!({})), &path.key("args"));
                if call
                    .args
                    .as_ref()
                    .is_some_and(|written| !written.is_object() && !args.is_expression())
                {
                    self.findings.add(
                        &INVALID_VALUE,
                        path.key("args"),
                        "expected a map, or one `{{ expression }}`",
                    );
                }
                NodeKind::Call(CallNode {
                    tool: self.tool_id(&call.tool, path.key("tool")),
                    args,
                    into: call.into.as_ref().map(|name| self.variable_id(name, path.key("into"))),
                    next: next(self),
                })
            }
            Keys { run: Some(flow), .. } => {
                NodeKind::Run { flow: self.flow_id(flow, path.clone()), next: next(self) }
            }
            Keys { wait: Some(wait), .. } => {
                if wait.duration.is_none() && wait.event.is_none() {
                    self.findings
                        .add(&MISSING_KEY, path.clone(), "`wait` has nothing to wait for")
                        .help("Add `for`, `event`, or both.");
                }
                NodeKind::Wait(WaitNode {
                    duration: self.deadline(&wait.duration, path, "for"),
                    event: wait.event.clone(),
                    next: next(self),
                    on_timeout: self.optional_edge("on_timeout", &node.on_timeout, site),
                })
            }
            Keys { handover: Some(handover), .. } => NodeKind::Handover(HandoverNode {
                queue: self.optional_template(&handover.queue, path, "queue"),
                note: self.optional_template(&handover.note, path, "note"),
                timeout: self.deadline(&handover.timeout, path, "timeout"),
                next: next(self),
                on_timeout: self.optional_edge("on_timeout", &node.on_timeout, site),
            }),
            Keys { transfer: Some(transfer), .. } => NodeKind::Transfer {
                to: self.agent_id(&transfer.to, path.key("to")),
                history: transfer.history.unwrap_or(Sharing::Full),
            },
            Keys { result: Some(value), .. } => NodeKind::Result(self.value(value, path)),
            Keys { end: Some(end), .. } => NodeKind::End(EndNode {
                outcome: end.outcome.clone(),
                say: self.optional_message(&end.say, path, "say"),
                result: end.result.as_ref().map(|value| self.value(value, &path.key("result"))),
                schema: end
                    .schema
                    .as_ref()
                    .map(|json| self.schema(json.clone(), &path.key("schema"))),
            }),
            Keys { set: Some(writes), .. } => NodeKind::Set {
                writes: (writes.iter())
                    .map(|(name, value)| {
                        (
                            self.set_variable(name, path.key(name)),
                            self.value(value, &path.key(name)),
                        )
                    })
                    .collect(),
                next: next(self),
            },
            Keys { say: Some(message), .. } => {
                NodeKind::Say { message: self.message(message, path), next: next(self) }
            }
            _ => {
                self.findings.add(&MISSING_KEY, site.path.clone(), format!("the node `{}` does nothing", site.name)).on_key().help(
                    "Give it one of `say`, `ask`, `set`, `branch`, `call`, `agent`, `run`, `wait`, `handover`, \
                     `transfer`, `result` and `end`.",
                );
                NodeKind::Result(Default::default())
            }
        }
    }
}
