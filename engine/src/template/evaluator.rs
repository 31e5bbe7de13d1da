//! Runs a template.
//!
//! An unset value is minijinja's undefined. It passes through attributes, filters and arithmetic, so that it is false
//! where it is tested and an error where it is written out.

use minijinja::{Value, value::Kwargs};
use smallvec::SmallVec;
use smol_str::SmolStrBuilder;

use super::{
    MAX_OUTPUT_BYTES, Scope, TemplateError,
    budget::{Budget, has_parts},
    json, library, operators,
    time::Moment,
    tree::{Applied, Arguments, Expr, Loop, Statement},
    unset_if_null,
};
use crate::{Name, Text, Time, project::Zone};

/// A text that costs no more to copy than to remember.
const SHORT_TEXT_BYTES: usize = 64;

type Outcome<T> = Result<T, TemplateError>;

/// Where a piece of output comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The template's own text.
    Literal,
    /// A constant, or the environment.
    Fixed,
    /// The conversation.
    Data,
    /// The conversation, through `urlencode`.
    Encoded,
}

/// Takes a template's output, piece by piece.
pub(crate) type Sink<'a> = dyn FnMut(&str, Origin) -> Outcome<()> + 'a;

pub(super) struct Evaluator<'a> {
    scope: &'a dyn Scope,
    zone: &'a Zone,
    locals: Vec<(Name, Value)>,
    /// The scope makes a copy each time it is asked, so what may be large is asked for once.
    copies: SmallVec<[(Name, Value); 2]>,
    budget: Budget,
    written: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: &'a dyn Scope, zone: &'a Zone) -> Evaluator<'a> {
        Evaluator {
            scope,
            zone,
            locals: Vec::new(),
            copies: SmallVec::new(),
            budget: Budget::default(),
            written: 0,
        }
    }

    pub fn text(&mut self, statements: &[Statement]) -> Outcome<Text> {
        let (mut text, scope) = (SmolStrBuilder::new(), self.scope);
        self.block(statements, &mut |piece, origin| {
            let masked = if origin == Origin::Literal { None } else { scope.mask(piece) };
            text.push_str(masked.as_deref().unwrap_or(piece));
            Ok(())
        })?;
        Ok(text.finish())
    }

    /// Runs statements whose names end with them.
    pub fn block(&mut self, statements: &[Statement], sink: &mut Sink) -> Outcome<()> {
        let outer = self.locals.len();
        self.run(statements, sink)?;
        self.locals.truncate(outer);
        Ok(())
    }

    fn run(&mut self, statements: &[Statement], sink: &mut Sink) -> Outcome<()> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Text(text) => self.write(text, Origin::Literal, sink),
            Statement::Emit(expr, source) => self.emit(expr, source, sink),
            Statement::If { test, then, otherwise } => {
                let chosen = if self.value(test)?.is_true() { then } else { otherwise };
                self.run(chosen, sink)
            }
            Statement::For(repeat) => self.repeat(repeat, sink),
            Statement::Set(names, expr) => self.value(expr).map(|value| self.bind(names, value)),
            Statement::With(body) => self.block(body, sink),
        })
    }

    fn emit(&mut self, expr: &Expr, source: &str, sink: &mut Sink) -> Outcome<()> {
        // The halves of `env.BASE ~ id` differ in how far they are trusted.
        if let Expr::Binary(super::tree::Operator::Concatenate, pair) = expr {
            return pair.iter().try_for_each(|half| self.emit(half, source, sink));
        }
        if let Some(text) = self.lent_text(expr) {
            return self.write(text, Origin::Data, sink);
        }
        let value = self.value(expr)?;
        let text = json::to_text(&value).ok_or_else(|| TemplateError::unset(source))?;
        let origin = match expr {
            Expr::Apply(Applied::Filter, name, _) if name == "urlencode" => Origin::Encoded,
            _ if expr.is_fixed() => Origin::Fixed,
            _ => Origin::Data,
        };
        self.write(&text, origin, sink)
    }

    fn write(&mut self, text: &str, origin: Origin, sink: &mut Sink) -> Outcome<()> {
        self.written += text.len();
        if self.written > MAX_OUTPUT_BYTES {
            return Err(TemplateError::too_long());
        }
        self.budget.spend(1)?;
        sink(text, origin)
    }

    fn repeat(&mut self, repeat: &Loop, sink: &mut Sink) -> Outcome<()> {
        let list = self.value(&repeat.items)?;
        if list.is_undefined() {
            return Err(TemplateError::unset(&repeat.source));
        }
        let not_a_list = |_| TemplateError(format!("`{}` needs a list or a map", repeat.source));
        let (outer, mut items) = (self.locals.len(), Vec::new());
        for item in list.try_iter().map_err(not_a_list)? {
            self.budget.spend(1)?;
            self.bind(&repeat.names, item.clone());
            if repeat
                .filter
                .as_ref()
                .map_or(Ok(true), |test| self.value(test).map(|kept| kept.is_true()))?
            {
                items.push(item);
            }
            self.locals.truncate(outer);
        }
        let length = items.len();
        for (index, item) in items.into_iter().enumerate() {
            self.bind(&repeat.names, item);
            self.locals.push(("loop".into(), library::loop_state(index, length)));
            self.run(&repeat.body, sink)?;
            self.locals.truncate(outer);
        }
        if length == 0 { self.block(&repeat.otherwise, sink) } else { Ok(()) }
    }

    fn bind(&mut self, names: &[Name], value: Value) {
        match names {
            [name] => self.locals.push((name.clone(), unset_if_null(value))),
            _ => self.locals.extend(names.iter().enumerate().map(|(index, name)| {
                (name.clone(), unset_if_null(value.get_item_by_index(index).unwrap_or_default()))
            })),
        }
    }

    pub fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        self.budget.spend(1)?;
        Ok(match expr {
            Expr::Const(value) => value.clone(),
            Expr::Name(name) => self.lookup(name),
            Expr::Local(name) => match self.locals.iter().rfind(|(local, _)| local == name) {
                Some((_, value)) => value.clone(),
                None => self.lookup(name),
            },
            Expr::Now => {
                let now = self.scope.lookup("now").and_then(|now| now.as_i64());
                now.map(|now| Value::from_object(Moment::new(Time(now), self.zone)))
                    .unwrap_or_default()
            }
            Expr::Attribute(value, key) => {
                unset_if_null(self.value(value)?.get_attr(key).unwrap_or_default())
            }
            Expr::Item(pair) => operators::item(&self.value(&pair[0])?, &self.value(&pair[1])?),
            Expr::Slice(parts) => {
                let parts = self.values(&parts[..])?;
                self.unless_unset(&parts, |parts, _| library::slice(parts))?
            }
            Expr::Not(value) => (!self.value(value)?.is_true()).into(),
            Expr::And(pair) | Expr::Or(pair) => {
                let left = self.value(&pair[0])?;
                if left.is_true() == matches!(expr, Expr::Or(_)) {
                    left
                } else {
                    self.value(&pair[1])?
                }
            }
            Expr::Compare(first, links) => {
                let mut left = self.value(first)?;
                for (comparison, right) in links {
                    let right = self.value(right)?;
                    match has_parts(&left) {
                        true => self.budget.read(&right)?,
                        false => self.budget.skim(&right)?,
                    }
                    if !operators::compare(*comparison, &left, &right, self.zone)? {
                        return Ok(false.into());
                    }
                    left = right;
                }
                true.into()
            }
            Expr::Binary(operator, pair) => {
                let pair = [self.value(&pair[0])?, self.value(&pair[1])?];
                let zone = self.zone;
                self.unless_unset(&pair, |pair, _| {
                    operators::apply(*operator, &pair[0], &pair[1], zone)
                })?
            }
            Expr::Choose(parts) => {
                let chosen = if self.value(&parts[0])?.is_true() { 1 } else { 2 };
                self.value(&parts[chosen])?
            }
            Expr::Length(value) if let Some(text) = self.lent_text(value) => {
                text.chars().count().into()
            }
            Expr::Length(value) => match self.value(value)? {
                value if value.is_undefined() => value,
                value => value.len().ok_or_else(|| library::misuse("length", &value))?.into(),
            },
            Expr::Apply(kind, name, arguments) => self.apply(*kind, name, arguments)?,
            Expr::List(items) => {
                let list = self.values(items)?;
                self.budget.build(list.into())?
            }
            Expr::Map(entries) => {
                let entries =
                    entries.iter().map(|[key, value]| Ok((self.value(key)?, self.value(value)?)));
                let map = Value::from_pairs(entries.collect::<Outcome<Vec<_>>>()?);
                self.budget.build(map)?
            }
            Expr::Capture(body) => self.text(body)?.as_str().into(),
        })
    }

    fn lent_text(&self, expr: &Expr) -> Option<&'a str> {
        if let Expr::Name(name) = expr { self.scope.lend_text(name) } else { None }
    }

    fn lookup(&mut self, name: &Name) -> Value {
        if let Some((_, value)) = self.copies.iter().find(|(copied, _)| copied == name) {
            return value.clone();
        }
        let value = self.scope.lookup(name).map(unset_if_null).unwrap_or_default();
        if has_parts(&value) || value.as_str().is_some_and(|text| text.len() > SHORT_TEXT_BYTES) {
            self.copies.push((name.clone(), value.clone()));
        }
        value
    }

    fn values(&mut self, exprs: &[Expr]) -> Outcome<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn apply(&mut self, kind: Applied, name: &str, arguments: &Arguments) -> Outcome<Value> {
        let mut values = self.values(&arguments.positional)?;
        if !arguments.named.is_empty() {
            let named =
                arguments.named.iter().map(|(key, expr)| Ok((key.as_str(), self.value(expr)?)));
            values.push(named.collect::<Outcome<Kwargs>>()?.into());
        }
        let zone = self.zone;
        match (kind, name) {
            (Applied::Filter, "default" | "d") | (Applied::Test, "defined" | "undefined") => {
                library::apply(kind, name, &values, zone, &mut self.budget)
            }
            (Applied::Test, "none") => {
                Ok(values.iter().all(|value| value.is_undefined() || value.is_none()).into())
            }
            // Filters would skip an unset item of a written list without a word.
            (Applied::Filter, _)
                if name != "select"
                    && matches!(arguments.positional[..], [Expr::List(_), ..])
                    && has_unset_item(&values[0]) =>
            {
                Ok(Value::UNDEFINED)
            }
            _ => self.unless_unset(&values, |values, budget| {
                library::apply(kind, name, values, zone, budget)
            }),
        }
    }

    /// Computes from values that are all set, and pays for the size of what goes in and comes out.
    fn unless_unset(
        &mut self,
        values: &[Value],
        compute: impl FnOnce(&[Value], &mut Budget) -> Outcome<Value>,
    ) -> Outcome<Value> {
        if values.iter().any(Value::is_undefined) {
            return Ok(Value::UNDEFINED);
        }
        values.iter().try_for_each(|value| self.budget.read(value))?;
        let value = compute(values, &mut self.budget)?;
        self.budget.build(value).map(unset_if_null)
    }
}

fn has_unset_item(list: &Value) -> bool {
    list.try_iter().is_ok_and(|mut items| items.any(|item| item.is_undefined()))
}
