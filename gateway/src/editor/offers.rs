//! What a menu may offer. Each choice is tried on the checker, so the editor has no rules of its own.

use serde_json::{Value, json};
use turnwise_engine::{check::Diagnostic, format::Definition, load::Checked};

use super::{Step, path::make};

/// The findings that only taking the choice back would mend. Others just say that there is more to fill in.
const FORBIDDING: [&str; 11] = [
    "agent-only-tool",
    "conflicting-keys",
    "duplicate-response-exit",
    "misplaced-way-out",
    "next-on-agent",
    "not-in-tool-flow",
    "result-outside-tool-flow",
    "too-many-outcomes",
    "tool-not-attached",
    "transfer-not-last",
    "wrong-flow-kind",
];

/// Whether each of the values may stand at `path`.
pub fn allowed(definition: &Definition, path: &[Step], values: Vec<Value>) -> Vec<bool> {
    // These rules look at one node at a time, and a large project has thousands.
    let mut near = definition.clone();
    for (flow_name, flow) in &mut near.flows {
        flow.nodes.retain(
            |name, _| matches!(path, [_, flow, _, node, ..] if flow.is(flow_name) && node.is(name)),
        );
    }
    let near = json!(near);
    let known = forbidden(near.clone()).unwrap_or_default();
    let is_known = |found: &Diagnostic| {
        known.iter().any(|known| known.path == found.path && known.message == found.message)
    };
    let tried = |value| {
        let mut project = near.clone();
        *make(&mut project, path)? = value;
        forbidden(project)
    };
    values
        .into_iter()
        .map(|value| tried(value).is_some_and(|all| all.iter().all(is_known)))
        .collect()
}

fn forbidden(project: Value) -> Option<Vec<Diagnostic>> {
    let mut findings =
        Checked::definition(serde_json::from_value(project).ok()?).report.diagnostics;
    findings.retain(|found| FORBIDDING.contains(&found.code));
    Some(findings)
}
