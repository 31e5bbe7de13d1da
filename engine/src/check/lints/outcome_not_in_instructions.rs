use super::*;
use crate::check::wording::pattern;

pub(super) const LINT: Lint = Lint {
    code: "outcome-not-in-instructions",
    severity: Severity::Warning,
    finds: "An outcome for giving up, when the instructions never say when to give up.",
    why: "A model keeps trying until it is told when to stop, so the outcome is rarely taken.",
    help: "Say when, and name the outcome: \"After two wrong numbers, finish on `not_found`.\"",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    pattern!(
        WHEN_TO_STOP = r"\b(give up|giving up|stop (asking|trying)|attempts?|tries|twice|(\d+|two|three|four|five|several|few) (times|wrong|failed)|if you (still )?(cannot|can't|can not|are unable))\b"
    );
    for at in project.agent_nodes() {
        let told = at.briefs().map(|(_, text)| wording::spaced(text)).collect::<Vec<_>>().join(" ");
        for (wire, _) in at.outcomes().filter(|(_, exit)| wording::is_giving_up(exit)) {
            if !told.contains(&wording::spaced(&wire.label)) && !WHEN_TO_STOP.is_match(&told) {
                let message =
                    format!("nothing tells `{}` when to choose `{}`", at.name, wire.label);
                findings.add(&LINT, at.path_of(wire), message);
            }
        }
    }
}
