use super::*;

pub(super) const LINT: Lint = Lint {
    code: "failure-looks-like-success",
    severity: Severity::Warning,
    finds: "An `on_error` that goes straight to where a good outcome goes.",
    why: "When the model fails, the flow would go on as if the customer had agreed.",
    help: "Give `on_error` a node of its own, which says that something went wrong.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for flow in &project.flows {
        for at in flow.agent_nodes() {
            let Some(target) = at.on_error().and_then(|name| flow.node(name)) else { continue };
            if matches!(target.node.kind(), Some(Kind::Handover | Kind::Transfer)) {
                continue;
            }
            let is_good = |wire: &Wire, exit| {
                wire.sort == Sort::Tool || wire.sort == Sort::Ai && !wording::is_unhappy(exit)
            };
            if let Some((wire, _)) = at
                .exits()
                .find(|(wire, exit)| wire.target() == Some(target.name) && is_good(wire, exit))
            {
                let message = format!(
                    "a failure of `{}` goes to `{}`, as `{}` does",
                    at.name, target.name, wire.label
                );
                findings.add(&LINT, at.path().key("on_error"), message);
            }
        }
    }
}
