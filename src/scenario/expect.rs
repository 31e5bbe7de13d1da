//! What a step expects, and how that is checked.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnwise_actors::Error;
use turnwise_engine::{Fact, MASK, Message, Name, Object, Project, Role, Text, View};

use super::{
    Fault, OneOrList,
    format::{is_default, name_or_null, present},
    secrets::Secrets,
};

/// What is checked when a step's turn has ended. A key that is left out is not checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    /// All of the step's messages to the customer, exactly.
    #[serde(skip_serializing_if = "is_default")]
    pub says: Option<OneOrList<Text>>,
    /// Texts that must each be in one of those messages.
    #[serde(skip_serializing_if = "is_default")]
    pub says_containing: Option<OneOrList<Text>>,
    /// The labels of the last message's buttons.
    #[serde(skip_serializing_if = "is_default")]
    pub buttons: Option<Vec<Text>>,
    /// Who answers the next message: an agent, a flow or `human`.
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<Name>,
    /// The node that waits.
    #[serde(deserialize_with = "name_or_null", skip_serializing_if = "is_default")]
    #[schemars(with = "Value")]
    pub node: Option<Option<Name>>,
    /// The state of the current execution, or else of the last.
    #[serde(deserialize_with = "name_or_null", skip_serializing_if = "is_default")]
    #[schemars(with = "Value")]
    pub status: Option<Option<Name>>,
    /// The session's hops.
    #[serde(skip_serializing_if = "is_default")]
    pub transfers: Option<u32>,
    /// The values of the variables that are listed.
    #[serde(skip_serializing_if = "is_default")]
    pub variables: Object,
    /// The label of the `end` node that was reached.
    #[serde(deserialize_with = "name_or_null", skip_serializing_if = "is_default")]
    #[schemars(with = "Value")]
    pub outcome: Option<Option<Name>>,
    /// The result of the `end` node that was reached.
    #[serde(deserialize_with = "present", skip_serializing_if = "is_default")]
    pub result: Option<Value>,
    /// `hang_up` or `{transfer: NUMBER}`.
    #[serde(deserialize_with = "present", skip_serializing_if = "is_default")]
    pub call_control: Option<Value>,
    /// The tools of every kind that ran, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub called: Option<Vec<Called>>,
    /// The input is turned down, such as an approval when nothing waits for one.
    #[serde(skip_serializing_if = "is_default")]
    pub refused: bool,
}

/// A tool that ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Called {
    /// Its name.
    Name(Name),
    /// `{tool: arguments}`, with all of its arguments.
    With(Object),
}

/// What a step led to.
pub(super) struct Observed<'a> {
    pub project: &'a Project,
    pub facts: &'a [Fact],
    pub view: View,
    /// The real values of the sensitive variables, which the view masks.
    pub sensitive: Object,
    pub refusal: Option<Error>,
    /// Whether the wording of the messages is known beforehand.
    pub scripted: bool,
    pub secrets: &'a Secrets,
}

/// The messages to the customer.
pub(super) fn replies(facts: &[Fact]) -> impl Iterator<Item = &Message> {
    facts.iter().filter_map(|fact| match fact {
        Fact::Message(message) if message.role != Role::Customer => Some(message),
        _ => None,
    })
}

