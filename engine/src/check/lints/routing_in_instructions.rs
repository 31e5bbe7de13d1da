use super::*;
use crate::check::wording::pattern;

pub(super) const LINT: Lint = Lint {
    code: "routing-in-instructions",
    severity: Severity::Warning,
    finds: "Instructions that tell an agent node to go to another node, flow or agent.",
    why: "Only exits move a conversation. The model may announce a move that never happens.",
    help: "Add an exit that leads there, and have the instructions name its outcome.",
};

pub(super) fn check(project: &Subject, findings: &mut Findings) {
    for flow in &project.flows {
        for at in flow.agent_nodes() {
            for (key, text) in at.briefs() {
                let text = text.to_lowercase();
                let mut sentences = text.split(['.', '!', '?', ';', '\n']);
                if let Some(sentence) =
                    sentences.find(|sentence| routes(sentence, project, flow, at))
                {
                    let message =
                        format!("\"{:.80}\" moves the conversation nowhere", sentence.trim());
                    findings.add(&LINT, at.path().key("agent").key(key), message);
                }
            }
        }
    }
}

fn routes(sentence: &str, project: &Subject, flow: &FlowAt, at: &NodeAt) -> bool {
    pattern!(
        MOVE = r"(?<before>\b(?:not|never|don't|to|they|customer) )?\b(?:(?<strong>route|transfer|hand|escalate|redirect|forward)|go|goto|move|proceed|continue|jump|send|take|pass|switch|skip|advance|transition|return|branch)(?: (?:them|him|her|(?:\w+ )?(?:customer|user|caller|conversation|call|chat)s?))?(?: (?:on|over|off|back|ahead|straight|directly))* (?:to|into|with|at) (?:the |an? |our )?[`'\x22]?(?<place>\w+)(?<rest>(?:[`'\x22]? \w+){0,2})"
    );
    pattern!(PART = r"\b(node|flow|branch)\b|\w (step|stage)\b");
    pattern!(
        SOMEONE = r"\b(agent|human|person|operator|team|department|desk|support|specialist|supervisor|manager)\b"
    );
    let Definition { agents, flows, tools, .. } = project.definition;
    let can_move = at
        .tools()
        .filter_map(|name| tools.get(name))
        .any(|tool| tool.route_to_flow.is_some() || tool.call_control.is_some());
    let names_a_way = || {
        let mut ways = at.exits().map(|(wire, _)| &wire.label).chain(at.tools());
        ways.any(|way| wording::words(sentence).any(|word| word == way))
    };
    let moves =
        MOVE.captures_iter(sentence).filter(|found| found.name("before").is_none()).any(|found| {
            let (place, strong) = (&found["place"], found.name("strong").is_some());
            let phrase = [place, &found["rest"]].concat();
            let is_named = flow.index(place).is_some()
                || !can_move && (flows.contains_key(place) || agents.contains_key(place));
            // A bare name is an everyday word too: "proceed to payment details" is not about the node `payment`.
            let is_meant = is_named && (strong || place.contains('_') || found["rest"].is_empty());
            is_meant || !can_move && (PART.is_match(&phrase) || strong && SOMEONE.is_match(&phrase))
        });
    moves && !names_a_way()
}
