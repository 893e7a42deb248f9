//! Python and JavaScript as one tree. Chains and operations are flat, so that its depth is bounded by the brackets.

use crate::model::value::Value;

/// The name under which a class of either language keeps its constructor.
pub const CONSTRUCTOR: &str = "__init__";

#[derive(Clone, Default)]
pub enum Expression<'t> {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    Number(i64),
    Text(Box<Value>),
    /// Text and values by turns, starting with text.
    Template(Vec<Self>),
    Name(&'t str),
    Module(String),
    List(Vec<Self>),
    /// Keys and values. The key of a spread means nothing.
    Map(Vec<(Self, Self)>),
    Spread(Box<Self>),
    /// `name=value` among arguments or parameters. The name of `**options` is empty.
    Named(&'t str, Box<Self>),
    Chain(Box<Self>, Vec<Link<'t>>),
    Not(Box<Self>),
    /// Worked out from left to right.
    Operations(Box<Self>, Vec<(Operator, Self)>),
    /// A condition, and the values for yes and for no.
    Choice(Box<[Self; 3]>),
    /// A target and its value.
    Assign(Box<[Self; 2]>),
    Function(Box<Function<'t>>),
    /// The bases, and the statements that define the members.
    Class(Vec<Self>, Block<'t>),
    /// Loops and conditions around a [`Statement::Collect`].
    Comprehension(Block<'t>),
    /// These are worked out, but the result is not known.
    Opaque(Vec<Self>),
}

#[derive(Clone)]
pub enum Link<'t> {
    Member(&'t str),
    Index(Expression<'t>),
    Slice(Box<[Expression<'t>; 2]>),
    Call {
        arguments: Vec<Expression<'t>>,
        line: usize,
    },
    /// A template right after a function, as in zx's ``$`ls` ``.
    Tag {
        parts: Vec<Expression<'t>>,
        line: usize,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    OrIfNull,
    Equal,
    Different,
    Less,
    Greater,
    AtMost,
    AtLeast,
    In,
    NotIn,
    Plus,
    Minus,
    Divide,
    Remainder,
    Other,
}

#[derive(Clone, Default)]
pub struct Function<'t> {
    pub parameters: Vec<Expression<'t>>,
    pub body: Block<'t>,
    /// The subcommand that a decorator such as `@cli.command()` makes of it.
    pub command: Option<String>,
    pub decorators: Vec<Expression<'t>>,
}

pub type Block<'t> = Vec<Statement<'t>>;

#[derive(Clone)]
pub enum Statement<'t> {
    Do(Expression<'t>),
    /// Makes a variable of the present function, whatever the outer ones have.
    Declare(Expression<'t>, Expression<'t>),
    /// Conditions with their blocks. An `else` has the condition "true".
    If(Vec<(Expression<'t>, Block<'t>)>),
    Each {
        target: Expression<'t>,
        source: Expression<'t>,
        body: Block<'t>,
    },
    While {
        condition: Expression<'t>,
        body: Block<'t>,
        step: Expression<'t>,
    },
    /// Statements that a `break` leaves.
    Breakable(Block<'t>),
    Try {
        body: Block<'t>,
        handlers: Block<'t>,
        finally: Block<'t>,
    },
    Global(Vec<&'t str>),
    Collect(Expression<'t>),
    Return(Expression<'t>),
    Raise,
    Break,
    Continue,
}

impl<'t> Expression<'t> {
    pub fn text(text: impl Into<Value>) -> Self {
        Self::Text(Box::new(text.into()))
    }

    pub fn member(self, name: &'t str) -> Self {
        Self::Chain(Box::new(self), vec![Link::Member(name)])
    }

    pub fn operation(self, operator: Operator, right: Self) -> Self {
        Self::Operations(Box::new(self), vec![(operator, right)])
    }

    pub fn assigned(self, value: Self) -> Self {
        Self::Assign(Box::new([self, value]))
    }

    pub fn function(parameters: Vec<Self>, body: Block<'t>) -> Self {
        Self::Function(Box::new(Function { parameters, body, ..Function::default() }))
    }

    /// What a compound assignment such as `+=` reads. Only a name or its plain members are worth reading again.
    pub fn reread(&self) -> Self {
        match self {
            Self::Name(_) => self.clone(),
            Self::Chain(start, links) if matches!((&**start, &**links), (Self::Name(_), [Link::Member(_)])) => {
                self.clone()
            }
            _ => Self::Unknown,
        }
    }
}
