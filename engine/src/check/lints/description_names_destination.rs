use super::*;
use crate::check::wording::pattern;

pub(super) const LINT: Lint = Lint {
    code: "description-names-destination",
    severity: Severity::Warning,
    finds: "An outcome's description that says where the flow goes next.",
    why: "The model does not know the flow. It needs to know when the outcome applies.",
    help: "Describe what the customer has said or done. `to` alone decides where it leads.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    // A clause that begins with a move. "The customer wants to go to a shop" has a subject, and is a condition.
    pattern!(
        MOVE = r"(^|[,.;:(] ?| - |\b(then|so|and then|should|must|will|use (this|it) to|(this|which) (exit |outcome )?) ?)(go(es)?|rout(e|es)|mov(e|es)|proceeds?|continues?|jumps?|leads?|sends?|takes?|transfers?|hands?|pass(es)?|forwards?|redirects?|escalates?|switch(es)?|advances?|exits?|skips?|directs?)( (them|it|him|her|the (customer|user|caller|conversation|call|chat)))?( (on|over|off|back|ahead|straight|directly))* (to|into|with the)\b|->|→|\bnext (step|node|stop)\b|\bthe \w+( \w+)? node\b"
    );
    for flow in &project.flows {
        for at in flow.agent_nodes() {
            for (wire, exit) in at.outcomes() {
                let text = description(exit).to_lowercase();
                let is_node = |word: &str| {
                    word.contains('_')
                        && word != wire.label
                        && flow.index(word).is_some()
                        && !project.declares(word)
                };
                if MOVE.is_match(&text) || wording::words(&text).any(is_node) {
                    let message =
                        format!("the description of `{}` says where to go, not when", wire.label);
                    findings.add(&LINT, at.path_of(wire).key("description"), message);
                }
            }
        }
    }
}
