use super::*;

pub(super) const LINT: Lint = Lint {
    code: "exits-as-values",
    severity: Severity::Warning,
    finds: "Three or more outcomes that all lead to one node.",
    why: "Later nodes cannot read which exit was taken, so the choice is lost.",
    help: "Let the agent write the choice to a variable in `fills`, or use one outcome with a `schema`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes() {
        let targets: Vec<_> = at.outcomes().map(|(wire, _)| wire.target()).collect();
        if let [Some(first), _, _, ..] = targets[..]
            && targets.iter().all(|target| *target == Some(first))
        {
            let message =
                format!("all {} outcomes of `{}` lead to `{first}`", targets.len(), at.name);
            findings.add(&LINT, at.path().key("exits"), message);
        }
    }
}
