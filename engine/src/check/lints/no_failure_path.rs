use super::*;

pub(super) const LINT: Lint = Lint {
    code: "no-failure-path",
    severity: Severity::Error,
    finds: "An agent node's `on_error` from which no path reaches an `end`, `handover`, `transfer` or `result`.",
    why: "When the model fails, the customer would be caught in a loop.",
    help: "Lead `on_error` to a node that apologises, and from there to a `handover` or an `end`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for flow in project.flows.iter().filter(|flow| flow.agent_nodes().next().is_some()) {
        let mut sources = vec![Vec::new(); flow.nodes.len()];
        let mut finishes = Vec::new();
        for (index, at) in flow.nodes.iter().enumerate() {
            let targets: Vec<_> = at.wires.iter().map(|wire| flow.target(wire)).collect();
            // A way that is broken or missing has its own finding, and may be the one that was meant to finish.
            if at.node.kind() == Some(Kind::Handover)
                || targets.is_empty()
                || targets.contains(&None)
            {
                finishes.push(index);
            }
            targets.into_iter().flatten().for_each(|target| sources[target].push(index));
        }
        let can_finish = reach(flow.nodes.len(), finishes, |index| sources[index].iter().copied());
        for at in flow.agent_nodes() {
            if at
                .on_error()
                .and_then(|name| flow.index(name))
                .is_some_and(|target| !can_finish[target])
            {
                let message = format!("after `{}` fails, the flow can never finish", at.name);
                findings.add(&LINT, at.path().key("on_error"), message);
            }
        }
    }
}
