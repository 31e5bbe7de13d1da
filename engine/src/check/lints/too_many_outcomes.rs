use super::*;

pub(super) const LINT: Lint = Lint {
    code: "too-many-outcomes",
    severity: Severity::Error,
    finds: "An agent node with more than five outcomes.",
    why: "A model chooses less reliably with each further option.",
    help: "Route in two levels: one node picks the topic, and a node for each topic picks the case. Or let the agent write a variable in `fills`, leave by one outcome, and test the variable in a `branch`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes() {
        let count = at.outcomes().count();
        if count > MAX_OUTCOMES {
            let message =
                format!("`{}` has {count} outcomes, and may have {MAX_OUTCOMES}", at.name);
            findings.add(&LINT, at.path().key("exits"), message);
        }
    }
}

const MAX_OUTCOMES: usize = 5;
