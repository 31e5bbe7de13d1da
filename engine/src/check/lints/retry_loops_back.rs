use super::*;

pub(super) const LINT: Lint = Lint {
    code: "retry-loops-back",
    severity: Severity::Warning,
    finds: "An `on_error`, or an outcome for retrying or giving up, that leads straight back to its own node.",
    why: "No outcome counts attempts, and coming back resets `node.turns`, so the loop has no end.",
    help: "Lead it onward, to a `handover` or an `end`. An agent node asks again by itself; for a ceiling, add a selector `if: node.turns >= 3`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for flow in &project.flows {
        for (index, at) in flow.nodes.iter().enumerate().filter(|(_, at)| at.node.agent.is_some()) {
            let comes_back = |wire: &&Wire| {
                let onward =
                    std::iter::successors(flow.target(wire), |node| flow.straight_on(*node));
                onward.take(MAX_DETOUR).any(|node| node == index)
            };
            let retries = at
                .outcomes()
                .filter(|(_, exit)| wording::is_retry(exit) || wording::is_giving_up(exit));
            let failures = at.wires.iter().filter(|wire| wire.sort == Sort::Error);
            for wire in retries.map(|(wire, _)| wire).chain(failures).filter(comes_back) {
                findings.add(
                    &LINT,
                    at.path_of(wire),
                    format!("`{}` leads back to `{}`", wire.label, at.name),
                );
            }
        }
    }
}

/// How many `say` and `set` nodes are followed.
const MAX_DETOUR: usize = 8;
