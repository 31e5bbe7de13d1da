use super::*;
use heck::ToSnakeCase;

pub(super) const LINT: Lint = Lint {
    code: "reserved-name",
    severity: Severity::Error,
    finds: "An outcome, the tool of a tool exit, a variable or a constant with a name that already means something.",
    why: "It could not be told from what the engine means by that name.",
    help: "Choose a name that says what happened in your own business, such as `refund_agreed`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.agent_nodes() {
        for (wire, exit) in at.exits() {
            let name = wire.label.as_str();
            let (key, message) = match wire.sort {
                Sort::Ai if name.is_empty() => {
                    ("outcome", "an outcome's name needs a letter or a digit".into())
                }
                Sort::Ai if OUTCOMES.contains(&name) => {
                    ("outcome", format!("an outcome cannot be called `{name}`"))
                }
                Sort::Ai if at.tools().any(|tool| tool.to_snake_case() == name) => (
                    "outcome",
                    format!(
                        "`{name}` is also a tool of this node; to leave after it, write `tool: {name}`"
                    ),
                ),
                Sort::Tool
                    if exit
                        .tool
                        .iter()
                        .any(|tool| TOOLS.contains(&tool.to_snake_case().as_str())) =>
                {
                    ("tool", format!("the tool of a tool exit cannot be called `{name}`"))
                }
                _ => continue,
            };
            findings.add(&LINT, at.path_of(wire).key(key), message);
        }
    }
    let Definition { variables, constants, .. } = project.definition;
    for name in IN_SCOPE {
        for (section, declared) in [
            ("variables", variables.contains_key(name)),
            ("constants", constants.contains_key(name)),
        ] {
            if declared {
                findings
                    .add(
                        &LINT,
                        Path::of(section, name),
                        format!("templates already have a `{name}`"),
                    )
                    .help(format!("Choose another name, such as `{name}_details`."))
                    .on_key();
            }
        }
    }
}

const OUTCOMES: [&str; 7] =
    ["on_error", "error", "fallback", "success", "default", "response", "in_progress"];
const TOOLS: [&str; 5] = ["end", "complete_goal", "remember", "handoff", "end_call"];
const IN_SCOPE: [&str; 8] =
    ["input", "output", "customer", "node", "now", "args", "env", "idempotency_key"];
