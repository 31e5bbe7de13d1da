use super::*;

pub(super) const LINT: Lint = Lint {
    code: "no-exits",
    severity: Severity::Error,
    finds: "An agent node with no exit.",
    why: "The flow could never go on from it.",
    help: "Add `exits` beside `agent`. For one reply and no more, write `exits: [{response: true, to: NODE}]`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes().filter(|at| at.node.exits.is_empty()) {
        findings.add(
            &LINT,
            at.path().key("exits"),
            format!("the agent node `{}` has no exit", at.name),
        );
    }
}
