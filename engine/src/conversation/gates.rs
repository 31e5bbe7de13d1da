//! Confirmations, on transitions and on tool calls.

use std::time::Duration;

use serde_json::Value;
use smol_str::format_smolstr;

use super::{
    Stepper,
    state::{Gate, HeldEdge, Stimulus, Wait},
};
use crate::{
    Approver, Button, Cause, Fact, GateId, GateView, Name, Seq, Status, Text, Time,
    project::{Confirmation, Edge, NodeId, Phrase, Rendered},
    template::TemplateError,
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60 * 60);
const BUTTON_PREFIX: &str = "confirm:";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Approved,
    Declined,
    Unanswered,
}

/// The ids name the gate, so that no other button can ever approve it.
fn button_id(gate: GateId, approves: bool) -> Text {
    format_smolstr!("{BUTTON_PREFIX}{gate}:{}", if approves { "yes" } else { "no" })
}

pub(super) fn is_gate_button(id: &str) -> bool {
    id.starts_with(BUTTON_PREFIX)
}

impl Stepper<'_> {
    /// Asks for a confirmation: of a transition, or of a tool's call with its arguments.
    pub(super) fn open_gate(
        &mut self,
        confirmation: &Confirmation,
        call: Option<(&Name, &Value)>,
    ) -> Result<Gate, TemplateError> {
        let question = confirmation.text.as_ref().unwrap_or(&self.project().lines.confirm);
        let text = self.names_with(call.map(|(_, args)| args)).message(question)?.text;
        let view = GateView {
            deadline: self
                .timeout(confirmation.timeout.as_ref())?
                .unwrap_or(self.now + DEFAULT_TIMEOUT),
            id: GateId(self.state.next_token().0),
            by: confirmation.by,
            text,
            tool: call.map(|(tool, _)| tool.clone()),
            args: call.map(|(_, args)| self.state.masked_value(args)),
        };
        let gate = Gate { view, after: self.state.seq, opened: self.now, singled_out: false };
        self.record(Fact::GateOpened(Box::new(gate.view.clone())));
        match confirmation.by {
            Approver::Customer => self.show_gate(&gate.view),
            Approver::Operator => self.say_line_if_silent(|lines| &lines.waiting),
        }
        Ok(gate)
    }

    fn show_gate(&mut self, gate: &GateView) {
        let button = |phrase| Button {
            id: button_id(gate.id, phrase == Phrase::Yes),
            label: self.project().lines.label(phrase, self.language()),
        };
        let buttons = vec![button(Phrase::Yes), button(Phrase::No)];
        self.send(Rendered { text: gate.text.clone(), buttons, channel: None });
    }

    pub(super) fn hold_edge(
        &mut self,
        edge: &Edge,
        confirmation: &Confirmation,
        by: Cause,
    ) -> Result<(), TemplateError> {
        let Some(place) = self.place() else { return Ok(()) };
        let gate = self.open_gate(confirmation, None)?;
        let way = |edge: &Edge| (edge.label.clone(), place.flow[edge.to].name.clone());
        let held = HeldEdge {
            gate,
            by,
            approved: way(edge),
            declined: confirmation.on_decline.as_ref().map(way),
        };
        let execution = self.execution();
        (execution.wait, execution.deadline) = (Wait::Confirmation(Box::new(held)), None);
        Ok(())
    }

    /// Asks the customer's oldest open confirmation again, on its own.
    pub(super) fn repeat_gate(&mut self) {
        let (after, now) = (self.state.seq, self.now);
        let Some(gate) =
            self.state.session.gates_mut().find(|gate| gate.view.by == Approver::Customer)
        else {
            return;
        };
        (gate.singled_out, gate.after, gate.opened) = (true, after, now);
        let view = gate.view.clone();
        self.show_gate(&view);
    }

    /// The customer wrote or pressed something while confirmations wait.
    pub(super) fn gates_hear(&mut self, what: &Stimulus, seq: Seq, written_at: Time) {
        let theirs: Vec<&Gate> =
            self.state.session.gates().filter(|gate| gate.view.by == Approver::Customer).collect();
        let text = match what {
            Stimulus::Button { id, .. } => {
                let mut buttons =
                    theirs.iter().flat_map(|gate| [(gate.view.id, true), (gate.view.id, false)]);
                let pressed = buttons.find(|(gate, approves)| button_id(*gate, *approves) == *id);
                self.consume_input();
                return match pressed {
                    Some((gate, true)) => {
                        self.settle_gates(&[gate], Verdict::Approved, Cause::Customer)
                    }
                    Some((gate, false)) => {
                        self.settle_gates(&[gate], Verdict::Declined, Cause::Customer)
                    }
                    None => self.say_line(|lines| &lines.stale_button),
                };
            }
            Stimulus::Text(text) if !theirs.is_empty() => text,
            _ => return self.say_line(|lines| &lines.waiting),
        };
        let seen: Vec<&Gate> = theirs
            .iter()
            .copied()
            .filter(|gate| seq > gate.after && written_at >= gate.opened)
            .collect();
        let meant = match seen[..] {
            [] => return self.consume_input(),
            [only] if theirs.len() == 1 => Some(only.view.id),
            _ => seen.iter().find(|gate| gate.singled_out).map(|gate| gate.view.id),
        };
        let all: Vec<GateId> = seen.iter().map(|gate| gate.view.id).collect();
        let others_wait = theirs.len() > 1;
        let numbered = self.state.channel().numbered_buttons;
        let phrase = match text.trim() {
            "1" if numbered => Some(Phrase::Yes),
            "2" if numbered => Some(Phrase::No),
            text => self.project().lines.phrase(text, self.language()),
        };
        match (phrase, meant) {
            (Some(Phrase::Yes), Some(gate)) => {
                self.consume_input();
                self.settle_gates(&[gate], Verdict::Approved, Cause::Customer);
            }
            (Some(Phrase::No), Some(gate)) => {
                self.settle_gates(&[gate], Verdict::Declined, Cause::Customer)
            }
            // A bare yes under several questions approves none of them.
            (Some(Phrase::Yes), None) => self.consume_input(),
            _ => return self.settle_gates(&all, Verdict::Declined, Cause::Customer),
        }
        if others_wait {
            self.repeat_gate();
        }
    }

    pub(super) fn settle_gates(&mut self, gates: &[GateId], verdict: Verdict, by: Cause) {
        for &gate in gates {
            self.record(Fact::GateSettled { gate, approved: verdict == Verdict::Approved });
        }
        if self.state.session.batch().is_some() {
            return self.settle_gated_calls(gates, verdict);
        }
        let Some(place) = self.place() else { return };
        let Wait::Confirmation(held) = std::mem::replace(&mut self.execution().wait, Wait::Work)
        else {
            return;
        };
        let way = match verdict {
            Verdict::Approved => Some((held.approved, held.by)),
            Verdict::Declined => held.declined.map(|way| (way, by)),
            Verdict::Unanswered => None,
        };
        match way
            .and_then(|((label, to), by)| Some((label, place.flow.nodes.get_index_of(&to)?, by)))
        {
            Some((label, to, by)) => self.move_to(&label, NodeId(to), by),
            None if verdict == Verdict::Unanswered => {
                self.say_line(|lines| &lines.timed_out);
                self.finish(Status::TimedOut, None, None);
            }
            None => {
                self.say_line_if_silent(|lines| &lines.cancelled);
                self.finish(Status::Cancelled, None, None);
            }
        }
    }
}
