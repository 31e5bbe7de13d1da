use super::*;

pub(super) const LINT: Lint = Lint {
    code: "agent-only-tool",
    severity: Severity::Error,
    finds: "A `call` node whose tool is a `route_to_flow` or a `run_flow`.",
    why: "These tools act for an agent, and there is none here.",
    help: "Use a `run` node to run one flow from another.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.nodes() {
        let Some(call) = &at.node.call else { continue };
        let tool = project.definition.tools.get(&call.tool);
        if tool.is_some_and(|tool| tool.route_to_flow.is_some() || tool.run_flow.is_some()) {
            findings.add(
                &LINT,
                at.path().key("call").key("tool"),
                format!("only an agent can use `{}`", call.tool),
            );
        }
    }
}
