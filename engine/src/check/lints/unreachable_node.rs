use super::*;
use crate::check::nearest;

pub(super) const LINT: Lint = Lint {
    code: "unreachable-node",
    severity: Severity::Warning,
    finds: "A node that no path from its flow's `start` leads to.",
    why: "It never runs, which often means that a way out names the wrong node.",
    help: "Wire it, or remove it.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for flow in &project.flows {
        let Some(start) = flow.index(&flow.flow.start) else { continue };
        let shared =
            flow.flow.wires().flat_map(Wire::and_declined).filter_map(|wire| flow.target(&wire));
        let targets =
            |index: usize| flow.nodes[index].wires.iter().filter_map(|wire| flow.target(wire));
        let reached = reach(flow.nodes.len(), shared.chain([start]).collect(), targets);
        let nodes = || flow.nodes.iter().zip(&reached);
        // A misspelt or unreadable way out has its own finding, and would make all that follows it look unreachable.
        let named = nodes()
            .filter(|(_, reached)| **reached)
            .flat_map(|(at, _)| &at.wires)
            .filter_map(Wire::target);
        let unreached =
            || nodes().filter(|(_, reached)| !**reached).map(|(at, _)| at.name.as_str());
        if named
            .filter(|name| flow.index(name).is_none())
            .take(10)
            .any(|name| name.is_empty() || nearest(name, unreached()).is_some())
        {
            continue;
        }
        for (at, _) in nodes().filter(|(_, reached)| !**reached) {
            findings.add(&LINT, at.path(), format!("nothing leads to `{}`", at.name)).on_key();
        }
    }
}
