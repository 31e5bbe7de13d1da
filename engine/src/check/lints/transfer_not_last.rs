use super::*;

pub(super) const LINT: Lint = Lint {
    code: "transfer-not-last",
    severity: Severity::Error,
    finds: "A way out of a `transfer` node.",
    why: "A transfer ends the flow, so nothing after it runs.",
    help: "Remove the way out, and put what it led to before the transfer.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.nodes().filter(|at| at.node.kind() == Some(Kind::Transfer)) {
        for key in at.node.way_keys() {
            findings
                .add(&LINT, at.path().key(key), format!("the transfer `{}` has `{key}`", at.name))
                .on_key();
        }
    }
}
