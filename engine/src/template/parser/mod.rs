//! Turns minijinja's syntax tree into ours, and notes the names that a template reads.

mod expression;

use minijinja::{
    Value,
    machinery::{self, Span, Token, ast},
    syntax::SyntaxConfig,
};

use super::tree::{Expr, Loop, Statement};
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
