//! What the outside saw, and the promises that it is held against.

use std::collections::{BTreeMap, BTreeSet};

use turnwise_actors::{Answer, Turnwise};
use turnwise_engine::{Fact, Message, Role, Status};

use crate::support::SORRY;

pub const ONCE: &str = "an acknowledged input takes effect once, in order";
pub const INTENT: &str = "a tool's intent is stored first, and only an idempotent call is repeated";
pub const STORED_FIRST: &str = "a reply leaves after it is stored, at least once and in order";
pub const VERSION: &str = "an execution finishes on its own version";
pub const NO_SILENCE: &str = "no conversation goes silent";
pub const CONTAINED: &str = "a failure harms no other session, and a crashing input is set aside";
pub const OUTAGE: &str = "inputs are refused while the store is away, and work goes on by itself";

/// Ends the text of an input that makes its step panic.
pub const POISON: &str = "-poison";

/// A run of the simulation that never came to these would prove little.
pub const MUST_HAPPEN: [&str; 14] = [
    "a commit fails",
    "a commit's acknowledgement is lost",
    "a crash before a commit",
    "a crash after a commit",
    "a crash between commits",
    "a session actor dies",
    "an outage",
    "a reload",
    "a redelivery",
    "a replica outlives its lease",
    "a repeated call",
    "a burst",
    "a timer",
    "a poisoned input",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    conversations: BTreeMap<String, Seen>,
    pub runs: Vec<Run>,
    pub happened: BTreeMap<&'static str, u64>,
    broken: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seen {
    /// Each was sent until it was acknowledged, and only then the next. Its text is its id.
    pub sent: Vec<String>,
    pub answers: Vec<(String, Answer)>,
    pub delivered: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// The tool and its arguments, which no other call has.
    pub call: String,
    pub key: String,
    pub idempotent: bool,
}

impl Ledger {
    pub fn of(&mut self, conversation: &str) -> &mut Seen {
        self.conversations.entry(conversation.into()).or_default()
    }

    pub fn require(&mut self, holds: bool, promise: &str, how: impl FnOnce() -> String) {
        if !holds {
            self.broken.push(format!("Broken: {promise}. {}", how()));
        }
    }

    pub fn verdict(self) -> Result<Ledger, String> {
        if self.broken.is_empty() { Ok(self) } else { Err(self.broken.join("\n")) }
    }

    fn count(&mut self, what: &'static str, times: usize) {
        if times > 0 {
            *self.happened.entry(what).or_default() += times as u64;
        }
    }

    /// Holds what the outside saw against what is stored.
    pub async fn audit(&mut self, witness: &Turnwise) {
        self.audit_runs();
        for (name, seen) in self.conversations.clone() {
            let steps =
                witness.steps(&name, 0, 1_000).await.map(|page| page.items).unwrap_or_default();
            self.count("commits", steps.len());
            let facts: Vec<_> = steps.into_iter().flat_map(|step| step.facts).collect();
            let messages: Vec<_> = facts
                .iter()
                .filter_map(|fact| if let Fact::Message(it) = fact { Some(it) } else { None })
                .collect();
            self.audit_inputs(&seen, &messages);
            self.audit_replies(&name, &seen, &messages);
            self.audit_turns(&name, &seen, &facts);
            self.audit_executions(&name, &facts);
        }
    }

    fn audit_runs(&mut self) {
        let (mut keys, mut calls) = (BTreeMap::new(), BTreeMap::new());
        for Run { call, key, idempotent } in self.runs.clone() {
            if let Some(earlier) = keys.insert(call.clone(), key.clone()) {
                self.count("a repeated call", 1);
                self.require(idempotent && earlier == key, INTENT, || {
                    format!("{call} ran as {earlier} and {key}")
                });
            }
            let other = calls.insert(key.clone(), call.clone()).filter(|other| *other != call);
            self.require(other.is_none(), INTENT, || {
                format!("{call} and {other:?} share the key {key}")
            });
        }
    }

    fn audit_inputs(&mut self, seen: &Seen, messages: &[&Message]) {
        let (poison, sent): (Vec<_>, Vec<_>) =
            seen.sent.iter().map(String::as_str).partition(|text| text.ends_with(POISON));
        let taken: Vec<_> = messages
            .iter()
            .filter(|it| it.role == Role::Customer)
            .map(|it| it.text.as_str())
            .collect();
        self.require(taken == sent, ONCE, || format!("sent {sent:?}, and stored {taken:?}"));
        self.count("inputs", seen.sent.len());
        self.count("a poisoned input", poison.len());

        let mut first = BTreeMap::new();
        for (id, answer) in &seen.answers {
            let first = *first.entry(id).or_insert(answer);
            self.require(first == answer, ONCE, || {
                format!("{id} got {first:?}, and then {answer:?}")
            });
            let is_told = !id.ends_with(POISON) || answer.texts().contains(&SORRY);
            self.require(is_told, CONTAINED, || format!("{id} got {answer:?}"));
        }
    }

    fn audit_replies(&mut self, name: &str, seen: &Seen, messages: &[&Message]) {
        let replies: Vec<_> =
            messages.iter().copied().filter(|it| it.role != Role::Customer).collect();
        for message in seen.answers.iter().flat_map(|(_, answer)| &answer.messages) {
            self.require(replies.contains(&message), STORED_FIRST, || {
                format!("{name} got {message:?}, which is not stored")
            });
        }
        let mut delivered: Vec<_> = seen.delivered.iter().collect();
        delivered.dedup();
        self.require(delivered == replies, STORED_FIRST, || {
            let seqs =
                |messages: &[&Message]| messages.iter().map(|it| it.seq.0).collect::<Vec<_>>();
            format!("{name} was sent {:?} of {:?}", seqs(&delivered), seqs(&replies))
        });
    }

    fn audit_turns(&mut self, name: &str, seen: &Seen, facts: &[Fact]) {
        let (mut answered, mut last_reply, mut is_running) = (Vec::new(), 0, false);
        let mut written = BTreeMap::new();
        for fact in facts {
            match fact {
                Fact::Message(message) if message.role != Role::Customer => {
                    last_reply = message.seq.0
                }
                Fact::Message(message) => {
                    written.insert(message.text.as_str(), message.seq.0);
                }
                Fact::ModelAsked { .. } | Fact::ToolStarted { .. } => is_running = true,
                Fact::TurnEnded(end) => {
                    is_running = false;
                    answered.extend(end.tickets.iter().map(|ticket| ticket.0));
                    self.count("a burst", usize::from(end.tickets.len() > 1));
                    self.count("a timer", usize::from(end.tickets.is_empty()));
                    // A message that crossed a question on its way is answered by that question.
                    let sent = end
                        .tickets
                        .iter()
                        .filter_map(|ticket| seen.sent.get(ticket.0 as usize - 1));
                    let newest = sent.filter_map(|text| written.get(text.as_str())).max();
                    self.require(last_reply > *newest.unwrap_or(&end.after.0), NO_SILENCE, || {
                        format!("{name} heard nothing in {end:?}")
                    });
                }
                Fact::Problem { message, .. } if message.contains("set aside") => {
                    let has_poison = seen.sent.iter().any(|text| text.ends_with(POISON));
                    self.require(has_poison, CONTAINED, || {
                        format!("an input of {name} was set aside")
                    });
                }
                _ => {}
            }
        }
        answered.sort_unstable();
        let all = Vec::from_iter(1..=seen.sent.len() as u64);
        self.require(answered == all, NO_SILENCE, || {
            format!("of {name}'s {} inputs, turns answered {answered:?}", all.len())
        });
        self.require(!is_running, OUTAGE, || {
            format!(
                "{name}'s last turn never ended: {:?}",
                &facts[facts.len().saturating_sub(10)..]
            )
        });
    }

    fn audit_executions(&mut self, name: &str, facts: &[Fact]) {
        let mut said: Vec<(&str, &str)> = Vec::new();
        for fact in facts {
            match fact {
                Fact::Message(message) => said.extend(message.text.split_once(": ")),
                Fact::Ended(ending) if ending.status != Status::Completed => said.clear(),
                Fact::Ended(_) => {
                    let versions: BTreeSet<_> = said.iter().map(|(version, _)| version).collect();
                    self.require(versions.len() == 1, VERSION, || format!("{name} heard {said:?}"));
                    let times = |text| said.iter().filter(|(_, said)| *said == text).count();
                    self.require(times("Shipped.") == times("Paid."), ONCE, || {
                        format!("{name} heard {said:?}")
                    });
                    said.clear();
                }
                Fact::Problem { message, .. } => {
                    self.require(!message.contains("version"), VERSION, || {
                        format!("in {name}, {message}")
                    });
                }
                _ => {}
            }
        }
        let is_parked = said.last().is_some_and(|(_, text)| *text == "Paid.");
        self.require(!is_parked, OUTAGE, || format!("{name}'s timer never fired"));
    }
}
