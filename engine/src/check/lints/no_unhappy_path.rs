use super::*;

pub(super) const LINT: Lint = Lint {
    code: "no-unhappy-path",
    severity: Severity::Warning,
    finds: "An agent node whose outcomes all assume that things go well.",
    why: "A customer who refuses, or wants something else, is kept here or pushed into an outcome that does not fit.",
    help: "Add an outcome for when none of the others fits, or a selector such as `if: node.turns >= 4`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in
        project.agent_nodes().filter(|at| at.node.exits.len() > 1 && at.outcomes().next().is_some())
    {
        let lets_go = |(wire, exit): (&Wire, &Exit)| match wire.sort {
            Sort::Ai => wording::is_unhappy(exit) || !wording::is_english(description(exit)),
            sort => sort != Sort::Tool,
        };
        if !at.exits().any(lets_go) {
            let message = format!(
                "no exit of `{}` is for a customer who refuses or wants something else",
                at.name
            );
            findings.add(&LINT, at.path().key("exits"), message);
        }
    }
}
