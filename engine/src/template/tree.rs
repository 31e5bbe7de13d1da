//! A parsed template, owned and with its constants bound.

use minijinja::Value;

use crate::{Name, Text};

#[derive(Debug)]
pub(super) enum Statement {
    Text(Text),
    /// The expression, and its source for error messages.
    Emit(Expr, Text),
    If {
        test: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    For(Box<Loop>),
    Set(Vec<Name>, Expr),
    /// A block whose names end with it.
    With(Vec<Statement>),
}

#[derive(Debug)]
pub(super) struct Loop {
    pub names: Vec<Name>,
    pub items: Expr,
    pub source: Text,
    pub filter: Option<Expr>,
    pub body: Vec<Statement>,
    pub otherwise: Vec<Statement>,
}

#[derive(Debug)]
pub(super) enum Expr {
    Const(Value),
    /// A name in the scope.
    Name(Name),
    /// A name that the template itself sets.
    Local(Name),
    Now,
    Attribute(Box<Expr>, Name),
    Item(Box<[Expr; 2]>),
    /// The value, then start, stop and step.
    Slice(Box<[Expr; 4]>),
    Not(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    /// `a < b <= c`.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Binary(Operator, Box<[Expr; 2]>),
    /// The test, then each of its two results.
    Choose(Box<[Expr; 3]>),
    Length(Box<Expr>),
    /// The first argument is what is filtered or tested.
    Apply(Applied, Name, Arguments),
    List(Vec<Expr>),
    Map(Vec<[Expr; 2]>),
    /// The text that a block renders to.
    Capture(Vec<Statement>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Applied {
    Filter,
    Test,
    Function,
}

#[derive(Debug, Default)]
pub(super) struct Arguments {
    pub positional: Vec<Expr>,
    pub named: Vec<(Name, Expr)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Concatenate,
}

impl Expr {
    /// Whether its value is one that the project's author or operator wrote, whatever a conversation holds.
    pub fn is_fixed(&self) -> bool {
        match self {
            Expr::Const(_) => true,
            Expr::Name(name) => name == "env",
            Expr::Attribute(value, _) => value.is_fixed(),
            Expr::Item(pair) => pair[0].is_fixed(),
            Expr::Choose(parts) => parts[1..].iter().all(Expr::is_fixed),
            Expr::Or(pair) | Expr::Binary(_, pair) => pair.iter().all(Expr::is_fixed),
            Expr::Apply(_, _, Arguments { positional, named }) => {
                positional.iter().chain(named.iter().map(|(_, value)| value)).all(Expr::is_fixed)
            }
            _ => false,
        }
    }
}
