//! Facts as lines of text.

use turnwise_engine::{Cause, Fact, Owner, Role, model::Purpose};

/// A fact as a line of a trace. Bookkeeping has none.
pub fn describe(fact: &Fact) -> Option<String> {
    let line = match fact {
        Fact::Message(message) => {
            let role = match message.role {
                Role::Customer => "customer",
                Role::Assistant => "assistant",
                Role::Operator => "operator",
            };
            let buttons = message.buttons.iter().map(|button| format!(" [{}]", button.label));
            format!("{role}: {}{}", message.text, buttons.collect::<String>())
        }
        Fact::Event(name) => format!("event {name}"),
        Fact::Operator { action, .. } => format!("operator: {action}"),
        Fact::Began { flow, node } => format!("flow {flow} begins at {node}"),
        Fact::Took { flow, node, exit, to, by } => {
            format!("{flow}.{node} takes {exit} → {to}{}", cause(*by))
        }
        Fact::Ended(end) => {
            let outcome = end.outcome.as_ref().map(|outcome| format!(", outcome {outcome}"));
            let (status, outcome) = (end.status.as_str(), outcome.unwrap_or_default());
            format!("flow {} ends at {}: {status}{outcome}", end.flow, end.node)
        }
        Fact::OwnerChanged(change) => {
            let why = change.hop.map_or(cause(change.by).into(), |hop| format!(" (hop {hop})"));
            format!("owner: {} → {}{why}", owner(&change.from), owner(&change.to))
        }
        Fact::TransferRefused { to, reason } => format!("transfer to {to} refused: {reason}"),
        Fact::HandoverRequested(handover) => {
            let queue = handover.queue.as_ref().map(|queue| format!(" in queue {queue}"));
            let note = handover.note.as_ref().map(|note| format!(": {note}"));
            format!("waits for a person{}{}", queue.unwrap_or_default(), note.unwrap_or_default())
        }
        Fact::GateOpened(gate) => format!("confirmation {} waits: {}", gate.id, gate.text),
        Fact::GateSettled { gate, approved } => {
            format!("confirmation {gate} is {}approved", if *approved { "" } else { "not " })
        }
        Fact::ModelAsked { agent, purpose } => format!("{agent} asks the model{}", aim(*purpose)),
        Fact::RouterAnswered { best, sure } => {
            let (best, sure) =
                (best.as_deref().unwrap_or("nothing"), if *sure { "" } else { "not " });
            format!("the router guesses {best}, and is {sure}sure")
        }
        Fact::ToolStarted { tool, args } => format!("tool {tool} {args}"),
        Fact::ToolFinished { tool, result } => match &**result {
            Ok(result) => format!("tool {tool} returns {result}"),
            Err(error) => format!("tool {tool} fails: {error}"),
        },
        Fact::Problem { at, message } => format!("error in {at}: {message}"),
        Fact::SessionEnded => "the session ends".into(),
        Fact::TurnEnded(end) => {
            format!("call control: {}", serde_json::json!(end.call_control.as_ref()?))
        }
        _ => return None,
    };
    Some(printable(&line))
}

/// Replaces control characters, so that what a customer, a model or a tool wrote cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    text.replace('\r', "").replace(steers, "\u{fffd}")
}

fn owner(owner: &Owner) -> String {
    match owner {
        Owner::Human => "human".into(),
        _ => format!("{} {}", owner.kind(), owner.name()),
    }
}

fn cause(cause: Cause) -> &'static str {
    match cause {
        Cause::Fixed => "",
        Cause::Selector => " (by a selector)",
        Cause::Router => " (by the router)",
        Cause::Model => " (by the model)",
        Cause::Tool => " (by a tool)",
        Cause::Customer => " (by the customer)",
        Cause::Operator => " (by an operator)",
        Cause::Event => " (by an event)",
        Cause::Timer => " (by a timer)",
    }
}

fn aim(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Agent => "",
        Purpose::Fill => " for an exit's data",
        Purpose::Opening | Purpose::Route => " where the message belongs",
        Purpose::Repair => " what the answer means",
        Purpose::Summary => " for a summary",
    }
}
