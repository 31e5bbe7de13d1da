use super::*;
use crate::check::one_of;

pub(super) const LINT: Lint = Lint {
    code: "misplaced-way-out",
    severity: Severity::Error,
    finds: "A way out that this kind of node does not have.",
    why: "It would never be taken.",
    help: "Remove it.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.nodes() {
        // `transfer-not-last` and `next-on-agent` explain their cases better.
        let Some(kind) = at.node.kind().filter(|kind| *kind != Kind::Transfer) else { continue };
        let misplaced =
            |key: &&str| !kind.ways_out().contains(key) && (kind, *key) != (Kind::Agent, "next");
        for key in at.node.way_keys().filter(misplaced) {
            let finding = findings
                .add(&LINT, at.path().key(key), format!("`{}` nodes have no `{key}`", kind.key()))
                .on_key();
            if !kind.ways_out().is_empty() {
                finding.help(format!(
                    "A way out of this node is {}.",
                    one_of(kind.ways_out().iter().copied())
                ));
            }
        }
    }
}
