use super::*;
use serde_json::Value;

pub(super) const LINT: Lint = Lint {
    code: "wrong-arguments",
    severity: Severity::Warning,
    finds: "A `call` node that leaves out a required argument, or passes one that the tool does not have.",
    why: "The call is refused each time, and the node takes `on_error`.",
    help: "Make `args` match the tool's `parameters`.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for at in project.nodes() {
        let Some(call) =
            at.node.call.as_ref().filter(|call| call.args.as_ref().is_none_or(Value::is_object))
        else {
            continue;
        };
        let Some(tool) =
            project.definition.tools.get(&call.tool).filter(|tool| !tool.parameters.is_empty())
        else {
            continue;
        };
        let (args, path) =
            (call.args.as_ref().unwrap_or_default(), at.path().key("call").key("args"));
        for name in args.as_object().into_iter().flat_map(|args| args.keys()) {
            if !tool.parameters.contains_key(name.as_str()) {
                let message = format!("`{}` has no parameter `{name}`", call.tool);
                findings
                    .unknown(
                        &LINT,
                        path.key(name),
                        message,
                        name,
                        tool.parameters.keys().map(Name::as_str),
                    )
                    .on_key();
            }
        }
        for (name, schema) in &tool.parameters {
            if schema.get("default").is_none() && args.get(name.as_str()).is_none() {
                findings.add(
                    &LINT,
                    path.clone(),
                    format!("`{}` needs the argument `{name}`", call.tool),
                );
            }
        }
    }
}
