//! Tool calls, from an agent's reply or a `call` node. A batch ends when each of its calls has a result.

mod conclusion;
mod external;
mod leaving;

use serde_json::Value;
use smol_str::format_smolstr;

pub(super) use self::{conclusion::fit, external::outcome_unknown};
use super::{
    Stepper,
    gates::Verdict,
    state::{Batch, CallState, ChosenExit, OpenCall, Work},
};
use crate::{
    Fact, GateId, Name, Object, Text, Token,
    model::{Call, Opaque, Purpose},
    project::{Sharing, Tool, ToolKind},
    tool::ToolError,
};

/// Longer than any tool's name, or any provider's id.
const MAX_NAME_BYTES: usize = 128;

impl Tool {
    fn sharing(&self) -> Sharing {
        match &self.kind {
            ToolKind::RouteToFlow(route) => route.history,
            ToolKind::RunFlow(run) => run.history,
            _ => Sharing::None,
        }
    }

    /// Whether it takes the conversation away, and so runs after all the others.
    fn leaves(&self) -> bool {
        matches!(self.kind, ToolKind::RouteToFlow(_) | ToolKind::CallControl(_))
    }

    fn arguments(&self, given: Result<Value, String>) -> Result<Value, String> {
        let mut args = match given? {
            Value::Null => Object::new(),
            Value::Object(args) => args,
            _ => return Err("they are not an object".into()),
        };
        for (name, default) in &self.defaults {
            if args.get(name).is_none_or(Value::is_null) {
                args.insert(name.clone(), default.clone());
            }
        }
        let args = Value::Object(args);
        self.parameters.check(&args).map(|()| args)
    }
}

impl<'a> Stepper<'a> {
    /// Validates a call. One that may not run is born with its error.
    pub(super) fn prepare_call(
        &self,
        Call { id, name, args }: Call,
        tool: Option<&Tool>,
    ) -> OpenCall {
        let name = Name::new(&name[..name.floor_char_boundary(MAX_NAME_BYTES)]);
        let as_given = args
            .as_ref()
            .ok()
            .filter(|args| args.is_object())
            .cloned()
            .unwrap_or(Object::new().into());
        let refused = |why: String| (as_given, CallState::Done(Err(ToolError::refused(why))));
        let (args, state) = match tool
            .filter(|tool| self.is_available(tool))
            .map(|tool| (tool, tool.arguments(args)))
        {
            None => refused(format!("no tool named `{name}` is available")),
            Some((_, Err(why))) => refused(format!("the arguments of `{name}` are invalid: {why}")),
            Some((tool, Ok(args))) if tool.confirmation.is_some() => (args, CallState::Unconfirmed),
            Some((tool, Ok(args))) => (args, self.cleared(tool)),
        };
        OpenCall { id, tool: name, args, state, summary: None }
    }

    /// The state of a call that needs no further confirmation.
    fn cleared(&self, tool: &Tool) -> CallState {
        let postponed = self.state.channel().deferred && matches!(tool.kind, ToolKind::RunFlow(_));
        if postponed { CallState::Deferred } else { CallState::Ready }
    }

    pub(super) fn start_batch(
        &mut self,
        agent: Option<Name>,
        mut calls: Vec<OpenCall>,
        exit: Option<ChosenExit>,
        opaque: Option<Opaque>,
    ) {
        for index in 0..calls.len() {
            let id = &calls[index].id;
            if id.is_empty()
                || id.len() > MAX_NAME_BYTES
                || calls[..index].iter().any(|call| call.id == *id)
            {
                // Nine alphanumerics suit every server.
                calls[index].id =
                    format_smolstr!("c{:08}", self.state.next_token().0 % 100_000_000);
            }
        }
        let batch = Batch {
            version: self.project().version(),
            agent,
            calls,
            exit,
            opaque,
            followed_by: Vec::new(),
        };
        self.state.session.work = Some(Work::Calling(Box::new(batch)));
        self.advance_calls();
    }

    pub(super) fn call_mut(&mut self, index: usize) -> &mut OpenCall {
        &mut self
            .state
            .session
            .batch_mut()
            .expect("a call is addressed only while its batch is open")
            .calls[index]
    }

    fn calls(&self) -> &[OpenCall] {
        self.state.session.batch().map_or(&[], |batch| &batch.calls)
    }

    fn find_call(&self, wanted: impl Fn(&CallState, &Tool) -> bool) -> Option<(usize, &'a Tool)> {
        let tools = &self.project().tools;
        let mut calls = self.calls().iter().enumerate();
        calls.find_map(|(index, call)| {
            Some((index, tools.get(&call.tool).filter(|tool| wanted(&call.state, tool))?))
        })
    }

    /// Starts what can start: outside calls together, tool flows one at a time, then confirmations, and last a call
    /// that takes the conversation away.
    pub(super) fn advance_calls(&mut self) {
        use CallState::{Done, InFlow, Ready, Summarising, Unconfirmed};
        while self.state.session.batch().is_some() {
            let in_flow =
                self.calls().iter().any(|call| matches!(call.state, InFlow(..) | Summarising(_)));
            let may_start = |tool: &Tool| {
                !(tool.leaves() || in_flow && matches!(tool.kind, ToolKind::RunFlow(_)))
            };
            if let Some((index, tool)) =
                self.find_call(|state, tool| matches!(state, Ready) && may_start(tool))
            {
                self.start_call(index, tool);
            } else if self.state.session.is_working() {
                return;
            } else if let Some((index, tool)) =
                self.find_call(|state, _| matches!(state, Unconfirmed))
            {
                self.gate_call(index, tool);
            } else if self.calls().iter().any(|call| !matches!(call.state, Ready | Done(_))) {
                return;
            } else if let Some((index, tool)) = self.find_call(|state, _| matches!(state, Ready)) {
                self.start_call(index, tool);
            } else {
                return self.conclude_batch();
            }
        }
    }

