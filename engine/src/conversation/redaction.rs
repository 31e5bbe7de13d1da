//! Takes a value out of what was recorded before it was known to be sensitive.

use std::sync::Arc;

use serde_json::Value;

use super::{
    Stepper,
    secrets::{mask_leaves, masked},
};
use crate::{Fact, model::Entry};

/// A shorter value, such as `2` or `no`, turns up in earlier messages by chance, and they keep it.
const SHORTEST: usize = 4;
/// How many earlier values of its sensitive variables a session goes on masking.
const MAX_REMEMBERED: usize = 256;

/// Sensitive values to take out of stored facts.
#[derive(Clone, Default)]
pub struct Redaction {
    secrets: Vec<String>,
}

impl std::fmt::Debug for Redaction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Redaction").finish_non_exhaustive()
    }
}

impl Redaction {
    /// Masks the values in a fact, and says whether it held any.
    pub fn apply(&self, fact: &mut Fact) -> bool {
        let before = fact.clone();
        match fact {
            Fact::Message(message) => self.text(&mut message.text),
            Fact::Remembered(entry) => self.entry(entry),
            Fact::Data(value) | Fact::ToolStarted { args: value, .. } => self.value(value),
            Fact::Problem { message, .. } => self.text(message),
            Fact::HandoverRequested(handover) => {
                handover.note.iter_mut().for_each(|note| self.text(note))
            }
            Fact::Ended(ending) => ending.result.iter_mut().for_each(|result| self.value(result)),
            Fact::GateOpened(gate) => {
                self.text(&mut gate.text);
                gate.args.iter_mut().for_each(|args| self.value(args));
            }
            Fact::Decided(decided) => {
                self.text(&mut decided.say);
                let args = decided.exits.iter_mut().chain(&mut decided.calls).map(|(_, args)| args);
                args.chain(decided.set.values_mut()).for_each(|value| self.value(value));
            }
            Fact::ToolFinished { result, .. } => match &mut **result {
                Ok(value) => self.value(value),
                Err(error) => {
                    self.text(&mut error.message);
                    error.body.iter_mut().for_each(|body| self.value(body));
                }
            },
            _ => {}
        }
        *fact != before
    }

    /// Masks the values in a history entry.
    pub fn entry(&self, entry: &mut Entry) {
        match entry {
            Entry::Said(_, text) | Entry::Start(text) => self.text(text),
            Entry::Note(note) => self.text(&mut Arc::make_mut(note).text),
            Entry::Tools(exchange) => {
                for call in &mut Arc::make_mut(exchange).calls {
                    self.value(&mut call.args);
                    self.text(&mut call.result);
                }
            }
        }
    }

    /// Masks the values in a text.
    pub fn text<T: AsRef<str> + From<String>>(&self, text: &mut T) {
        if let Some(masked) = masked(text.as_ref(), &self.secrets) {
            *text = masked.into();
        }
    }

    /// Masks the values in JSON.
    pub fn value(&self, value: &mut Value) {
        mask_leaves(value, &self.secrets);
    }
}

impl Stepper<'_> {
    /// Nothing masks a copy of a sensitive value once the session is over, so no copy is kept past it.
    pub(super) fn drop_copies_of_secrets(&mut self) {
        let secrets = &self.state.session.secrets;
        self.state.variables.drop_unmarked_if(|value| {
            let mut masked = value.clone();
            mask_leaves(&mut masked, secrets);
            masked != *value
        });
    }

    /// A sensitive value has been written to a variable.
    pub(super) fn learn_secrets(&mut self) {
        let is_telling =
            |secret: &String| secret.len() >= SHORTEST && secret != "true" && secret != "false";
        let telling: Vec<String> = self.state.secrets().into_iter().filter(is_telling).collect();
        let known = &mut self.state.session.secrets;
        let mut learned = Vec::new();
        for secret in telling {
            if !known.contains(&secret) {
                known.push(secret.clone());
                learned.push(secret);
            }
        }
        known.drain(..known.len().saturating_sub(MAX_REMEMBERED));
        if learned.is_empty() {
            return;
        }
        let mut redaction = self.step.redaction.take().unwrap_or_default();
        redaction.secrets.extend(learned);
        self.history.entries_mut().for_each(|entry| redaction.entry(entry));
        for fact in &mut self.step.facts {
            redaction.apply(fact);
        }
        self.step.redaction = Some(redaction);
    }
}
