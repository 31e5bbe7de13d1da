use super::*;

pub(super) const LINT: Lint = Lint {
    code: "next-on-agent",
    severity: Severity::Error,
    finds: "`next` on an agent node.",
    why: "An agent node leaves only by its exits, so `next` would never be taken.",
    help: "To go on after one reply, write `exits: [{response: true, to: NODE}]`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes().filter(|at| at.node.next.is_some()) {
        findings
            .add(&LINT, at.path().key("next"), format!("the agent node `{}` has a `next`", at.name))
            .on_key();
    }
}
