//! A customer's message, and whom it is for.

use serde_json::Value;

use crate::{
    Fact, MASK, Message, Role, Text,
    conversation::{
        Stepper,
        execution::Place,
        gates::is_gate_button,
        nodes::typed_button,
        state::{Arrived, Current, Origin, Stimulus, Wait, Work},
    },
    project::{NodeKind, Target},
};

impl Stepper<'_> {
    /// Where buttons are only a numbered list, typing one presses it. Questions and confirmations read their own.
    pub(super) fn typed(&self, text: Text) -> Stimulus {
        let session = &self.state.session;
        let is_free =
            matches!(session.wait(), None | Some(Wait::Message)) && session.work.is_none();
        let menu = session
            .menu
            .as_ref()
            .filter(|menu| menu.is_last && is_free && session.handover.is_none());
        let pressed = menu
            .filter(|_| self.state.channel().numbered_buttons)
            .and_then(|it| typed_button(&it.buttons, &text));
        match pressed.filter(|button| !is_gate_button(&button.id)) {
            Some(button) => {
                Stimulus::Button { id: button.id.clone(), label: button.label.clone(), of: None }
            }
            None => Stimulus::Text(text),
        }
    }

    pub(super) fn label_of(&self, id: &Text) -> Text {
        let menu = self.state.session.menu.iter().flat_map(|menu| &menu.buttons);
        menu.chain(self.ask_buttons())
            .find(|button| button.id == *id)
            .map_or(id, |button| &button.label)
            .clone()
    }

    pub(super) fn asks_for_secret(&self) -> bool {
        let asks = self.waiting_ask().is_some_and(|(place, ask)| place.project[ask.into].sensitive);
        asks && self.state.session.handover.is_none()
    }

    /// Whoever is asked to confirm a sensitive answer, and says neither yes nor no, may be typing it again.
    fn may_retype_secret(&self, what: &Stimulus) -> bool {
        let (Stimulus::Text(text), Some(Wait::Confirmation(_))) = (what, self.state.session.wait())
        else {
            return false;
        };
        self.place().is_some_and(|Place { project, node, .. }| {
            matches!(&node.kind, NodeKind::Ask(ask) if project[ask.into].sensitive)
                && self.state.session.handover.is_none()
                && !matches!(text.trim(), "1" | "2")
                && project.lines.phrase(text, self.language()).is_none()
        })
    }

    fn is_secret(&self, what: &Stimulus) -> bool {
        self.asks_for_secret() || self.may_retype_secret(what)
    }

    pub(super) fn transcribe(&mut self, what: &Stimulus, queued: bool) {
        let text = match what.text() {
            Some(text) if !self.is_secret(what) => self.state.mask(text.clone()),
            _ => Text::new_static(MASK),
        };
        let message = Message {
            held: queued || self.is_deferring(),
            ..Message::plain(self.next_seq(), Role::Customer, text)
        };
        self.record(Fact::Message(message));
    }

    pub(super) fn hear(&mut self, Arrived { what, data, seq, written_at }: Arrived) {
        let secret = self.is_secret(&what);
        let session = &mut self.state.session;
        session.tool_flow_calls = 0;
        session.holds_secrets |= secret;
        session.input = Some(Current { secret, ..Current::new(what.clone(), data) });
        if session.handover.is_some() {
            return self.consume_input();
        }
        if self.is_deferring() {
            return self.end_deferral(what.text().cloned().unwrap_or_default());
        }
        if self.state.session.gates().next().is_some() {
            return self.gates_hear(&what, seq, written_at);
        }
        if self.choose(&what) {
            return;
        }
        if let Some(execution) =
            self.state.session.execution.as_mut().filter(|execution| seq > execution.after)
        {
            execution.turns += 1;
        }
        if let Some((place, ask)) = self.waiting_ask() {
            return self.ask_hears(place, ask, &what, seq);
        }
        if matches!(&what, Stimulus::Button { id, .. } if is_gate_button(id) || Self::is_choice_button(id))
        {
            self.consume_input();
            return self.say_line(|lines| &lines.stale_button);
        }
        match self.state.session.handoff.take() {
            Some(handoff) => self.start_handed_flow(*handoff),
            None => self.agent_goes_on(),
        }
    }

    /// Starts the flow that was handed the conversation, with `toolArgs` and `handoffContext` on its first input.
    pub(in crate::conversation) fn start_handed_flow(&mut self, handoff: Value) {
        if let (Some(input), Value::Object(handed)) = (&mut self.state.session.input, handoff) {
            input.routed = true;
            match input.data.as_deref_mut() {
                Some(Value::Object(data)) => data.extend(handed),
                _ => input.data = Some(Box::new(Value::Object(handed))),
            }
        }
        self.start_owner();
    }

    /// Gives the input to the agent or flow that owns the conversation, while nothing is under way.
    pub(in crate::conversation) fn start_owner(&mut self) {
        let current = self.catalog.current();
        match self.state.target(current) {
            Target::Agent(_) => self.state.session.work = Some(Work::Due),
            Target::Flow(flow) if self.allows(current[flow].entrance.condition.as_ref()) => {
                let began = self.begin(current, flow, Origin::Owned);
                self.record(began);
            }
            target => self.owner_is_unavailable(target),
        }
    }

    /// The owner's `if` is false. The conversation goes to `start`, unless that is who it is.
    pub(in crate::conversation) fn owner_is_unavailable(&mut self, owner: Target) {
        let (current, before) = (self.catalog.current(), self.owner());
        self.state.session.owner = None;
        if self.state.target(current) == owner {
            return self.abort("its `if` is false, and there is nobody else to answer");
        }
        self.note_owner(before, crate::Cause::Fixed, None);
        self.start_owner();
    }
}
