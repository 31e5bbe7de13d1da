use super::*;

pub(super) const LINT: Lint = Lint {
    code: "duplicate-response-exit",
    severity: Severity::Error,
    finds: "A second response exit on one node.",
    why: "The first is taken after every reply, so the second never is.",
    help: "Keep one, and choose between the paths in a `branch` after it.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes() {
        for (wire, _) in at.exits().filter(|(wire, _)| wire.sort == Sort::Response).skip(1) {
            findings.add(
                &LINT,
                at.path_of(wire),
                format!("`{}` already has a response exit", at.name),
            );
        }
    }
}
