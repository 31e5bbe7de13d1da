use super::*;

pub(super) const LINT: Lint = Lint {
    code: "duplicate-outcome",
    severity: Severity::Warning,
    finds: "Two outcomes of a node whose names are the same in snake case.",
    why: "Only the first is offered, so the second is never taken.",
    help: "Rename one, or merge their descriptions into one outcome.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes() {
        for (first, wire, exit) in at.repeated_exits().filter(|(_, wire, _)| wire.sort == Sort::Ai)
        {
            if first.outcome.is_some() || exit.outcome.is_some() {
                let message = format!("`{}` already has an outcome `{}`", at.name, wire.label);
                findings.add(&LINT, at.path_of(wire).key("outcome"), message);
            }
        }
    }
}
