//! What must hold after every step.

use std::collections::HashSet;

use turnwise_engine::{
    Effect, Fact, Owner, Role, Step, Text, Ticket, View,
    model::{Decide, Entry, ModelRequest, Prompt, PromptMessage},
    project::Limits,
};

/// Typed only as the answer to a sensitive question.
pub const PIN: &str = "739184";

#[derive(Default)]
pub struct Checks {
    limits: Limits,
    unanswered: HashSet<Ticket>,
    keys: HashSet<Text>,
    last_seq: u64,
    held: bool,
    asks_for_pin: bool,
    calls_in_turn: u32,
    model_calls: usize,
}

impl Checks {
    pub fn new(limits: Limits) -> Checks {
        Checks { limits, ..Checks::default() }
    }

    pub fn asks_for_pin(&self) -> bool {
        self.asks_for_pin
    }

    /// Calls that a crash cut short are made again, and do not count twice.
    pub fn crashed(&mut self) {
        self.calls_in_turn = 0;
    }

    pub fn step(&mut self, step: &Step, view: &View, snapshot: &[u8]) {
        self.unanswered.extend(step.ticket);
        self.asks_for_pin = false;
        let mut last_said = None;
        for fact in &step.facts {
            match fact {
                Fact::Message(message) => {
                    self.last_seq += 1;
                    assert_eq!(message.seq.0, self.last_seq, "the transcript has a gap");
                    if message.role == Role::Assistant {
                        assert!(!message.text.trim().is_empty(), "a blank message was sent");
                        assert!(!self.held, "the bot spoke while a human had the conversation");
                        last_said = Some(&message.text);
                    }
                }
                Fact::OwnerChanged(change) => self.held = change.to == Owner::Human,
                Fact::ModelAsked { .. } => self.calls_in_turn += 1,
                Fact::TurnEnded(end) => {
                    assert!(self.calls_in_turn <= self.limits.model_calls);
                    self.calls_in_turn = 0;
                    assert!(
                        end.tickets.iter().all(|ticket| self.unanswered.remove(ticket)),
                        "answered twice"
                    );
                    self.asks_for_pin = last_said.is_some_and(|text| text == "PIN?")
                        && view.node.is_some()
                        && view.gates.is_empty();
                }
                _ => {}
            }
        }
        assert_eq!(self.held, view.owner == Owner::Human, "a change of owner went unrecorded");
        assert!(view.transfers <= self.limits.transfers);
        assert!(
            !format!("{:?}{view:?}", step.facts).contains(PIN),
            "the PIN is in {:?} or {view:?}",
            step.facts
        );
        if step.facts.iter().any(|fact| matches!(fact, Fact::SessionEnded))
            && !view.variables.contains_key("pin")
        {
            let just_typed = step
                .facts
                .iter()
                .any(|fact| matches!(fact, Fact::Message(it) if it.role == Role::Customer));
            assert!(
                just_typed || !String::from_utf8_lossy(snapshot).contains(PIN),
                "the PIN outlived its session"
            );
        }
    }

    pub fn effect(&mut self, effect: &Effect) {
        match effect {
            Effect::CallTool(_, request) => {
                let is_new = self.keys.insert(request.idempotency_key.clone());
                assert!(is_new || request.tool().idempotent, "`{}` ran twice", request.tool().name);
            }
            Effect::AskModel(_, request) => {
                self.model_calls += 1;
                self.request(request);
            }
            _ => {}
        }
    }

    fn request(&self, request: &ModelRequest) {
        assert!(!request.visible_text().contains(PIN), "a model is shown the PIN");
        assert!(
            request.history.iter().filter(|entry| matches!(entry, Entry::Said(..))).count()
                <= self.limits.history
        );
        for entry in &request.history {
            if let Entry::Tools(exchange) = entry {
                assert_eq!(exchange.agent, request.agent, "a model is shown another agent's tools");
                assert!(
                    exchange
                        .calls
                        .iter()
                        .all(|call| call.result.len() <= self.limits.transfer_bytes)
                );
            }
        }
        for decide in [Decide::Json, Decide::Tools] {
            assert_well_formed(&Prompt::new(request, decide));
        }
    }

    pub fn finish(self) -> usize {
        assert!(self.unanswered.is_empty(), "{:?} got no answer", self.unanswered);
        self.model_calls
    }
}

fn assert_well_formed(prompt: &Prompt<'_>) {
    assert!(prompt.functions.is_empty() || prompt.schema.is_none());
    assert!(matches!(
        prompt.messages.last(),
        Some(PromptMessage::User(_) | PromptMessage::Tool { .. })
    ));
    let (mut open, mut ids) = (Vec::new(), HashSet::new());
    for message in &prompt.messages {
        match message {
            PromptMessage::Tool { id, .. } => assert_eq!(open.remove(0), id),
            _ if !open.is_empty() => panic!("a call has no result in {:?}", prompt.messages),
            PromptMessage::User(text) => assert!(!text.trim().is_empty()),
            PromptMessage::Assistant { text, calls, .. } => {
                assert!(!text.trim().is_empty() || !calls.is_empty());
                for call in calls {
                    assert!(ids.insert(&call.id) && call.args.is_object());
                    assert!(
                        call.name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
                    );
                    open.push(&call.id);
                }
            }
        }
    }
    assert!(open.is_empty());
}
