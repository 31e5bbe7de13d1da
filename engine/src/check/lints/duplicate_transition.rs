use super::*;

pub(super) const LINT: Lint = Lint {
    code: "duplicate-transition",
    severity: Severity::Error,
    finds: "Two unnamed outcomes or two selector exits to one node, or two exits for one tool.",
    why: "Such an exit is named after its target or its tool, so the two would have one name.",
    help: "Merge them into one exit, or give each outcome a name.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.nodes() {
        for (first, wire, exit) in at.repeated_exits() {
            let message = match (wire.sort, exit.target()) {
                (Sort::Tool, _) => format!("an exit for the tool `{}`", wire.label),
                (Sort::Selector, Some(to)) => format!("a selector exit to `{to}`"),
                (Sort::Ai, Some(to)) if first.outcome.is_none() && exit.outcome.is_none() => {
                    format!("an unnamed outcome to `{to}`")
                }
                _ => continue,
            };
            findings.add(&LINT, at.path_of(wire), format!("`{}` already has {message}", at.name));
        }
    }
}
