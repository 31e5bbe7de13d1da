use super::*;
use crate::format::Confirmation;

pub(super) const LINT: Lint = Lint {
    code: "not-in-tool-flow",
    severity: Severity::Error,
    finds: "Something in a tool flow that waits for someone, gives the conversation away or runs another flow.",
    why: "The agent that called the flow needs its result within the same turn.",
    help: "Return what is missing as the `result`, and let the agent ask. Or make this a conversational flow.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for flow in project.flows.iter().filter(|flow| flow.flow.is_tool_flow()) {
        let mut refuse = |path, what: String| {
            findings
                .add(&LINT, path, format!("the tool flow `{}` cannot have {what}", flow.name))
                .on_key();
        };
        for wire in flow.flow.wires().filter(|wire| wire.gate().is_some()) {
            refuse(flow.path().join(&wire.path), "a confirmation".into());
        }
        for at in &flow.nodes {
            match at.node.kind() {
                Some(
                    kind @ (Kind::Ask | Kind::Wait | Kind::Handover | Kind::Transfer | Kind::Run),
                ) => {
                    refuse(at.path().key(kind.key()), format!("`{}` nodes", kind.key()));
                }
                Some(Kind::Agent) if !at.exits().any(|(wire, _)| wire.sort == Sort::Response) => {
                    refuse(at.path().key("agent"), "an agent node without a response exit".into());
                }
                _ => {}
            }
            for wire in at.wires.iter().filter(|wire| wire.gate().is_some()) {
                refuse(at.path_of(wire).key("require_confirmation"), "a confirmation".into());
            }
            let called =
                at.node.call.iter().map(|call| (&call.tool, at.path().key("call").key("tool")));
            let attached = at
                .tools()
                .enumerate()
                .map(|(index, tool)| (tool, at.path().key("agent").key("tools").index(index)));
            for (name, path) in called.chain(attached) {
                let Some(tool) = project.definition.tools.get(name) else { continue };
                if let Some(kind) = tool
                    .kinds()
                    .find(|kind| matches!(*kind, "call_control" | "run_flow" | "route_to_flow"))
                {
                    refuse(path, format!("the `{kind}` tool `{name}`"));
                } else if tool.require_confirmation.as_ref().and_then(Confirmation::gate).is_some()
                {
                    refuse(path, format!("`{name}`, which requires confirmation"));
                }
            }
        }
    }
}
