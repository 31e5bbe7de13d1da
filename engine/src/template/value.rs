//! Templates that give JSON.

use serde_json::Value;

use super::{
    Parser, Scope, Template, TemplateError, budget,
    evaluator::Evaluator,
    json::{self, Unwritable},
    tree::{Expr, Statement},
};
use crate::{Text, project::Zone};

/// JSON whose strings are templates. A string that is exactly one `{{ expression }}` keeps the expression's type.
#[derive(Debug, Default)]
pub struct ValueTemplate(Part, pub(super) Zone);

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
    pub(crate) fn render_or_null(&self, scope: &dyn Scope) -> Result<Value, TemplateError> {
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
