use super::*;

pub(super) const LINT: Lint = Lint {
    code: "result-outside-tool-flow",
    severity: Severity::Error,
    finds: "A `result` node in a conversational flow.",
    why: "No agent is waiting for its value.",
    help: "Use `end: {result: …}`, or give the flow `kind: tool`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.nodes().filter(|at| at.node.result.is_some() && !at.flow.is_tool_flow()) {
        findings
            .add(&LINT, at.path().key("result"), format!("`{}` is not a tool flow", at.flow_name))
            .on_key();
    }
}
