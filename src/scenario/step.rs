//! One step of a scenario, and the input that it stands for.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnwise_engine::{
    Button, Content, Fact, GateId, Input, Name, OperatorAction, Project, Text, format::Period,
};
use turnwise_providers::models::ScriptEntry;

use super::{Expect, StandIns, format::is_default, test_values};

/// One input, what the model and the tools answer to it, and what is expected of its turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// The customer writes.
    #[serde(skip_serializing_if = "is_default")]
    pub user: Option<Typed>,
    /// The customer presses the newest button with this id, or else with this label.
    #[serde(skip_serializing_if = "is_default")]
    pub button: Option<Text>,
    /// The business sends an event.
    #[serde(skip_serializing_if = "is_default")]
    pub event: Option<Name>,
    /// The channel reports the HTML of the customer's page.
    #[serde(skip_serializing_if = "is_default")]
    pub page: Option<String>,
    /// Time passes.
    #[serde(skip_serializing_if = "is_default")]
    pub advance: Option<Period>,
    /// The runtime stops as in a crash, and a new one loads the conversation from the store.
    #[serde(skip_serializing_if = "is_default")]
    pub restart: bool,
    /// An operator acts.
    #[serde(skip_serializing_if = "is_default")]
    pub operator: Option<OperatorStep>,
    /// Which confirmation `approve` or `reject` means, by its number in the trace.
    #[serde(skip_serializing_if = "is_default")]
    pub gate: Option<u64>,
    /// What templates read as `input.data`.
    #[serde(skip_serializing_if = "is_default")]
    pub data: Option<Value>,
    /// What the model answers, one entry a call.
    #[serde(skip_serializing_if = "is_default")]
    pub model: Vec<ScriptEntry>,
    /// What outside tools answer in this step, in place of the scenario's stand-ins.
    #[serde(skip_serializing_if = "is_default")]
    pub tools: StandIns,
    /// What is checked when the turn has ended.
    #[serde(skip_serializing_if = "is_default")]
    pub expect: Expect,
}

/// What a customer writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Typed {
    /// This text.
    Text(Text),
    /// A value of the project's `constants`, which keeps it out of the scenario.
    Constant {
        /// Its path, such as `accounts.ada.pin`.
        constant: String,
    },
}

/// What an operator does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OperatorStep {
    /// Takes the conversation.
    TakeOver,
    /// Gives it back.
    Release,
    /// Approves a confirmation.
    Approve,
    /// Declines a confirmation.
    Reject,
    /// Cancels what is waiting.
    Cancel,
    /// Ends the session.
    Reset,
    /// Writes to the customer.
    Say(Text),
}

pub(super) enum Action {
    Send(Input),
    Advance(Duration),
    Restart,
}

impl Step {
    /// What keeps it from being run, in whatever project.
    pub(super) fn mistake(&self) -> Option<&'static str> {
        let inputs = [
            self.user.is_some(),
            self.button.is_some(),
            self.event.is_some(),
            self.page.is_some(),
            self.advance.is_some(),
            self.restart,
            self.operator.is_some(),
        ];
        let settles = matches!(self.operator, Some(OperatorStep::Approve | OperatorStep::Reject));
        if inputs.into_iter().filter(|&given| given).count() != 1 {
            Some(
                "a step needs exactly one of `user`, `button`, `event`, `page`, `advance`, `restart: true` and \
                 `operator`",
            )
        } else if self.gate.is_some() && !settles {
            Some("`gate` goes with `operator: approve` or `operator: reject`")
        } else if self.data.is_some() && (self.advance.is_some() || self.restart) {
            Some("`data` goes with an input, such as `event`")
        } else {
            None
        }
    }

    pub(super) fn action(&self, project: &Project, so_far: &[Fact]) -> Result<Action, String> {
        if let Some(mistake) = self.mistake() {
            return Err(mistake.to_owned());
        }
        let input = match self {
            Step { user: Some(Typed::Text(text)), .. } => Input::text(text.clone()),
            Step { user: Some(Typed::Constant { constant }), .. } => {
                let found = test_values::constants(project).find(|(path, _)| path == constant);
                Input::text(found.ok_or(format!("the project has no constant `{constant}`"))?.1)
            }
            Step { button: Some(button), .. } => press(button, so_far),
            Step { event: Some(event), .. } => Input::event(event.clone()),
            Step { page: Some(page), .. } => Input::page(page),
            Step { operator: Some(operator), .. } => {
                Input::operator(operator.action(self.gate.map(GateId)))
            }
            Step { advance: Some(period), .. } => return Ok(Action::Advance(period.0)),
            _ => return Ok(Action::Restart),
        };
        Ok(Action::Send(Input { data: self.data.clone().map(Box::new), ..input }))
    }
}

impl OperatorStep {
    fn action(&self, gate: Option<GateId>) -> OperatorAction {
        match self {
            OperatorStep::TakeOver => OperatorAction::TakeOver,
            OperatorStep::Release => OperatorAction::Release,
            OperatorStep::Approve => OperatorAction::Approve(gate),
            OperatorStep::Reject => OperatorAction::Reject(gate),
            OperatorStep::Cancel => OperatorAction::Cancel,
            OperatorStep::Reset => OperatorAction::Reset,
            OperatorStep::Say(text) => OperatorAction::Say(text.clone()),
        }
    }
}

fn press(name: &Text, so_far: &[Fact]) -> Input {
    let newest = |fits: &dyn Fn(&Button) -> bool| {
        so_far.iter().rev().find_map(|fact| {
            let Fact::Message(message) = fact else { return None };
            let button = message.buttons.iter().find(|button| fits(button))?;
            Some(Content::Button { id: button.id.clone(), of: Some(message.seq) })
        })
    };
    newest(&|button| button.id == *name)
        .or_else(|| newest(&|button| button.label.to_lowercase() == name.to_lowercase()))
        .map_or_else(|| Input::button(name.clone()), Input::from)
}
