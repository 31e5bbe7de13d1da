use super::*;

pub(super) const LINT: Lint = Lint {
    code: "missing-result",
    severity: Severity::Warning,
    finds: "A tool flow that can finish at an `end` node.",
    why: "The agent is told only that the flow returned no answer.",
    help: "Finish with a `result` node, even if only to say that nothing was found.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.nodes().filter(|at| at.node.end.is_some() && at.flow.is_tool_flow()) {
        let message = format!("the tool flow `{}` ends here without a `result` node", at.flow_name);
        findings.add(&LINT, at.path().key("end"), message).on_key();
    }
}
