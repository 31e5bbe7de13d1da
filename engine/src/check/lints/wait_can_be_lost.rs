use super::*;
use crate::format::{Interruption, Trigger};

pub(super) const LINT: Lint = Lint {
    code: "wait-can-be-lost",
    severity: Severity::Warning,
    finds: "A flow that has a `wait`, or runs one that does, and no `interruption`, in a project with routing.",
    why: "A message that is routed elsewhere ends the flow without a word, and what was to follow the wait never happens.",
    help: "Set `interruption: resume` to keep the wait, or `interruption: stop` if it may be dropped.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    let Definition { agents, flows, start, tools, .. } = project.definition;
    let is_routable = |trigger: &Option<Trigger>, examples: &[String]| {
        trigger.as_ref().and_then(Trigger::text).is_some() || !examples.is_empty()
    };
    let agents = agents.iter().filter(|(_, it)| is_routable(&it.trigger, &it.examples));
    let routed =
        flows.iter().filter(|(_, it)| !it.is_tool_flow() && is_routable(&it.trigger, &it.examples));
    let routes: Vec<&Name> =
        agents.map(|(name, _)| name).chain(routed.map(|(name, _)| name)).collect();

    let mut callers = vec![Vec::new(); flows.len()];
    for (caller, flow) in project.flows.iter().enumerate() {
        let run = flow.nodes.iter().filter_map(|at| flows.get_index_of(at.node.run.as_ref()?));
        run.for_each(|callee| callers[callee].push(caller));
    }
    // Under a flow that forbids routing, none happens. Short of that, only the outermost flow's setting counts.
    let is_open = |index: &usize| flows[*index].interruption != Some(Interruption::Never);
    let waits = |index: &usize| flows[*index].nodes.values().any(|node| node.wait.is_some());
    let waiting = (0..flows.len()).filter(waits).filter(is_open).collect();
    let at_risk =
        reach(flows.len(), waiting, |index| callers[index].iter().copied().filter(is_open));

    let handed: foldhash::HashSet<&Name> =
        tools.values().filter_map(|tool| Some(&tool.route_to_flow.as_ref()?.flow)).collect();
    for (flow, _) in project
        .flows
        .iter()
        .zip(at_risk)
        .filter(|(it, at_risk)| *at_risk && it.flow.interruption.is_none())
    {
        let is_outermost = flow.flow.trigger.is_some()
            || !flow.flow.examples.is_empty()
            || start.as_ref() == Some(flow.name)
            || handed.contains(flow.name);
        if let Some(route) = routes.iter().find(|route| is_outermost && **route != flow.name) {
            let message =
                format!("a message for `{route}` would end `{}` while it waits", flow.name);
            findings.add(&LINT, flow.path(), message).on_key();
        }
    }
}
