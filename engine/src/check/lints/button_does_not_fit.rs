use super::*;
use crate::{
    Project, Time,
    answer::Setting,
    format::{Ask, Button, Buttons, Localized, Message, Selector},
    project::{AskNode, NodeKind},
    template::has_tags,
};

pub(super) const LINT: Lint = Lint {
    code: "button-does-not-fit",
    severity: Severity::Warning,
    finds: "A button of an `ask` whose id the variable's schema refuses, and that no selector takes.",
    why: "The customer who presses it is told that the answer does not fit, and is asked again.",
    help: "Write it as `{id: VALUE, label: TEXT}` with a value that fits, or give it an exit with a `button` selector.",
};

/// Two days in a row, since a weekday's name is no date on that very day.
const DAYS: [Time; 2] = [Time(0), Time(86_400_000)];

pub(super) fn check(subject: &Subject, findings: &mut Findings) {
    let Some(project) = subject.compiled else { return };
    for at in subject.nodes() {
        let Some(written) = &at.node.ask else { continue };
        let NodeKind::Ask(ask) = &project.flows[at.flow_name].nodes[at.name].kind else { continue };
        for (path, button) in buttons(written, at.path().key("ask")) {
            let (id, label) = match button {
                Button::Named(button) => (button.id.as_str(), &button.label),
                Button::Label(label) => (label.fallback(), label),
            };
            if !has_tags(id) && !is_selected(at, id) && !fits(project, ask, id, label) {
                let message = format!("`{id:.60}` is no value for `{}`", written.into);
                findings.add(&LINT, path, message);
            }
        }
    }
}

/// Those of the question and of its `retry`.
fn buttons(ask: &Ask, path: Path) -> impl Iterator<Item = (Path, &Button)> {
    let again = match &ask.retry {
        Some(Message::Full(retry)) => &retry.buttons,
        _ => &None,
    };
    [(path.key("retry"), again), (path, &ask.buttons)].into_iter().flat_map(|(path, buttons)| {
        let listed = match buttons {
            Some(Buttons::List(listed)) => &listed[..],
            _ => &[],
        };
        listed.iter().enumerate().map(move |(at, button)| (path.key("buttons").index(at), button))
    })
}

fn is_selected(at: &NodeAt, id: &str) -> bool {
    let mut selectors = at.node.exits.iter().flat_map(|exit| exit.selectors.iter().flatten());
    selectors.any(|selector| match selector {
        Selector::Button(wanted) => wanted == id,
        Selector::If(condition) => condition.contains("input"),
        _ => false,
    })
}

/// In any language that the conversation is likely to be in.
fn fits(project: &Project, ask: &AskNode, id: &str, label: &Localized) -> bool {
    let variable = &project[ask.into];
    let usual = project.variables.get("language").and_then(|it| it.default.as_ref()?.as_str());
    let written = label.languages().chain(ask.question.text.languages());
    let mut languages = [usual].into_iter().chain(written.map(Some));
    variable.schema.accepts(&id.into())
        || languages.any(|language| {
            let setting = |now| Setting { language, now, project, question: &ask.meaning };
            DAYS.into_iter().any(|now| variable.read(id, &setting(now)).is_some())
        })
}
