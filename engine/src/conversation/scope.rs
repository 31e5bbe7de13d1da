//! What templates and conditions can read, and what they can write.

use serde_json::{Value, json};

use super::{Stepper, state::Stimulus};
use crate::{
    Object, Text,
    project::{MessageTemplate, Rendered, Variable},
    template::{self, Condition, Scope, Template, TemplateError},
    tool::{FailureKind, ToolError},
};

const BUILT_IN: [&str; 4] = ["input", "output", "customer", "node"];

/// The session's names, and optionally the arguments of a tool.
pub(super) struct Names<'s> {
    stepper: &'s Stepper<'s>,
    args: Option<&'s Value>,
}

impl Scope for Names<'_> {
    fn lookup(&self, name: &str) -> Option<minijinja::Value> {
        let state = &*self.stepper.state;
        match (state.variables.get(name), name) {
            (Some(value), _) => Some(template::from_json(value)),
            (None, "now") => Some(self.stepper.now.0.into()),
            (None, "args") => self.args.map(template::from_json),
            (None, "output") => {
                state.session.execution.as_ref()?.output.as_deref().map(template::from_json)
            }
            (None, _) => self.stepper.built_in(name).as_ref().map(template::from_json),
        }
    }

    fn lend_text(&self, name: &str) -> Option<&str> {
        self.stepper.state.variables.get(name)?.as_str()
    }
}

/// The same names for text that somebody reads, in which sensitive values are masked.
struct Shown<'s>(&'s Names<'s>);

impl Scope for Shown<'_> {
    fn lookup(&self, name: &str) -> Option<minijinja::Value> {
        self.0.lookup(name)
    }

    fn lend_text(&self, name: &str) -> Option<&str> {
        self.0.lend_text(name)
    }

    fn mask(&self, text: &str) -> Option<String> {
        self.0.stepper.state.masked(text)
    }
}

impl Names<'_> {
    /// Renders text for a model or an operator.
    pub fn text(&self, template: &Template) -> Result<Text, TemplateError> {
        template.render(&Shown(self))
    }

    /// Renders a message for the customer.
    #[inline(always)]
    pub fn message(&self, template: &MessageTemplate) -> Result<Rendered, TemplateError> {
        let mut message = template.render(&Shown(self), self.stepper.language())?;
        if let Some(form) = &mut message.channel {
            self.stepper.state.mask_value(form);
        }
        Ok(message)
    }
}

impl Stepper<'_> {
    pub(super) fn names(&self) -> Names<'_> {
        self.names_with(None)
    }

    pub(super) fn names_with<'s>(&'s self, args: Option<&'s Value>) -> Names<'s> {
        Names { stepper: self, args }
    }

    /// Whether an optional `if` lets something be used. One that cannot be evaluated does not.
    pub(super) fn allows(&self, condition: Option<&Condition>) -> bool {
        condition.is_none_or(|condition| condition.holds(&self.names()).unwrap_or(false))
    }

    pub(super) fn language(&self) -> Option<&str> {
        self.state.variables.get("language")?.as_str()
    }

    /// Everything in scope, for a tool whose request is rendered in its provider.
    pub(super) fn tool_context(&self) -> Object {
        let variables = self
            .state
            .variables
            .iter()
            .map(|stored| (stored.name.to_string(), stored.value.clone()));
        let built_in =
            BUILT_IN.into_iter().filter_map(|name| Some((name.to_owned(), self.built_in(name)?)));
        built_in.chain([("now".to_owned(), self.now.0.into())]).chain(variables).collect()
    }

    fn built_in(&self, name: &str) -> Option<Value> {
        let session = &self.state.session;
        match name {
            "input" => session.input.as_ref().map(|input| match &input.what {
                Stimulus::Event(event) => json!({"event": event, "data": input.data}),
                what => json!({"text": what.text(), "data": input.data}),
            }),
            "output" => session.execution.as_ref()?.output.as_deref().cloned(),
            "customer" => {
                let channel = self.state.channel();
                let id = if channel.customer.is_empty() { self.id } else { &channel.customer };
                Some(json!({"channel": channel.name, "id": id}))
            }
            "node" => session.execution.as_ref().map(|execution| json!({"turns": execution.turns})),
            _ => None,
        }
    }

    /// Stores a value that has passed [`Variable::check`] or [`Variable::read`].
    pub(super) fn store(&mut self, variable: &Variable, value: Value) {
        self.state.session.holds_secrets |= variable.sensitive;
        self.state.variables.put(variable, value);
        if variable.sensitive || self.state.session.input.as_ref().is_some_and(|input| input.secret)
        {
            self.learn_secrets();
        }
    }
}

impl Variable {
    /// Whether the value may be written. Null may, and unsets.
    pub(super) fn check(&self, value: &Value) -> Result<(), ToolError> {
        let fits = if value.is_null() { Ok(()) } else { self.schema.check(value) };
        fits.map_err(|why| {
            ToolError::new(
                FailureKind::Error,
                format!("the value for `{}` is refused: {why}", self.name),
            )
        })
    }
}

impl From<TemplateError> for ToolError {
    fn from(error: TemplateError) -> ToolError {
        ToolError::new(FailureKind::Error, error.to_string())
    }
}
