use super::*;

pub(super) const LINT: Lint = Lint {
    code: "missing-description",
    severity: Severity::Error,
    finds: "An outcome with no description.",
    why: "The description is all that tells the model when to choose it.",
    help: "Add a `description` of what the customer has said or done by then.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes() {
        for (wire, _) in at.outcomes().filter(|(_, exit)| description(exit).is_empty()) {
            findings.add(
                &LINT,
                at.path_of(wire),
                format!("the outcome `{}` has no description", wire.label),
            );
        }
    }
}
