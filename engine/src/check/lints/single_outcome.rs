use super::*;

pub(super) const LINT: Lint = Lint {
    code: "single-outcome",
    severity: Severity::Warning,
    finds: "An agent node whose only exit is one outcome.",
    why: "With nothing to choose between, the model may take it too early, or keep the customer here for ever.",
    help: "To go on after one reply, use a response exit: `{response: true, to: NODE}`. Otherwise add an outcome for when it does not work out.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes().filter(|at| at.node.exits.len() == 1) {
        for (wire, _) in at.outcomes() {
            findings.add(
                &LINT,
                at.path_of(wire),
                format!("`{}` is the only exit of `{}`", wire.label, at.name),
            );
        }
    }
}
