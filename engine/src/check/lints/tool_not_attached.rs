use super::*;

pub(super) const LINT: Lint = Lint {
    code: "tool-not-attached",
    severity: Severity::Error,
    finds: "A tool exit whose tool is not among the node's `tools`.",
    why: "The agent cannot call the tool, so the exit is never taken.",
    help: "Add the tool to `tools`, under `agent`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes() {
        for (wire, _) in at.exits().filter(|(wire, _)| wire.sort == Sort::Tool) {
            let serves = |name: &Name| {
                let server = project.definition.tools.get(name).and_then(|tool| tool.mcp.as_ref());
                server.is_some_and(|server| server.only.contains(&wire.label))
            };
            if !at.tools().any(|tool| *tool == wire.label || serves(tool)) {
                let message = format!("`{}` is not a tool of `{}`", wire.label, at.name);
                findings.unknown(
                    &LINT,
                    at.path_of(wire).key("tool"),
                    message,
                    &wire.label,
                    at.tools().map(Name::as_str),
                );
            }
        }
    }
}
