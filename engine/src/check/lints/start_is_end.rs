use super::*;

pub(super) const LINT: Lint = Lint {
    code: "start-is-end",
    severity: Severity::Error,
    finds: "A flow whose `start` is an `end` node.",
    why: "The flow would be over before it had done anything.",
    help: "Start at a node that does something. For one message, use a `say` node and then the `end`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for flow in &project.flows {
        if flow.node(&flow.flow.start).is_some_and(|at| at.node.kind() == Some(Kind::End)) {
            findings.add(
                &LINT,
                flow.path().key("start"),
                format!("`{}` starts at an `end` node", flow.name),
            );
        }
    }
}
