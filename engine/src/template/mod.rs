//! Templates and conditions, compiled once. Constants are bound when they are compiled.

use serde_json::Value;

use crate::{Text, Time};

/// Where a template finds the names that are not constants.
pub trait Scope {
    /// The value of a variable, or of `input`, `output`, `customer`, `node` or `now`. `None` is unset.
    fn lookup(&self, name: &str) -> Option<minijinja::Value>;
}

/// The user's data as a template reads it. Null is unset.
pub fn from_json(_value: &Value) -> minijinja::Value {
    todo!()
}

/// `now` as a template reads it.
pub(crate) fn from_time(_time: Time) -> minijinja::Value {
    todo!()
}

/// Why a template could not be rendered. It names the template's own text, and never a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct TemplateError(pub String);

/// A text with `{{ }}` in it, or a plain one.
#[derive(Debug)]
pub struct Template {}

impl Template {
    /// An unset value is an error, unless it has a `| default`.
    pub fn render(&self, _scope: &dyn Scope) -> Result<Text, TemplateError> {
        todo!()
    }
}

/// JSON whose strings are templates. A string that is exactly one `{{ expression }}` keeps the expression's type.
#[derive(Debug)]
pub struct ValueTemplate {}

impl ValueTemplate {
    /// An unset value is an error, unless it has a `| default`.
    pub fn render(&self, _scope: &dyn Scope) -> Result<Value, TemplateError> {
        todo!()
    }

    /// For `set` and `result`: an expression that is unset as a whole gives null.
    pub fn render_or_null(&self, _scope: &dyn Scope) -> Result<Value, TemplateError> {
        todo!()
    }
}

/// A bare expression.
#[derive(Debug)]
pub struct Condition {}

impl Condition {
    /// An unset value is false, whatever is done with it.
    pub fn holds(&self, _scope: &dyn Scope) -> Result<bool, TemplateError> {
        todo!()
    }
}

/// A duration or a point in time, fixed or from an expression.
#[derive(Debug)]
pub struct Deadline {}

impl Deadline {
    /// The moment that it names, counted from `now`.
    pub fn at(&self, _scope: &dyn Scope, _now: Time) -> Result<Time, TemplateError> {
        todo!()
    }
}
