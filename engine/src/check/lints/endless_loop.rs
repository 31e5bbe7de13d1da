use super::*;

pub(super) const LINT: Lint = Lint {
    code: "endless-loop",
    severity: Severity::Warning,
    finds: "A circle of `say` and `set` nodes.",
    why: "Nothing in it waits or chooses, so the flow runs until `node_steps` is used up, and fails.",
    help: "Put an `ask`, a `wait` or a `branch` into the circle.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for flow in &project.flows {
        // Each node is visited once, by the first walk that comes to it.
        let mut walks = vec![None; flow.nodes.len()];
        for walk in 0..flow.nodes.len() {
            let mut next = Some(walk);
            while let Some(index) = next.filter(|index| walks[*index].is_none()) {
                walks[index] = Some(walk);
                next = flow.straight_on(index);
            }
            if let Some(at) =
                next.filter(|index| walks[*index] == Some(walk)).map(|index| &flow.nodes[index])
            {
                findings
                    .add(&LINT, at.path(), format!("`{}` always comes back to itself", at.name))
                    .on_key();
            }
        }
    }
}
