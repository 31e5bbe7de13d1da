//! What is refused before it changes anything.

use serde_json::Value;

use crate::{
    Content, Input, Name, Object, OperatorAction, Refusal,
    conversation::{Stepper, state::Arrived},
    values::json_len,
};

const MAX_NAME_BYTES: usize = 512;
const MAX_DATA_DEPTH: usize = 64;
/// Waiting inputs are part of the snapshot, so both their number and their size are bounded.
const MAX_WAITING: usize = 256;
const MAX_WAITING_MESSAGE_SIZES: usize = 8;

pub(super) fn within(what: &'static str, bytes: usize, limit: usize) -> Result<(), Refusal> {
    if bytes > limit { Err(Refusal::TooLarge { what, bytes, limit }) } else { Ok(()) }
}

fn is_deeper_than(value: &Value, depth: usize) -> bool {
    let deeper = |inner| depth == 0 || is_deeper_than(inner, depth - 1);
    match value {
        Value::Array(items) => items.iter().any(deeper),
        Value::Object(fields) => fields.values().any(deeper),
        _ => false,
    }
}

fn size(arrived: &Arrived) -> usize {
    arrived.what.text().map_or(0, |text| text.len()) + arrived.data.as_ref().map_or(0, json_len)
}

impl Stepper<'_> {
    pub(in crate::conversation) fn admit(&self, input: &Input) -> Result<(), Refusal> {
        let limit = self.catalog.current().limits.message_bytes;
        within("id", input.id.as_ref().map_or(0, |id| id.len()), MAX_NAME_BYTES)?;
        if let Some(data) = &input.data {
            if is_deeper_than(data, MAX_DATA_DEPTH) {
                return Err(Refusal::Invalid(format!(
                    "the data is nested more than {MAX_DATA_DEPTH} deep"
                )));
            }
            within("data", json_len(data), limit)?;
        }
        match &input.content {
            Content::Text(text) => {
                within("message", text.len(), limit).and_then(|()| self.has_room(false))
            }
            Content::Button { id, .. } => {
                within("button", id.len(), limit).and_then(|()| self.has_room(false))
            }
            Content::Event(name) => within("event's name", name.len(), MAX_NAME_BYTES)
                .and_then(|()| self.has_room(true)),
            Content::Page(html) => super::page::admit(html).and_then(|()| self.has_room(false)),
            Content::Operator { name, action } => {
                if let OperatorAction::Say(text) = action {
                    within("message", text.len(), limit)?;
                }
                self.admit_operator(name.as_ref(), action)
            }
            Content::Prepare { start, variables } => {
                self.admit_preparation(start.as_ref(), variables)
            }
            Content::HangUp => Ok(()),
        }
    }

    fn has_room(&self, is_event: bool) -> Result<(), Refusal> {
        if !is_event && !self.is_busy() {
            return Ok(());
        }
        let state = &*self.state;
        let events = state.events.iter().filter(|_| is_event);
        let waiting = || state.queue.iter().map(|(_, arrived)| arrived).chain(events.clone());
        let count = waiting().count() + state.turn.as_ref().map_or(0, |turn| turn.tickets.len());
        let most_bytes = self
            .catalog
            .current()
            .limits
            .message_bytes
            .max(65_536)
            .saturating_mul(MAX_WAITING_MESSAGE_SIZES);
        if count >= MAX_WAITING || waiting().map(size).sum::<usize>() >= most_bytes {
            return Err(Refusal::Backlog);
        }
        Ok(())
    }

    fn admit_preparation(&self, start: Option<&Name>, variables: &Object) -> Result<(), Refusal> {
        let project = self.catalog.current();
        if self.state.session.is_working() {
            return Err(Refusal::Backlog);
        }
        if let Some(start) = start.filter(|start| project.target(start).is_none()) {
            return Err(Refusal::Invalid(format!(
                "the project has no agent or flow named `{start}`"
            )));
        }
        variables.iter().try_for_each(|(name, value)| match project.variables.get(name.as_str()) {
            Some(variable) => {
                variable.check(value).map_err(|error| Refusal::Invalid(error.message))
            }
            None => Err(Refusal::Invalid(format!("the project has no variable named `{name}`"))),
        })
    }
}