    fn start_call(&mut self, index: usize, tool: &'a Tool) {
        // An approval may come long after the call was made.
        let started = if !self.is_available(tool) {
            Err(ToolError::refused(format!("`{}` is no longer available", tool.name)))
        } else {
            match &tool.kind {
                ToolKind::RouteToFlow(route) => self.route_to_flow(index, tool, route),
                ToolKind::RunFlow(run) => self.start_tool_flow(index, tool, run),
                ToolKind::CallControl(control) => self.control_call(index, control),
                _ => return self.start_external(index, tool),
            }
        };
        if let Err(error) = started {
            self.finish_call(index, Err(error));
        }
    }

    /// Asks for the summary that the tool shares, unless the call has it. True when the call must wait for it.
    pub(super) fn awaits_summary(&mut self, index: usize, tool: &Tool) -> Result<bool, ToolError> {
        if tool.sharing() != Sharing::Summary || self.call_mut(index).summary.is_some() {
            return Ok(false);
        }
        let token =
            self.ask_model(self.bare_request(Purpose::Summary)).map_err(ToolError::refused)?;
        self.call_mut(index).state = CallState::Summarising(token);
        Ok(true)
    }

    pub(super) fn call_summarised(&mut self, token: Token, summary: Result<Text, String>) {
        let Some(index) = self.state.session.batch().and_then(|batch| batch.position(token)) else {
            return;
        };
        match summary.map(|summary| self.state.mask(summary)) {
            Ok(summary) => {
                let call = self.call_mut(index);
                (call.summary, call.state) = (Some(summary), CallState::Ready);
            }
            Err(why) => self.finish_call(index, Err(ToolError::refused(why))),
        }
        self.advance_calls();
    }

    fn gate_call(&mut self, index: usize, tool: &Tool) {
        let args = self.call_mut(index).args.clone();
        self.call_mut(index).state = match tool
            .confirmation
            .as_ref()
            .map(|it| self.open_gate(it, Some((&tool.name, &args))))
        {
            Some(Ok(gate)) => CallState::Gated(Box::new(gate)),
            Some(Err(error)) => CallState::Done(Err(error.into())),
            None => CallState::Ready,
        };
    }

    pub(super) fn settle_gated_calls(&mut self, gates: &[GateId], verdict: Verdict) {
        let is_settled = |state: &CallState, _: &Tool| matches!(state, CallState::Gated(gate) if gates.contains(&gate.view.id));
        while let Some((index, tool)) = self.find_call(is_settled) {
            self.call_mut(index).state = match verdict {
                Verdict::Approved => self.cleared(tool),
                Verdict::Declined => CallState::Done(Err(ToolError::refused(
                    "the call was declined, and did not run",
                ))),
                Verdict::Unanswered => {
                    let why = "the call was not confirmed in time, and did not run";
                    CallState::Done(Err(ToolError::new(crate::tool::FailureKind::Timeout, why)))
                }
            };
        }
        self.advance_calls();
    }

    /// Whether tool flows wait for the customer's next message, which then follows their results.
    pub(super) fn is_deferring(&self) -> bool {
        let session = &self.state.session;
        self.calls().iter().any(|call| matches!(call.state, CallState::Deferred))
            && session.handover.is_none()
            && session.gates().next().is_none()
    }

    pub(super) fn end_deferral(&mut self, message: Text) {
        let message = self.state.mask(message);
        let Some(batch) = self.state.session.batch_mut() else { return };
        batch.followed_by.push(message);
        let deferred =
            batch.calls.iter_mut().filter(|call| matches!(call.state, CallState::Deferred));
        deferred.for_each(|call| call.state = CallState::Ready);
        if let Some(execution) = &mut self.state.session.execution {
            execution.turns += 1;
        }
        self.advance_calls();
    }

    pub(super) fn record_start(&mut self, index: usize) {
        let call = &self.calls()[index];
        self.record(Fact::ToolStarted {
            tool: call.tool.clone(),
            args: Box::new(self.state.masked_value(&call.args)),
        });
    }

    pub(super) fn finish_call(&mut self, index: usize, result: Result<Value, ToolError>) {
        let tool = self.call_mut(index).tool.clone();
        self.record_finish(tool, &result);
        self.call_mut(index).state = CallState::Done(result);
    }

    pub(super) fn record_finish(&mut self, tool: Name, result: &Result<Value, ToolError>) {
        let shown = |value: &Value| {
            fit(self.state.masked_value(value), self.project().limits.transfer_bytes)
        };
        let result = result.as_ref().map(shown).map_err(|error| ToolError {
            message: self.state.mask(error.message.as_str().into()).into(),
            body: error.body.as_deref().map(shown).map(Box::new),
            ..*error
        });
        self.record(Fact::ToolFinished { tool, result: Box::new(result) });
    }
}