impl Observed<'_> {
    pub fn faults(&self, expect: &Expect) -> Vec<Fault> {
        let mut faults = Vec::new();
        match (&self.refusal, expect.refused) {
            (Some(refusal), false) => faults.push(Fault::Refused(refusal.to_string())),
            (None, true) => faults.extend(self.compare("refused", Some(true), false)),
            _ => {}
        }
        if self.scripted {
            faults.extend(self.wording(expect).into_iter().flatten());
        }
        faults.extend(self.state(expect).into_iter().flatten());
        let variables = expect.variables.iter();
        faults.extend(variables.filter_map(|(name, value)| self.variable(name, value)));
        faults
    }

    fn wording(&self, expect: &Expect) -> [Option<Fault>; 3] {
        let said: Vec<_> = replies(self.facts).map(|message| &message.text).collect();
        let is_said = |part: &Text| {
            let masked = self.secrets.mask_text(part);
            said.iter().any(|text| text.contains(part.as_str()) || text.contains(&masked))
        };
        let unsaid = (expect.says_containing.iter().map(OneOrList::as_slice))
            .find(|parts| !parts.iter().all(is_said));
        let buttons = replies(self.facts).last().into_iter().flat_map(|message| &message.buttons);
        let labels: Vec<_> = buttons.map(|button| &button.label).collect();
        [
            self.compare("says", expect.says.as_ref().map(OneOrList::as_slice), &said),
            unsaid.map(|parts| self.differs("says_containing", &json!(parts), &json!(said))),
            self.compare("buttons", expect.buttons.as_ref(), labels),
        ]
    }

    fn state(&self, expect: &Expect) -> [Option<Fault>; 8] {
        let view = &self.view;
        let ending = view.execution.as_ref();
        let call_control = self.facts.iter().find_map(|fact| match fact {
            Fact::TurnEnded(end) => end.call_control.as_ref(),
            _ => None,
        });
        [
            self.compare("owner", expect.owner.as_ref(), view.owner.name()),
            self.compare("node", expect.node.as_ref(), &view.node),
            self.compare("status", expect.status.as_ref(), view.status),
            self.compare("transfers", expect.transfers, view.transfers),
            self.compare("outcome", expect.outcome.as_ref(), ending.map(|end| &end.outcome)),
            self.compare("result", expect.result.as_ref(), ending.map(|end| &end.result)),
            self.compare("call_control", expect.call_control.as_ref(), call_control),
            expect.called.as_ref().and_then(|called| self.calls(called)),
        ]
    }

    fn calls(&self, expected: &[Called]) -> Option<Fault> {
        let started = self.facts.iter().filter_map(|fact| match fact {
            Fact::ToolStarted { tool, args } => Some((tool, args)),
            _ => None,
        });
        let in_the_form_expected =
            |(index, (tool, args)): (usize, (&Name, _))| match expected.get(index) {
                Some(Called::Name(_)) => json!(tool),
                _ => json!({ tool.as_str(): args }),
            };
        let actual: Value = started.enumerate().map(in_the_form_expected).collect();
        self.compare("called", Some(expected), actual)
    }

    fn variable(&self, name: &str, expected: &Value) -> Option<Fault> {
        let key = format!("variables.{name}");
        let Some(variable) = self.project.definition().variables.get(name) else {
            return Some(Fault::Unrunnable(format!("the project has no variable `{name}`")));
        };
        if !variable.sensitive {
            return self.compare(&key, Some(expected), self.view.variables.get(name));
        }
        let actual = self.sensitive.get(name).unwrap_or(&Value::Null);
        let hide = |value: &Value| if value.is_null() { Value::Null } else { MASK.into() };
        (!same(expected, actual)).then(|| self.differs(&key, &hide(expected), &hide(actual)))
    }

    /// What the engine reports is masked, so a real value is also expected where its mask is.
    fn compare(
        &self,
        key: &str,
        expected: Option<impl Serialize>,
        actual: impl Serialize,
    ) -> Option<Fault> {
        let (expected, actual) = (json!(expected?), json!(actual));
        let fits = same(&expected, &actual) || same(&self.secrets.mask(&expected), &actual);
        (!fits).then(|| self.differs(key, &expected, &actual))
    }

    fn differs(&self, key: &str, expected: &Value, actual: &Value) -> Fault {
        let (expected, actual) = (self.secrets.mask(expected), self.secrets.mask(actual));
        Fault::Differs { key: key.into(), expected: expected.into(), actual: actual.into() }
    }
}

/// Equality in which `2` is `2.0`.
fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) if left.is_f64() || right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| same(l, r))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, l)| right.get(key).is_some_and(|r| same(l, r)))
        }
        _ => left == right,
    }
}
