//! How an execution begins, moves, fails and ends.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    Stepper,
    state::{Execution, Frame, Origin, Wait},
    tool_flow::ToolFlowEnd,
};
use crate::{
    Cause, Ending, Fact, Name, Project, Status,
    project::{Edge, Flow, FlowId, Node, NodeId},
    tool::ToolError,
};

/// The current node, in the version that its execution began on.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub project: &'a Arc<Project>,
    pub flow: &'a Flow,
    pub node: &'a Node,
}

impl Frame {
    pub(super) fn at_start(project: &Project, id: FlowId) -> Frame {
        let flow = &project[id];
        let (name, node) = (flow.entrance.name.clone(), flow[flow.start].name.clone());
        Frame { flow: name, node, ids: Some((id, flow.start)), ..Frame::default() }
    }

    fn locate(&self, project: &Project) -> Option<(FlowId, NodeId)> {
        self.ids.or_else(|| self.look_up(project))
    }

    #[cold]
    fn look_up(&self, project: &Project) -> Option<(FlowId, NodeId)> {
        let (index, _, flow) = project.flows.get_full(&self.flow)?;
        Some((FlowId(index), NodeId(flow.nodes.get_index_of(&self.node)?)))
    }
}

impl<'a> Stepper<'a> {
    #[inline]
    pub(super) fn place(&self) -> Option<Place<'a>> {
        let execution = self.state.session.execution.as_ref()?;
        let project = self.catalog.get(execution.version)?;
        let (flow, node) = execution.frame.locate(project)?;
        Some(Place { project, flow: &project[flow], node: &project[flow][node] })
    }

    /// The flows that the execution is in, innermost first.
    pub(super) fn flows(&self) -> impl Iterator<Item = &'a Flow> {
        let project = self.project();
        let frames = self.state.session.execution.iter().flat_map(Execution::frames);
        frames.rev().filter_map(move |frame| project.flows.get(&frame.flow))
    }

    /// For rules that run at a [`Place`].
    pub(super) fn execution(&mut self) -> &mut Execution {
        self.state.session.execution.as_mut().expect("a node runs only within an execution")
    }

    /// Begins an execution, and gives the fact that says so.
    #[must_use]
    pub(super) fn begin(&mut self, project: &Project, flow: FlowId, origin: Origin) -> Fact {
        let frame = Frame::at_start(project, flow);
        let began = Fact::Began { flow: frame.flow.clone(), node: frame.node.clone() };
        self.state.ending = None;
        self.state.session.owner = Some(frame.flow.clone());
        self.state.session.execution =
            Some(Execution { version: project.version(), origin, frame, ..Execution::default() });
        began
    }

    /// Leaves the current node, once any confirmation has been given.
    pub(super) fn take(&mut self, edge: &Edge, by: Cause) {
        let Some(confirmation) = &edge.confirmation else {
            return self.move_to(&edge.label, edge.to, by);
        };
        match self.hold_edge(edge, confirmation, by) {
            Ok(()) => {}
            // Failing again would only come back to this edge.
            Err(error) if edge.label == "on_error" => self.abort(&error.to_string()),
            Err(error) => self.fail(error.into()),
        }
    }

    pub(super) fn move_to(&mut self, exit: &Name, to: NodeId, by: Cause) {
        let project = self.project();
        let execution = self.execution();
        let Some((flow, _)) = execution.frame.locate(project) else { return };
        let name = &project[flow][to].name;
        let node = std::mem::replace(&mut execution.frame.node, name.clone());
        execution.frame.ids = Some((flow, to));
        (execution.wait, execution.deadline) = (Wait::Entering, None);
        let flow = execution.frame.flow.clone();
        self.step.facts.push(Fact::Took { flow, node, exit: exit.clone(), to: name.clone(), by });
    }

    pub(super) fn set_output(&mut self, output: Option<Value>) {
        self.execution().output = output.map(Box::new);
    }

    /// Goes back to the `run` node that called the current flow, if there is one.
    pub(super) fn leave_frame(&mut self) -> bool {
        let execution = self.execution();
        execution.callers.pop().map(|caller| execution.frame = caller).is_some()
    }

    /// The current node, or the agent that owns the conversation, has failed.
    pub(super) fn fail(&mut self, error: ToolError) {
        self.state.session.work = None;
        if self.place().is_none() {
            return self.abort(&error.message);
        }
        while let Some(Place { flow, node, .. }) = self.place() {
            let flow_wide = flow.on_error.as_ref().filter(|edge| flow[edge.to].name != node.name);
            if let Some(edge) = node.on_error.as_ref().or(flow_wide) {
                self.report(&error.message);
                let ToolError { kind, message, status, body } = error;
                self.set_output(Some(
                    json!({"kind": kind, "message": message, "status": status, "body": body}),
                ));
                return self.take(edge, Cause::Fixed);
            }
            if !self.leave_frame() {
                break;
            }
        }
        self.abort(&error.message);
    }

    /// Gives the turn up. An agent keeps the conversation; a flow ends the session, so that nobody is trapped in it.
    pub(super) fn abort(&mut self, why: &str) {
        self.report(why);
        self.abandon_work();
        if let Some(end) = &mut self.tool_flow {
            *end = ToolFlowEnd::Failed;
            return self.close_execution(Status::Failed, None, None);
        }
        self.say_line(|lines| &lines.error);
        if self.state.session.execution.is_some() {
            let before = self.owner();
            self.end_session(Status::Failed);
            self.note_owner(before, Cause::Fixed, None);
        }
    }

    /// Ends the execution, and gives the conversation back if it was only lent.
    pub(super) fn finish(&mut self, status: Status, outcome: Option<Name>, result: Option<Value>) {
        let Some(execution) = &self.state.session.execution else { return };
        let (before, origin) = (self.owner(), execution.origin.clone());
        self.close_execution(status, outcome, result);
        if let (Origin::Lent(agent), []) = (origin, &self.state.session.suspended[..]) {
            self.state.session.owner = agent;
            self.note_owner(before, Cause::Fixed, None);
        }
    }

    /// Ends the execution, if there is one, and leaves the owner to the caller.
    pub(super) fn close_execution(
        &mut self,
        status: Status,
        outcome: Option<Name>,
        result: Option<Value>,
    ) {
        let open: Vec<_> = self.state.session.gates().map(|gate| gate.view.id).collect();
        let Some(Execution { frame, .. }) = self.state.session.execution.take() else { return };
        open.into_iter().for_each(|gate| self.record(Fact::GateSettled { gate, approved: false }));
        let result = result.map(|result| self.state.masked_value(&result));
        let ending =
            Box::new(Ending { flow: frame.flow, node: frame.node, status, outcome, result });
        self.state.session.choices = None;
        self.state.ending = Some(ending.clone());
        self.record(Fact::Ended(ending));
    }
}
