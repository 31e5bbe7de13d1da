use super::*;

pub(super) const LINT: Lint = Lint {
    code: "no-start-message",
    severity: Severity::Warning,
    finds: "A `route_to_flow` tool with no `start_message`.",
    why: "The flow does not start until the customer writes again, and they may be waiting for it.",
    help: "Add a `start_message`, so that the flow starts in the same turn.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for (name, tool) in &project.definition.tools {
        if let Some(route) =
            tool.route_to_flow.as_ref().filter(|route| route.start_message.is_none())
        {
            let message =
                format!("`{name}` starts `{}` only on the customer's next message", route.flow);
            findings.add(&LINT, Path::of("tools", name).key("route_to_flow"), message);
        }
    }
}
