//! Where a project names its own parts. Renames follow these places, and forms offer a choice at them.

use std::sync::LazyLock;

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::Step;

/// A place that holds a name.
#[derive(Serialize, ToSchema)]
pub struct Reference {
    /// The section in which the name is declared, or `nodes` for the flow's own.
    section: &'static str,
    /// Keys, joined by dots. `*` is any key or position, and `?` is a key that is itself the name.
    pattern: String,
}

const NAMES: [(&str, &[&str]); 6] = [
    ("nodes", &["flows.*.start"]),
    ("agents", &["start", "NODE.transfer.to"]),
    (
        "flows",
        &[
            "start",
            "NODE.run",
            "tools.*.route_to_flow.flow",
            "tools.*.run_flow",
            "tools.*.run_flow.flow",
        ],
    ),
    ("tools", &["agents.*.tools.*", "NODE.agent.tools.*", "NODE.call.tool", "NODE.exits.*.tool"]),
    (
        "variables",
        &[
            "agents.*.fills.*",
            "NODE.agent.fills.*",
            "NODE.ask.into",
            "NODE.call.into",
            "NODE.set.?",
        ],
    ),
    ("models", &["agents.*.model", "NODE.agent.model", "models.*.fallback"]),
];

const WAYS: [&str; 12] = [
    "flows.*.on_error",
    "flows.*.on_cancel",
    "flows.*.on_human",
    "NODE.next",
    "NODE.else",
    "NODE.on_error",
    "NODE.on_give_up",
    "NODE.on_timeout",
    "NODE.exits.*.to",
    "NODE.exits.*.require_confirmation.on_decline",
    "NODE.branch.*.to",
    "NODE.branch.*.require_confirmation.on_decline",
];

/// Where the node's name can stand within a way out.
const WITHIN_A_WAY: [&str; 4] =
    ["", ".to", ".require_confirmation.on_decline", ".require_confirmation.on_decline.to"];

pub static REFERENCES: LazyLock<Vec<Reference>> = LazyLock::new(|| {
    let names = (NAMES.into_iter())
        .flat_map(|(section, patterns)| patterns.iter().map(move |at| (section, at.to_string())));
    let ways =
        WAYS.iter().flat_map(|way| WITHIN_A_WAY.map(|rest| ("nodes", format!("{way}{rest}"))));
    let reference = |(section, pattern): (&'static str, String)| Reference {
        section,
        pattern: pattern.replace("NODE", "flows.*.nodes.*"),
    };
    names.chain(ways).map(reference).collect()
});

/// A place where a name is used.
pub enum Use {
    Value(Vec<Step>),
    Key(Vec<Step>),
}

/// Every use of what is declared at `path`.
pub fn uses(definition: &Value, path: &[Step]) -> Vec<Use> {
    let (scope, section, name) = match path {
        [Step::Key(section), Step::Key(name)] => (&path[..0], section, name),
        [flows, _, Step::Key(nodes), Step::Key(name)] if flows.is("flows") && nodes == "nodes" => {
            (&path[..2], nodes, name)
        }
        _ => return Vec::new(),
    };
    let mut uses = Vec::new();
    for Reference { pattern, .. } in REFERENCES.iter().filter(|at| at.section == section) {
        let mut reached = vec![(Vec::new(), definition)];
        for (depth, part) in pattern.split('.').enumerate() {
            let fits = |step: &Step| match part {
                "*" => scope.get(depth).is_none_or(|own| own == step),
                "?" => step.is(name),
                key => step.is(key),
            };
            let mut deeper = Vec::new();
            for (path, value) in reached {
                for (step, child) in children(value).filter(|(step, _)| fits(step)) {
                    deeper.push(([&path[..], &[step]].concat(), child));
                }
            }
            reached = deeper;
        }
        uses.extend(reached.into_iter().filter_map(|(path, value)| match pattern.ends_with('?') {
            true => Some(Use::Key(path)),
            false => (value.as_str() == Some(name.as_str())).then_some(Use::Value(path)),
        }));
    }
    uses
}

fn children(value: &Value) -> impl Iterator<Item = (Step, &Value)> {
    let entries = value.as_object().into_iter().flatten();
    let items = (0..).map(Step::Index).zip(value.as_array().into_iter().flatten());
    entries.map(|(key, value)| (Step::Key(key.clone()), value)).chain(items)
}
