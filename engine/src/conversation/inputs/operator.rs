//! What operators do.

use crate::{
    Approver, Cause, Fact, GateId, Handover, Message, Name, OperatorAction, Refusal, Role, Status,
    conversation::{
        Stepper,
        gates::Verdict,
        state::{Origin, Wait},
    },
    project::NodeKind,
};

impl OperatorAction {
    fn name(&self) -> &'static str {
        match self {
            OperatorAction::TakeOver => "take_over",
            OperatorAction::Say(_) => "say",
            OperatorAction::Release => "release",
            OperatorAction::Approve(_) => "approve",
            OperatorAction::Reject(_) => "reject",
            OperatorAction::Cancel => "cancel",
            OperatorAction::Reset => "reset",
        }
    }
}

impl Stepper<'_> {
    pub(super) fn admit_operator(
        &self,
        name: Option<&Name>,
        action: &OperatorAction,
    ) -> Result<(), Refusal> {
        let handover = self.state.session.handover.as_deref();
        let holder = handover
            .and_then(|handover| handover.operator.as_ref())
            .filter(|holder| Some(*holder) != name);
        match (action, holder) {
            (OperatorAction::Approve(gate) | OperatorAction::Reject(gate), _) => {
                self.operators_gate(*gate).map(drop)
            }
            (OperatorAction::Say(text), _) if text.trim().is_empty() => {
                Err(Refusal::Invalid("the text is empty".into()))
            }
            (OperatorAction::Release, _) if handover.is_none() => Err(Refusal::NotHeld),
            // The business itself, which has no name, can always free a conversation that an operator has abandoned.
            (OperatorAction::Release | OperatorAction::Cancel | OperatorAction::Reset, _)
                if name.is_none() =>
            {
                Ok(())
            }
            (_, Some(holder)) => Err(Refusal::HeldBy(holder.clone())),
            (_, None) => Ok(()),
        }
    }

    fn operators_gate(&self, named: Option<GateId>) -> Result<GateId, Refusal> {
        let open = self.state.session.gates().map(|gate| &gate.view);
        let theirs = open
            .filter(|gate| gate.by == Approver::Operator && gate.deadline > self.now)
            .map(|gate| gate.id);
        let meant: Vec<GateId> =
            theirs.filter(|gate| named.is_none_or(|named| named == *gate)).collect();
        match meant[..] {
            [] => Err(Refusal::NoGate),
            [only] => Ok(only),
            _ => Err(Refusal::SeveralGates(meant)),
        }
    }

    pub(super) fn operator_acts(&mut self, name: Option<Name>, action: OperatorAction) {
        if !matches!(action, OperatorAction::Say(_)) {
            self.record(Fact::Operator {
                name: name.clone(),
                action: Name::new_static(action.name()),
            });
        }
        match action {
            OperatorAction::TakeOver => self.take_over(name),
            OperatorAction::Say(text) => {
                self.take_over(name.clone());
                let message = Message {
                    operator: name,
                    ..Message::plain(self.next_seq(), Role::Operator, self.state.mask(text))
                };
                self.record(Fact::Message(message));
            }
            OperatorAction::Release => self.release(),
            OperatorAction::Approve(gate) => self.operator_settles(gate, Verdict::Approved),
            OperatorAction::Reject(gate) => self.operator_settles(gate, Verdict::Declined),
            OperatorAction::Cancel => self.cancel(),
            OperatorAction::Reset => {
                self.drop_queue();
                self.reset(Cause::Operator);
                self.state.ending = None;
            }
        }
    }

    fn operator_settles(&mut self, gate: Option<GateId>, verdict: Verdict) {
        if let Ok(gate) = self.operators_gate(gate) {
            self.settle_gates(&[gate], verdict, Cause::Operator);
        }
    }

    /// A model's late reply is dropped. Tools that have started run to their end, and the flow stays where that leaves it.
    fn take_over(&mut self, name: Option<Name>) {
        self.open_session();
        self.stop_thinking();
        let (before, since) = (self.owner(), self.now);
        let session = &mut self.state.session;
        let unasked =
            || Box::new(Handover { queue: None, note: None, since, taken: false, operator: None });
        let handover = session.handover.get_or_insert_with(unasked);
        (handover.taken, handover.operator) = (true, name.or(handover.operator.take()));
        if let Some(execution) =
            session.execution.as_mut().filter(|execution| !matches!(execution.wait, Wait::Pause))
        {
            execution.deadline = None;
        }
        self.note_owner(before, Cause::Operator, None);
    }

    fn release(&mut self) {
        if self.state.session.handover.is_none() {
            return;
        }
        self.open_session();
        self.end_handover(Cause::Operator);
        match (self.state.session.wait(), self.place().map(|place| &place.node.kind)) {
            (Some(Wait::Release), Some(NodeKind::Handover(node))) => {
                self.take(&node.next, Cause::Operator)
            }
            // Much may have been said since the question, so the next message is no answer unless it is put again.
            (Some(Wait::Answer { .. }), _) => self.repeat_question(),
            _ => self.repeat_gate(),
        }
    }

    fn cancel(&mut self) {
        let gates: Vec<GateId> = self.state.session.gates().map(|gate| gate.view.id).collect();
        if !gates.is_empty() {
            return self.settle_gates(&gates, Verdict::Declined, Cause::Operator);
        }
        let session = &mut self.state.session;
        let was_under_way = session.execution.is_some() || session.work.is_some();
        session.suspended.clear();
        self.abandon_work();
        if was_under_way {
            self.say_line(|lines| &lines.cancelled);
        }
        let (before, was_owned) = (
            self.owner(),
            self.state.session.execution.as_ref().is_some_and(|it| it.origin == Origin::Owned),
        );
        self.finish(Status::Cancelled, None, None);
        if was_owned {
            // Started again, the flow would lack the arguments that it was handed.
            self.state.session.owner = None;
            self.note_owner(before, Cause::Operator, None);
        }
    }
}
