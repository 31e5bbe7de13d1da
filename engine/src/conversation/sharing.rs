//! Transfers between agents and flows, and the history that goes along.

use serde::Serialize;
use serde_json::Value;

use super::Stepper;
use crate::{
    Cause, Fact, Name, Role, Status, Text,
    model::Entry,
    project::{Sharing, Target},
    values::json_len,
};

/// What the receiver of a transfer or a tool flow gets.
pub(super) struct Shared {
    /// The number of the first history entry that it may see.
    from: u64,
    pub data: HandoffData,
}

/// What a flow reads as `input.data`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct HandoffData {
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_args: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff_context: Option<HandoffContext>,
}

#[derive(Serialize)]
pub(super) struct HandoffContext {
    from: Name,
    mode: &'static str,
    pub messages: Vec<SharedMessage>,
    pub summary: Option<Text>,
}

#[derive(Serialize)]
pub(super) struct SharedMessage {
    pub role: Role,
    pub text: Text,
}

impl HandoffData {
    pub fn to_json(&self) -> Box<Value> {
        Box::new(serde_json::to_value(self).expect("plain data is always JSON"))
    }
}

impl Stepper<'_> {
    /// The newest history that fits the limits beside the arguments.
    pub(super) fn share(
        &self,
        sharing: Sharing,
        args: Option<&Value>,
        summary: Option<Text>,
    ) -> Result<Shared, String> {
        let limits = &self.project().limits;
        let (mode, most) = match sharing {
            Sharing::None => (None, 0),
            Sharing::Full => (Some("full"), limits.transfer_messages),
            Sharing::Last(count) => (Some("last"), count.min(limits.transfer_messages)),
            Sharing::Summary => (Some("summary"), 0),
        };
        let context = |mode| HandoffContext {
            from: self.owner().name().into(),
            mode,
            messages: Vec::new(),
            summary,
        };
        let data = HandoffData { tool_args: args.cloned(), handoff_context: mode.map(context) };
        let Some(mut room) = limits.transfer_bytes.checked_sub(json_len(&data)) else {
            return Err(format!(
                "what it would carry is over the limit of {} bytes",
                limits.transfer_bytes
            ));
        };
        let mut shared = Shared { from: self.state.window.to, data };
        let Some(context) = &mut shared.data.handoff_context else { return Ok(shared) };
        for (number, entry) in self.history.numbered(self.state.window).rev() {
            let Entry::Said(role, text) = entry else { continue };
            let message = SharedMessage { role: *role, text: self.state.mask(text.clone()) };
            let comma = usize::from(!context.messages.is_empty());
            match room.checked_sub(json_len(&message) + comma) {
                Some(left) if context.messages.len() < most => (room, shared.from) = (left, number),
                _ => break,
            }
            context.messages.push(message);
        }
        context.messages.reverse();
        Ok(shared)
    }

    /// Whether the conversation may hop to `name`, which is looked up in the current version.
    pub(super) fn destination(&self, name: &str) -> Result<Target, String> {
        let (current, limit) = (self.catalog.current(), self.project().limits.transfers);
        match current.target(name) {
            _ if self.state.session.handover.is_some() => {
                Err("a human has the conversation".into())
            }
            _ if self.state.session.hops >= limit => {
                Err(format!("this session has used its {limit} transfers"))
            }
            Some(target) if self.allows(current.entrance(target).condition.as_ref()) => Ok(target),
            _ => Err(format!("`{name}` is not available now")),
        }
    }

    pub(super) fn refuse_transfer(&mut self, to: &Name, reason: &str) {
        self.record(Fact::TransferRefused { to: to.clone(), reason: reason.into() });
    }

    /// Makes the hop. An execution that is under way ends with `status`.
    pub(super) fn hop(&mut self, to: &Name, shared: &Shared, status: Status, by: Cause) {
        let before = self.owner();
        self.close_execution(status, None, None);
        let session = &mut self.state.session;
        session.owner = Some(to.clone());
        session.hops += 1;
        session.shared_from = shared.from;
        session.summary =
            shared.data.handoff_context.as_ref().and_then(|context| context.summary.clone());
        let hops = session.hops;
        self.note_owner(before, by, Some(hops));
    }
}
