//! `allow`, which silences a warning at a node, in a flow or at a tool.

use super::{Findings, Lint, Path, Segment, Severity, codes::INVALID_VALUE, subject::Subject};
use crate::{Name, format::Definition};

pub(super) fn apply(project: &Subject, findings: &mut Findings) {
    let definition = project.definition;
    findings.all.retain(|found| {
        found.severity == Severity::Error
            || !allowed_at(definition, &found.path).any(|code| code == found.code)
    });

    for (name, tool) in &definition.tools {
        check_codes(&tool.allow, || Path::of("tools", name), findings);
    }
    for flow in &project.flows {
        check_codes(&flow.flow.allow, || flow.path(), findings);
    }
    for at in project.nodes() {
        check_codes(&at.node.allow, || at.path(), findings);
    }
}

fn allowed_at<'a>(definition: &'a Definition, path: &Path) -> impl Iterator<Item = &'a Name> {
    let flow = path.flow().and_then(|name| definition.flows.get(name));
    let node = flow.and_then(|flow| flow.nodes.get(path.node()?));
    let tool = match &path.0[..] {
        [Segment::Key(tools), Segment::Key(name), ..] if tools == "tools" => {
            definition.tools.get(name)
        }
        _ => None,
    };
    [flow.map(|flow| &flow.allow), node.map(|node| &node.allow), tool.map(|tool| &tool.allow)]
        .into_iter()
        .flatten()
        .flatten()
}

fn check_codes(codes: &[Name], parent: impl Fn() -> Path, findings: &mut Findings) {
    let warnings =
        Lint::all().filter(|lint| lint.severity == Severity::Warning).map(|lint| lint.code);
    for (index, code) in
        codes.iter().enumerate().filter(|(_, code)| !warnings.clone().any(|known| known == *code))
    {
        findings
            .unknown(
                &INVALID_VALUE,
                parent().key("allow").index(index),
                format!("there is no warning `{code}`"),
                code,
                warnings.clone(),
            )
            .help("Name the code of a warning. An error cannot be allowed.");
    }
}
