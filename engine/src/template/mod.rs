//! Templates and conditions, compiled once. Constants are bound when they are compiled.
//!
//! The syntax, the values and the filters are minijinja's. The evaluator is ours, because its rule for unset values,
//! its limits and its escaping by position cannot be had from minijinja's.

mod budget;
mod evaluator;
mod json;
mod library;
mod operators;
mod parser;
mod time;
mod tree;

use evaluator::Evaluator;
pub(crate) use evaluator::{Origin, Sink};
use json::Unwritable;
pub use json::from_json;
pub(crate) use parser::{Parser, Read};
use serde_json::Value;
use time::Moment;
use tree::{Expr, Statement};

use crate::{Text, Time, format::Period, project::Zone};

/// The most steps that one template may take.
const MAX_WORK: usize = 100_000;

/// The longest text that one template may give, in bytes.
const MAX_OUTPUT_BYTES: usize = 1 << 20;

/// Where a template finds the names that are not constants.
pub trait Scope {
    /// The value of a variable, or of `input`, `output`, `customer`, `node` or `now` (in milliseconds). `None` is unset.
    fn lookup(&self, name: &str) -> Option<minijinja::Value>;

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

/// JSON whose strings are templates. A string that is exactly one `{{ expression }}` keeps the expression's type.
#[derive(Debug, Default)]
pub struct ValueTemplate(Part, Zone);

#[derive(Debug, Default)]
enum Part {
    #[default]
    Null,
    Fixed(Value),
    Text(Template),
    Expression(Expr, Text),
    List(Vec<Part>),
    Map(Vec<(String, Part)>),
}

impl ValueTemplate {
    pub(crate) fn parse(value: &Value, parser: &mut Parser) -> Result<ValueTemplate, String> {
        Ok(ValueTemplate(Part::parse(value, parser)?, parser.zone.clone()))
    }

    /// An unset value is an error, unless it has a `| default`.
    pub fn render(&self, scope: &dyn Scope) -> Result<Value, TemplateError> {
        self.0.render(&mut Evaluator::new(scope, &self.1), &mut { budget::MAX_VALUE_BYTES }, false)
    }

    /// For `set` and `result`: an expression that is unset as a whole gives null.
    pub fn render_or_null(&self, scope: &dyn Scope) -> Result<Value, TemplateError> {
        self.0.render(&mut Evaluator::new(scope, &self.1), &mut { budget::MAX_VALUE_BYTES }, true)
    }

    /// Whether it is exactly one `{{ expression }}`.
    pub(crate) fn is_expression(&self) -> bool {
        matches!(self.0, Part::Expression(..))
    }

    /// Its template, if it is a text and more than one expression.
    pub(crate) fn as_text(&self) -> Option<&Template> {
        match &self.0 {
            Part::Text(template) => Some(template),
            _ => None,
        }
    }
}

impl Part {
    fn parse(value: &Value, parser: &mut Parser) -> Result<Part, String> {
        Ok(match value {
            Value::Null => Part::Null,
            Value::String(source) => {
                let mut template = Template::parse(source, parser)?;
                let alone = template.statements.len() == 1;
                match template
                    .statements
                    .pop_if(|only| alone && matches!(only, Statement::Emit(..)))
                {
                    Some(Statement::Emit(expr, source)) => Part::Expression(expr, source),
                    _ => Part::Text(template),
                }
            }
            Value::Array(items) => Part::List(
                items.iter().map(|item| Part::parse(item, parser)).collect::<Result<_, _>>()?,
            ),
            Value::Object(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| Ok((key.clone(), Part::parse(value, parser)?)));
                Part::Map(entries.collect::<Result<_, String>>()?)
            }
            fixed => Part::Fixed(fixed.clone()),
        })
    }

    fn render(
        &self,
        evaluator: &mut Evaluator,
        room: &mut usize,
        may_be_unset: bool,
    ) -> Result<Value, TemplateError> {
        match self {
            Part::Null => Ok(Value::Null),
            Part::Fixed(value) => Ok(value.clone()),
            Part::Text(template) => Ok(evaluator.text(&template.statements)?.as_str().into()),
            Part::Expression(expr, source) => match evaluator.value(expr)? {
                value if value.is_undefined() && may_be_unset => Ok(Value::Null),
                value => json::to_json(&value, room).map_err(|why| match why {
                    Unwritable::Unset => TemplateError::unset(source),
                    Unwritable::TooLarge => TemplateError::too_large(),
                }),
            },
            Part::List(items) => {
                items.iter().map(|item| item.render(evaluator, room, may_be_unset)).collect()
            }
            Part::Map(entries) => (entries.iter())
                .map(|(key, value)| {
                    Ok((key.as_str(), value.render(evaluator, room, may_be_unset)?))
                })
                .collect(),
        }
    }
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

/// A duration or a point in time, fixed or from an expression.
#[derive(Debug)]
pub struct Deadline(When);

#[derive(Debug)]
enum When {
    After(std::time::Duration),
    At(Time),
    Computed(ValueTemplate, Text),
}

impl Default for Deadline {
    fn default() -> Deadline {
        Deadline(When::After(std::time::Duration::ZERO))
    }
}

impl Deadline {
    pub(crate) fn parse(source: &str, parser: &mut Parser) -> Result<Deadline, String> {
        Ok(Deadline(match has_tags(source) {
            true => When::Computed(ValueTemplate::parse(&source.into(), parser)?, source.into()),
            false => When::read(source, parser.zone)?,
        }))
    }

    /// The moment that it names, counted from `now`.
    pub fn at(&self, scope: &dyn Scope, now: Time) -> Result<Time, TemplateError> {
        self.0.at(scope, now)
    }
}

impl When {
    fn read(text: &str, zone: &Zone) -> Result<When, String> {
        let after = text.parse().map(|Period(duration)| When::After(duration));
        after.or_else(|error| {
            Moment::parse(text, zone).map(|moment| When::At(moment.time())).ok_or(error)
        })
    }

    fn at(&self, scope: &dyn Scope, now: Time) -> Result<Time, TemplateError> {
        match self {
            When::After(duration) => Ok(now + *duration),
            When::At(time) => Ok(*time),
            When::Computed(template, source) => {
                let when = match template.render(scope)? {
                    Value::String(text) => When::read(&text, &template.1).ok(),
                    seconds => (seconds.as_f64())
                        .and_then(|seconds| {
                            std::time::Duration::try_from_secs_f64(seconds.max(0.0)).ok()
                        })
                        .map(When::After),
                };
                let neither =
                    || TemplateError(format!("`{source}` gives neither a duration nor a time"));
                when.ok_or_else(neither)?.at(scope, now)
            }
        }
    }
}
