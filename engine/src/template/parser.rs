//! Turns minijinja's syntax tree into ours, and notes the names that a template reads.

use minijinja::{
    Value,
    machinery::{self, Span, Token, ast},
    syntax::SyntaxConfig,
};

use super::{
    library,
    tree::{Applied, Arguments, Comparison, Expr, Loop, Operator, Statement},
};
use crate::{
    Name, Text,
    project::{Named, Zone},
};

/// Names, values and operators in one expression. It bounds the depth of the tree.
const MAX_TOKENS: usize = 500;

/// A name that is read from the scope, and the key that is read from it, if that is fixed.
pub(crate) type Read = (Name, Option<Name>);

type Parsed<T> = Result<T, String>;

/// Parses the templates of one place in a project.
pub(crate) struct Parser<'a> {
    constants: &'a Named<Value>,
    pub(super) zone: &'a Zone,
    locals: Vec<Name>,
    pub reads: Vec<Read>,
}

impl<'a> Parser<'a> {
    pub fn new(constants: &'a Named<Value>, zone: &'a Zone) -> Parser<'a> {
        Parser { constants, zone, locals: Vec::new(), reads: Vec::new() }
    }

    pub(super) fn template(&mut self, source: &str) -> Parsed<Vec<Statement>> {
        check_length(source, false)?;
        let tree = machinery::parse(source, "", SyntaxConfig::default()).map_err(syntax_error)?;
        self.block(std::slice::from_ref(&tree), source)
    }

    pub(super) fn expression(&mut self, source: &str) -> Parsed<Expr> {
        check_length(source, true)?;
        self.expr(&machinery::parse_expr(source).map_err(syntax_error)?)
    }

    /// Statements whose names end with them.
    fn block(&mut self, statements: &[ast::Stmt], source: &str) -> Parsed<Vec<Statement>> {
        let outer = self.locals.len();
        let block = self.statements(statements, source);
        self.locals.truncate(outer);
        block
    }

    fn statements(&mut self, statements: &[ast::Stmt], source: &str) -> Parsed<Vec<Statement>> {
        let mut parsed = Vec::with_capacity(statements.len());
        for statement in statements {
            match statement {
                ast::Stmt::Template(all) => parsed.extend(self.statements(&all.children, source)?),
                other => parsed.push(self.statement(other, source)?),
            }
        }
        Ok(parsed)
    }

    fn statement(&mut self, statement: &ast::Stmt, source: &str) -> Parsed<Statement> {
        Ok(match statement {
            ast::Stmt::EmitRaw(text) => Statement::Text(text.raw.into()),
            ast::Stmt::EmitExpr(emit) => {
                Statement::Emit(self.expr(&emit.expr)?, quote(source, emit.span()))
            }
            ast::Stmt::IfCond(branch) => Statement::If {
                test: self.expr(&branch.expr)?,
                then: self.statements(&branch.true_body, source)?,
                otherwise: self.statements(&branch.false_body, source)?,
            },
            ast::Stmt::ForLoop(repeat) if !repeat.recursive => {
                let (items, outer) = (self.expr(&repeat.iter)?, self.locals.len());
                let otherwise = self.block(&repeat.else_body, source)?;
                let names = self.declare(&repeat.target)?;
                let filter = repeat.filter_expr.as_ref().map(|test| self.expr(test)).transpose()?;
                self.locals.push("loop".into());
                let body = self.statements(&repeat.body, source)?;
                self.locals.truncate(outer);
                let source = quote(source, repeat.span());
                Statement::For(Box::new(Loop { names, items, source, filter, body, otherwise }))
            }
            ast::Stmt::Set(set) => self.set(&set.target, &set.expr)?,
            ast::Stmt::SetBlock(set) if set.filter.is_none() => {
                let text = Expr::Capture(self.block(&set.body, source)?);
                Statement::Set(self.declare(&set.target)?, text)
            }
            ast::Stmt::WithBlock(with) => {
                let outer = self.locals.len();
                let sets = with.assignments.iter().map(|(target, value)| self.set(target, value));
                let mut body = sets.collect::<Parsed<Vec<_>>>()?;
                body.extend(self.statements(&with.body, source)?);
                self.locals.truncate(outer);
                Statement::With(body)
            }
            _ => {
                return Err(
                    "the tags that a template may use are `if`, `for`, `set`, `with` and `raw`"
                        .into(),
                );
            }
        })
    }

    fn set(&mut self, target: &ast::Expr, value: &ast::Expr) -> Parsed<Statement> {
        let value = self.expr(value)?;
        Ok(Statement::Set(self.declare(target)?, value))
    }

    fn declare(&mut self, target: &ast::Expr) -> Parsed<Vec<Name>> {
        let targets = match target {
            ast::Expr::List(list) => &list.items[..],
            ast::Expr::Tuple(tuple) => &tuple.items[..],
            single => std::slice::from_ref(single),
        };
        let name = |target: &ast::Expr| match target {
            ast::Expr::Var(variable) => Ok(Name::from(variable.id)),
            _ => Err("only a name, or a list of names, can be set".to_string()),
        };
        let names = targets.iter().map(name).collect::<Parsed<Vec<_>>>()?;
        self.locals.extend(names.iter().cloned());
        Ok(names)
    }

    fn expr(&mut self, expr: &ast::Expr) -> Parsed<Expr> {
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
            return Expr::Const(super::unset_if_null(constant.clone()));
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

/// minijinja limits brackets, but a chain such as `a + a + …` nests without any.
fn check_length(source: &str, is_expression: bool) -> Parsed<()> {
    if source.len() <= MAX_TOKENS {
        return Ok(());
    }
    let mut length = 0;
    for (token, _) in
        machinery::tokenize(source, is_expression, SyntaxConfig::default()).map_while(Result::ok)
    {
        length =
            if matches!(token, Token::VariableStart | Token::BlockStart) { 0 } else { length + 1 };
        if length > MAX_TOKENS {
            return Err(format!(
                "an expression has more than {MAX_TOKENS} parts; move long lists to `constants`"
            ));
        }
    }
    Ok(())
}

fn syntax_error(error: minijinja::Error) -> String {
    error.detail().map_or_else(|| error.kind().to_string(), String::from)
}

/// What stands inside the tag that begins at `span`.
fn quote(source: &str, span: Span) -> Text {
    let tag = source.get(span.start_offset as usize..span.end_offset as usize).unwrap_or(source);
    let inside =
        tag.split("%}").next().unwrap_or(tag).trim_start_matches("{{").trim_end_matches("}}");
    inside.trim_matches([' ', '-']).into()
}
