//! An agent's decision, validated and carried out.

use serde_json::Value;

use crate::{
    Cause, Object,
    conversation::{
        Stepper,
        state::{CallState, ChosenExit, OpenCall},
    },
    model::{Call, Decision},
    project::{Brain, Exit, ExitKind},
    tool::ToolError,
};

/// Calls past this many in one reply are dropped.
const MAX_CALLS: usize = 32;

const SAVED: &str = "The values are saved. Now go on.";
const SAID_NOTHING: &str =
    "Your last answer had no text for the customer and no valid choice. Answer again.";

/// An exit that the model picked: an outcome with its data, or a tool exit by calling its tool.
struct Pick<'a> {
    index: usize,
    exit: &'a Exit,
    data: Option<Result<Value, String>>,
}

impl Exit {
    /// What becomes `output`, once it fits the exit's schema.
    pub(super) fn data(&self, given: Result<Value, String>) -> Result<Option<Value>, String> {
        let Some(schema) = &self.schema else { return Ok(None) };
        let data = given.map(|data| if data.is_null() { Object::new().into() } else { data })?;
        schema.check(&data).map(|()| Some(data))
    }
}

impl<'a> Stepper<'a> {
    pub(super) fn agent_decided(&mut self, decision: Decision) {
        let Some(brain) = self.brain() else { return self.start_owner() };
        let Decision { say, exits, mut calls, set, routes, opaque, .. } = decision;
        if self.follow_routes(&routes) {
            return;
        }
        calls.truncate(MAX_CALLS);
        let pick = self.first_pick(exits, &mut calls);
        let wrote = !set.is_empty();
        // Text that came with a refused value would promise what has not happened, so it is not sent.
        let data = match self
            .write_fills(brain, set)
            .and_then(|()| pick.as_ref().map_or(Ok(None), Pick::data))
        {
            Ok(data) => data,
            Err(why) => return self.decide_again(brain, &why),
        };
        let said = !say.trim().is_empty();
        self.send_text(self.state.mask(say.trim().into()));
        if !calls.is_empty() {
            let calls =
                calls.into_iter().map(|call| self.open_call(brain, call, pick.as_ref())).collect();
            let exit = pick.map(|pick| ChosenExit { label: pick.exit.edge.label.clone(), data });
            return self.start_batch(Some(brain.name.clone()), calls, exit, opaque);
        }
        let selected = self
            .matching_exit()
            .filter(|found| pick.as_ref().is_none_or(|pick| found.index < pick.index));
        match (selected, pick) {
            (Some(found), _) => {
                self.consume_input();
                self.take_match(found);
            }
            (None, Some(pick)) => self.take_exit(pick.exit, data, Cause::Model),
            (None, None) if said => self.agent_replied(),
            (None, None) => self.decide_again(brain, if wrote { SAVED } else { SAID_NOTHING }),
        }
    }

    /// The exit that the node lists first among those picked. Picks of outcomes are taken out of `calls`.
    fn first_pick(&self, mut chosen: Vec<Call>, calls: &mut Vec<Call>) -> Option<Pick<'a>> {
        let place = self.place()?;
        let names_outcome =
            |call: &mut Call| self.outcomes().any(|(_, exit)| exit.edge.label == call.name);
        chosen.extend(calls.extract_if(.., names_outcome));
        let outcomes = self.outcomes().filter_map(|(index, exit)| {
            let choice = chosen.iter().find(|choice| choice.name == exit.edge.label)?;
            Some(Pick { index, exit, data: Some(choice.args.clone()) })
        });
        let tool_exits = place.node.kind.exits().iter().enumerate().filter_map(|(index, exit)| {
            match exit.kind {
                ExitKind::Tool(tool)
                    if calls.iter().any(|call| call.name == place.project[tool].name) =>
                {
                    Some(Pick { index, exit, data: None })
                }
                _ => None,
            }
        });
        outcomes.chain(tool_exits).min_by_key(|pick| pick.index)
    }

    /// Writes the valid values, and says why the others are refused.
    fn write_fills(&mut self, brain: &Brain, set: Object) -> Result<(), String> {
        let project = self.project();
        let mut refusals = Vec::new();
        for (name, value) in set {
            match brain.fills.iter().map(|id| &project[*id]).find(|variable| variable.name == name)
            {
                // The model is shown the mask, and may hand it back as if it were the value.
                Some(_) if value == crate::MASK => {}
                Some(variable) => match variable.check(&value) {
                    Ok(()) => self.store(variable, value),
                    Err(error) => refusals.push(error.message),
                },
                None => refusals.push(format!(
                    "`{}` is not yours to write",
                    &name[..name.floor_char_boundary(64)]
                )),
            }
        }
        refusals.truncate(MAX_CALLS);
        if refusals.is_empty() {
            Ok(())
        } else {
            Err(format!("Not saved: {}. Decide again.", refusals.join("; ")))
        }
    }

    fn open_call(&self, brain: &'a Brain, call: Call, pick: Option<&Pick<'_>>) -> OpenCall {
        let project = self.project();
        let mut exits = self.exits().iter();
        let own_exit = exits.position(
            |exit| matches!(exit.kind, ExitKind::Tool(tool) if project[tool].name == call.name),
        );
        let tool = brain.tools.iter().map(|id| &project[*id]).find(|tool| tool.name == call.name);
        let mut call = self.prepare_call(call, tool);
        if own_exit.is_some() && own_exit != pick.map(|pick| pick.index) {
            call.state = CallState::Done(Err(ToolError::refused(
                "not run, because another exit was chosen",
            )));
        }
        call
    }

    fn decide_again(&mut self, brain: &Brain, why: &str) {
        self.note(Some(brain.name.clone()), why);
        self.agent_goes_on();
    }

    fn agent_replied(&mut self) {
        self.consume_input();
        let exits = self.exits();
        if let Some(exit) = exits.iter().find(|exit| matches!(exit.kind, ExitKind::Response)) {
            self.take_exit(exit, None, Cause::Fixed);
        }
    }
}

impl Pick<'_> {
    fn data(&self) -> Result<Option<Value>, String> {
        let label = &self.exit.edge.label;
        let data = self.data.clone().map_or(Ok(None), |given| self.exit.data(given));
        data.map_err(|why| {
            format!("`{label}` was not taken, because its data is invalid: {why}. Decide again.")
        })
    }
}
