//! Expressions.

use minijinja::{Value, machinery::ast};

use super::{Parsed, Parser};
use crate::{
    Name,
    template::{
        library,
        tree::{Applied, Arguments, Comparison, Expr, Operator},
        unset_if_null,
    },
};

impl Parser<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Parsed<Expr> {
        Ok(match expr {
            ast::Expr::Const(constant) => Expr::Const(constant.value.clone()),
            ast::Expr::Var(variable) => self.name(variable.id, None),
            ast::Expr::GetAttr(get) => self.attribute(&get.expr, get.name)?,
            ast::Expr::GetItem(get) => match &get.subscript_expr {
                ast::Expr::Const(key) if let Some(key) = key.value.as_str() => {
                    self.attribute(&get.expr, key)?
                }
                key => Expr::Item(self.pair(&get.expr, key)?),
            },
            ast::Expr::Slice(slice) => Expr::Slice(Box::new([
                self.expr(&slice.expr)?,
                self.or(&slice.start, ())?,
                self.or(&slice.stop, ())?,
                self.or(&slice.step, ())?,
            ])),
            ast::Expr::UnaryOp(unary) => match (&unary.op, self.expr(&unary.expr)?) {
                (ast::UnaryOpKind::Not, value) => Expr::Not(Box::new(value)),
                (ast::UnaryOpKind::Neg, value) => {
                    Expr::Binary(Operator::Subtract, Box::new([Expr::Const(0.into()), value]))
                }
            },
            ast::Expr::BinOp(operation) => {
                binary(&operation.op, self.pair(&operation.left, &operation.right)?)
            }
            ast::Expr::Compare(chain) => {
                let first = Box::new(self.expr(&chain.expr)?);
                let rest =
                    chain.ops.iter().map(|link| Ok((comparison(&link.op), self.expr(&link.expr)?)));
                Expr::Compare(first, rest.collect::<Parsed<_>>()?)
            }
            ast::Expr::IfExpr(choice) => Expr::Choose(Box::new([
                self.expr(&choice.test_expr)?,
                self.expr(&choice.true_expr)?,
                self.or(&choice.false_expr, "")?,
            ])),
            ast::Expr::Filter(filter) => match (filter.name, &filter.expr) {
                ("length" | "count", Some(value)) => Expr::Length(Box::new(self.expr(value)?)),
                (name, value) => self.apply(Applied::Filter, name, value.as_ref(), &filter.args)?,
            },
            ast::Expr::Test(test) => {
                self.apply(Applied::Test, test.name, Some(&test.expr), &test.args)?
            }
            ast::Expr::Call(call) => match &call.expr {
                ast::Expr::Var(function) => {
                    self.apply(Applied::Function, function.id, None, &call.args)?
                }
                _ => {
                    return Err("values have no methods; use a filter, as in `name | lower`".into());
                }
            },
            ast::Expr::List(list) => self.list(&list.items)?,
            ast::Expr::Tuple(tuple) => self.list(&tuple.items)?,
            ast::Expr::Map(map) => {
                let entries = map
                    .keys
                    .iter()
                    .zip(&map.values)
                    .map(|(key, value)| Ok(*self.pair(key, value)?));
                Expr::Map(entries.collect::<Parsed<_>>()?)
            }
        })
    }

    fn name(&mut self, name: &str, key: Option<&str>) -> Expr {
        if self.locals.iter().any(|local| local == name) {
            return Expr::Local(name.into());
        }
        if let Some(constant) = self.constants.get(name) {
            return Expr::Const(unset_if_null(constant.clone()));
        }
        self.reads.push((name.into(), key.map(Name::from)));
        if name == "now" { Expr::Now } else { Expr::Name(name.into()) }
    }

    fn attribute(&mut self, value: &ast::Expr, key: &str) -> Parsed<Expr> {
        let value = match value {
            ast::Expr::Var(variable) => self.name(variable.id, Some(key)),
            other => self.expr(other)?,
        };
        Ok(Expr::Attribute(Box::new(value), key.into()))
    }

    fn pair(&mut self, left: &ast::Expr, right: &ast::Expr) -> Parsed<Box<[Expr; 2]>> {
        Ok(Box::new([self.expr(left)?, self.expr(right)?]))
    }

    fn or(&mut self, expr: &Option<ast::Expr>, absent: impl Into<Value>) -> Parsed<Expr> {
        expr.as_ref().map_or_else(|| Ok(Expr::Const(absent.into())), |expr| self.expr(expr))
    }

    fn list(&mut self, items: &[ast::Expr]) -> Parsed<Expr> {
        items.iter().map(|item| self.expr(item)).collect::<Parsed<_>>().map(Expr::List)
    }

    fn apply(
        &mut self,
        kind: Applied,
        name: &str,
        subject: Option<&ast::Expr>,
        given: &[ast::CallArg],
    ) -> Parsed<Expr> {
        library::check_known(kind, name)?;
        let mut arguments = Arguments::default();
        arguments.positional.extend(subject.map(|subject| self.expr(subject)).transpose()?);
        for argument in given {
            match argument {
                ast::CallArg::Pos(value) => arguments.positional.push(self.expr(value)?),
                ast::CallArg::Kwarg(key, value) => {
                    arguments.named.push(((*key).into(), self.expr(value)?))
                }
                _ => return Err("arguments cannot be spread with `*`".into()),
            }
        }
        Ok(Expr::Apply(kind, name.into(), arguments))
    }
}

fn binary(kind: &ast::BinOpKind, pair: Box<[Expr; 2]>) -> Expr {
    use ast::BinOpKind as Kind;
    let compare = |comparison, [left, right]: [Expr; 2]| {
        Expr::Compare(Box::new(left), vec![(comparison, right)])
    };
    match kind {
        Kind::ScAnd => Expr::And(pair),
        Kind::ScOr => Expr::Or(pair),
        Kind::Eq => compare(Comparison::Equal, *pair),
        Kind::Ne => compare(Comparison::NotEqual, *pair),
        Kind::Lt => compare(Comparison::Less, *pair),
        Kind::Lte => compare(Comparison::AtMost, *pair),
        Kind::Gt => compare(Comparison::Greater, *pair),
        Kind::Gte => compare(Comparison::AtLeast, *pair),
        Kind::In => compare(Comparison::In, *pair),
        Kind::Add => Expr::Binary(Operator::Add, pair),
        Kind::Sub => Expr::Binary(Operator::Subtract, pair),
        Kind::Mul => Expr::Binary(Operator::Multiply, pair),
        Kind::Div => Expr::Binary(Operator::Divide, pair),
        Kind::FloorDiv => Expr::Binary(Operator::FloorDivide, pair),
        Kind::Rem => Expr::Binary(Operator::Remainder, pair),
        Kind::Pow => Expr::Binary(Operator::Power, pair),
        Kind::Concat => Expr::Binary(Operator::Concatenate, pair),
    }
}

fn comparison(kind: &ast::CompareOpKind) -> Comparison {
    match kind {
        ast::CompareOpKind::Eq => Comparison::Equal,
        ast::CompareOpKind::Ne => Comparison::NotEqual,
        ast::CompareOpKind::Lt => Comparison::Less,
        ast::CompareOpKind::Lte => Comparison::AtMost,
        ast::CompareOpKind::Gt => Comparison::Greater,
        ast::CompareOpKind::Gte => Comparison::AtLeast,
        ast::CompareOpKind::In => Comparison::In,
        ast::CompareOpKind::NotIn => Comparison::NotIn,
    }
}
