//! What a card says of its node and of its ways out.

use turnwise_engine::format::{Localized, Message, Node, Selector};

use super::{Way, arm_index};

/// The one thing that best tells what a node does.
pub fn node(node: &Node) -> String {
    let prefixed = |prefix: &str, name: &str| format!("{prefix} {name}");
    let summary = match node {
        Node { say: Some(say), .. } => message(say),
        Node { ask: Some(ask), .. } => localized(&ask.text),
        Node { set: Some(set), .. } => {
            Some(set.keys().map(|name| name.as_str()).collect::<Vec<_>>().join(", "))
        }
        Node { call: Some(call), .. } => Some(call.tool.to_string()),
        Node { agent: Some(agent), .. } => agent.goal.clone().or(agent.instructions.clone()),
        Node { run: Some(flow), .. } => Some(flow.to_string()),
        Node { wait: Some(wait), .. } => {
            wait.event.as_deref().or(wait.duration.as_deref()).map(|what| prefixed("For", what))
        }
        Node { handover: Some(it), .. } => {
            it.queue.as_deref().map(|queue| prefixed("Queue", queue))
        }
        Node { transfer: Some(transfer), .. } => Some(prefixed("To", &transfer.to)),
        Node { result: Some(result), .. } => {
            Some(result.as_str().map_or_else(|| result.to_string(), String::from))
        }
        Node { end: Some(end), .. } => (end.say.as_ref().and_then(message))
            .or_else(|| end.outcome.as_deref().map(|outcome| prefixed("Outcome", outcome))),
        _ => None,
    };
    summary.unwrap_or_default()
}

/// Says when a way is taken, and puts that in place of a label that the engine made up.
pub fn explain(way: &mut Way, node: &Node) {
    let arm = arm_index(node, &way.label).and_then(|index| node.branch.as_ref()?.get(index));
    let exit = node.exits.iter().find(|exit| exit.label() == way.label);
    let tests = exit.and_then(|exit| exit.selectors.as_ref()).filter(|tests| !tests.is_empty());

    if let Some(arm) = arm {
        way.caption = arm.condition.clone();
    } else if let Some(tests) = tests {
        way.caption = tests.iter().map(selector).collect::<Vec<_>>().join(" or ");
    }
    way.detail = exit.and_then(|exit| exit.description.clone());
}

fn selector(selector: &Selector) -> String {
    match selector {
        Selector::Text(pattern) => format!("text {pattern}"),
        Selector::Button(id) => format!("button {id}"),
        Selector::Event(name) => format!("event {name}"),
        Selector::If(condition) => condition.clone(),
        Selector::Css(css) => format!("css {css}"),
    }
}

fn message(message: &Message) -> Option<String> {
    match message {
        Message::Full(full) => localized(full.text.as_ref()?),
        Message::Text(text) => localized(text),
    }
}

fn localized(text: &Localized) -> Option<String> {
    match text {
        Localized::One(text) => Some(text.clone()),
        Localized::ByLanguage(texts) => texts.values().next().cloned(),
    }
}
