//! Templates and conditions, compiled once. Constants are bound when they are compiled.
//!
//! The syntax, the values and the filters are minijinja's. The evaluator is ours, because its rule for unset values,
//! its limits and its escaping by position cannot be had from minijinja's.

mod budget;
mod deadline;
mod evaluator;
mod json;
mod library;
mod operators;
mod parser;
mod time;
mod tree;
mod value;

pub use deadline::Deadline;
use evaluator::Evaluator;
pub(crate) use evaluator::{Origin, Sink};
pub use json::from_json;
pub(crate) use parser::{Parser, Read};
use tree::{Expr, Statement};
pub use value::ValueTemplate;

use crate::{Text, project::Zone};

/// The most steps that one template may take.
const MAX_WORK: usize = 100_000;

/// The longest text that one template may give, in bytes.
const MAX_OUTPUT_BYTES: usize = 1 << 20;

/// Where a template finds the names that are not constants.
pub trait Scope {
    /// The value of a variable, or of `input`, `output`, `customer`, `node` or `now` (in milliseconds). `None` is unset.
    fn lookup(&self, name: &str) -> Option<minijinja::Value>;

    /// The value of a name, if it is a text that can be lent. That spares the copy which `lookup` makes.
    fn lend_text(&self, _name: &str) -> Option<&str> {
        None
    }

    /// What to write in place of a value's text, if not the text itself. The template's own words never pass here.
    fn mask(&self, _text: &str) -> Option<String> {
        None
    }
}

fn unset_if_null(value: minijinja::Value) -> minijinja::Value {
    if value.is_none() { minijinja::Value::UNDEFINED } else { value }
}

/// Why a template could not be rendered. It names the template's own text, and never a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct TemplateError(pub String);

impl TemplateError {
    fn unset(source: &str) -> TemplateError {
        TemplateError(format!("`{source}` is not set; set it first, or add `| default(…)`"))
    }

    fn too_much_work() -> TemplateError {
        TemplateError(format!("a template took more than {MAX_WORK} steps"))
    }

    fn too_large() -> TemplateError {
        let (size, depth) = (budget::MAX_VALUE_BYTES >> 20, budget::MAX_DEPTH);
        TemplateError(format!(
            "a template's value is larger than {size} MiB, or nests more than {depth} deep"
        ))
    }

    fn too_long() -> TemplateError {
        TemplateError(format!("a template's output is larger than {} MiB", MAX_OUTPUT_BYTES >> 20))
    }
}

/// A text with `{{ }}` in it, or a plain one.
#[derive(Debug, Default)]
pub struct Template {
    statements: Vec<Statement>,
    zone: Zone,
}

impl Template {
    pub(crate) fn parse(source: &str, parser: &mut Parser) -> Result<Template, String> {
        // As in Jinja, the line break that ends a YAML block is not part of the text.
        let statements = match has_tags(source) {
            true => parser.template(source)?,
            false => vec![Statement::Text(source.strip_suffix('\n').unwrap_or(source).into())],
        };
        Ok(Template { statements, zone: parser.zone.clone() })
    }

    /// An unset value is an error, unless it has a `| default`.
    #[inline(always)]
    pub fn render(&self, scope: &dyn Scope) -> Result<Text, TemplateError> {
        match &self.statements[..] {
            [Statement::Text(text)] => Ok(text.clone()),
            statements => Evaluator::new(scope, &self.zone).text(statements),
        }
    }

    /// Renders piece by piece, so that each can be escaped for where it lands.
    pub(crate) fn render_to(
        &self,
        scope: &dyn Scope,
        sink: &mut Sink,
    ) -> Result<(), TemplateError> {
        Evaluator::new(scope, &self.zone).block(&self.statements, sink)
    }

    /// Whether nothing in a conversation can put a text of its own into it.
    pub(crate) fn is_fixed(&self) -> bool {
        self.statements.iter().all(|statement| match statement {
            Statement::Emit(expr, _) => expr.is_fixed(),
            other => matches!(other, Statement::Text(_)),
        })
    }

    /// The plain text that it begins with, and where the piece after that comes from, if that is certain.
    pub(crate) fn beginning(&self) -> (&str, Option<Origin>) {
        let (text, rest) = match &self.statements[..] {
            [Statement::Text(text), rest @ ..] => (text.as_str(), rest),
            rest => ("", rest),
        };
        let origin = match rest.first() {
            None => Some(Origin::Literal),
            Some(Statement::Emit(Expr::Binary(..), _)) => None,
            Some(Statement::Emit(expr, _)) if expr.is_fixed() => Some(Origin::Fixed),
            Some(Statement::Emit(..)) => Some(Origin::Data),
            Some(_) => None,
        };
        (text, origin)
    }
}

/// Whether a text is more than plain text.
pub(crate) fn has_tags(source: &str) -> bool {
    source.contains('{') && ["{{", "{%", "{#"].iter().any(|tag| source.contains(tag))
}

/// A bare expression.
#[derive(Debug)]
pub struct Condition {
    expr: Expr,
    source: Text,
    zone: Zone,
}

impl Default for Condition {
    fn default() -> Condition {
        Condition { expr: Expr::Const(false.into()), source: "false".into(), zone: Zone::default() }
    }
}

impl Condition {
    pub(crate) fn parse(source: &str, parser: &mut Parser) -> Result<Condition, String> {
        let source = source.trim();
        let source =
            source.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).unwrap_or(source);
        Ok(Condition {
            expr: parser.expression(source)?,
            source: source.trim().into(),
            zone: parser.zone.clone(),
        })
    }

    /// An unset value is false, whatever is done with it.
    pub fn holds(&self, scope: &dyn Scope) -> Result<bool, TemplateError> {
        let value = Evaluator::new(scope, &self.zone).value(&self.expr);
        Ok(value
            .map_err(|error| TemplateError(format!("in `{}`: {error}", self.source)))?
            .is_true())
    }
}
