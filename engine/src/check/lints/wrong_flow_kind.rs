use super::*;

pub(super) const LINT: Lint = Lint {
    code: "wrong-flow-kind",
    severity: Severity::Error,
    finds: "A tool flow where a conversational one is needed, or the other way round.",
    why: "A tool flow cannot talk with the customer, and a conversational flow returns no result to an agent.",
    help: "Use `run_flow` for a flow with `kind: tool`, and `route_to_flow` for any other.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    let Definition { flows, tools, start, agents, .. } = project.definition;
    let is_tool_flow = |name: &Name| flows.get(name).map(Flow::is_tool_flow);
    for (name, tool) in tools {
        if let Some(route) =
            tool.route_to_flow.as_ref().filter(|route| is_tool_flow(&route.flow) == Some(true))
        {
            let path = Path::of("tools", name).key("route_to_flow").key("flow");
            findings.add(&LINT, path, format!("`{}` is a tool flow", route.flow));
        }
        if let Some(run) =
            tool.run_flow.as_ref().filter(|run| is_tool_flow(run.flow()) == Some(false))
        {
            let path = Path::of("tools", name).key("run_flow").key("flow");
            findings.add(&LINT, path, format!("`{}` is not a tool flow", run.flow()));
        }
    }
    if let Some(start) = start
        .as_ref()
        .filter(|start| is_tool_flow(start) == Some(true) && !agents.contains_key(*start))
    {
        findings
        .add(&LINT, Path::default().key("start"), format!("the tool flow `{start}` cannot own a session"))
        .help("Start with an agent that has a `run_flow` tool for it. To try it alone, use `chat --start`.");
    }
    for flow in
        project.flows.iter().filter(|flow| flow.flow.is_tool_flow() && flow.flow.trigger.is_some())
    {
        findings
            .add(
                &LINT,
                flow.path().key("trigger"),
                format!("nothing can be routed to the tool flow `{}`", flow.name),
            )
            .help(
                "Remove the trigger. The `description` of its `run_flow` tool says when to run it.",
            )
            .on_key();
    }
}
