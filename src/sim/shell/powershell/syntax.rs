//! The tree that PowerShell text is parsed into. Names are in lower case, since the language ignores case.

use std::rc::Rc;

use crate::model::value::Value;

pub type Block = Vec<Statement>;

/// A script, the body of a function, or `{ … }`.
#[derive(Default)]
pub struct ScriptBlock {
    pub parameters: Vec<Parameter>,
    /// It has `[CmdletBinding()]`, and so takes `-WhatIf` and the other common parameters.
    pub is_advanced: bool,
    pub begin: Block,
    /// Runs once for each object that is piped in.
    pub process: Option<Block>,
    pub end: Block,
    /// What stands between the braces.
    pub text: Value,
    /// It only looks at values: it has no command, no assignment, and no call of a method that changes something.
    pub is_inert: bool,
}

pub struct Parameter {
    pub name: String,
    /// The type that its value is converted to, if that is a plain one.
    pub kind: Option<String>,
    pub is_switch: bool,
    pub takes_input: bool,
    /// `[Parameter(Position = 1)]`
    pub position: Option<usize>,
    /// `[Parameter(ValueFromRemainingArguments)]`
    pub takes_the_rest: bool,
    pub default: Option<Expr>,
}

pub enum Statement {
    /// Pipelines joined by `&&` and `||`.
    Chain(Pipeline, Vec<(Joint, Pipeline)>),
    /// `operator` is the `+` of `+=`.
    Assign {
        target: Expr,
        operator: Option<Operator>,
        value: Box<Statement>,
    },
    If {
        branches: Vec<(Statement, Block)>,
        otherwise: Block,
    },
    Loop(Box<Loop>),
    ForEach {
        label: Label,
        variable: Variable,
        items: Box<Statement>,
        body: Block,
    },
    Switch(Box<Switch>),
    Try {
        body: Block,
        catches: Vec<Block>,
        finally: Block,
    },
    Trap(Block),
    Function {
        name: Variable,
        body: Rc<ScriptBlock>,
    },
    Break(Label),
    Continue(Label),
    Leave(Leaving, Option<Box<Statement>>),
    /// The definition of a class, whose methods are not followed.
    Class,
}

pub type Label = Option<Rc<str>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    And,
    Or,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaving {
    Return,
    Throw,
    Exit,
}

/// `while`, `for` and `do`.
#[derive(Default)]
pub struct Loop {
    pub label: Label,
    pub start: Option<Statement>,
    pub condition: Option<Statement>,
    pub step: Option<Statement>,
    pub body: Block,
    pub runs_body_first: bool,
    pub is_until: bool,
}

pub struct Switch {
    pub label: Label,
    pub test: Operator,
    pub subject: Statement,
    pub arms: Vec<(Expr, Block)>,
    pub default: Block,
}

pub type Pipeline = Vec<Stage>;

pub struct Stage {
    pub source: Source,
    pub redirects: Vec<Redirect>,
}

pub enum Source {
    Expression(Expr),
    Command(Command),
}

pub struct Command {
    pub name: Expr,
    /// It is called with `.`, and so shares the caller's variables.
    pub is_dotted: bool,
    pub arguments: Vec<Argument>,
}

pub enum Argument {
    /// `-Name` or `-Name:value`. The name is as it was typed.
    Named(String, Option<Expr>),
    /// A word with no quotes.
    Bare(Expr),
    Plain(Expr),
    Splat(Variable),
}

pub struct Redirect {
    /// It takes the objects of the pipeline, and not only errors or the like.
    pub takes_output: bool,
    pub appends: bool,
    pub file: Expr,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Variable {
    pub place: Place,
    /// An environment variable keeps its case.
    pub name: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Nearest,
    Script,
    Global,
    Environment,
}

impl Variable {
    /// From a name such as `script:count`.
    pub fn named(text: &str) -> Self {
        let (prefix, rest) = text.split_once(':').unwrap_or(("", text));
        let (place, name) = match &*prefix.to_ascii_lowercase() {
            "env" => return Self { place: Place::Environment, name: rest.to_owned() },
            "script" => (Place::Script, rest),
            "global" => (Place::Global, rest),
            "local" | "private" | "using" | "variable" => (Place::Nearest, rest),
            _ => (Place::Nearest, text),
        };
        Self { place, name: if name.eq_ignore_ascii_case("psitem") { "_".to_owned() } else { name.to_lowercase() } }
    }
}

pub enum Expr {
    Text(Value),
    Number(i64),
    /// A number that is not whole.
    Fraction,
    /// The parts of a string with variables in it.
    Interpolated(Vec<Expr>),
    Variable(Variable),
    /// `a, b`
    List(Vec<Expr>),
    /// `@( … )`
    Array(Block),
    /// `$( … )`
    Sub(Block),
    /// `( … )`
    Group(Box<Statement>),
    Table(Vec<(Expr, Statement)>),
    Block(Rc<ScriptBlock>),
    /// A type's name, without `system.`.
    Type(String),
    Cast(String, Box<Expr>),
    Unary(Unary, Box<Expr>),
    /// `$i++` and its kin.
    Step {
        target: Box<Expr>,
        by: i64,
        gives_old_value: bool,
    },
    /// Operators of one rank, from left to right. A list keeps the tree shallow however long the text is.
    Binary(Box<Expr>, Vec<(Operator, Expr)>),
    /// `condition ? yes : no`
    Choice(Box<[Expr; 3]>),
    Access(Box<Expr>, Vec<Access>),
}

pub enum Access {
    Index(Expr),
    Property(Expr),
    Method(Expr, Vec<Expr>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Not,
    Minus,
    Plus,
    Join,
    Split,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Xor,
    /// `??`
    Otherwise,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Range,
    Format,
    Join,
    Split {
        minds_case: bool,
    },
    Replace {
        minds_case: bool,
    },
    Test {
        test: Test,
        is_negated: bool,
        minds_case: bool,
    },
    /// One whose result is not worked out, such as `-is` or `-band`.
    Opaque,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Equal,
    Less,
    Greater,
    Like,
    Match,
    Contains,
    In,
}

impl Operator {
    /// From the name after the dash, in lower case.
    pub fn named(name: &str) -> Option<Self> {
        let with_case = |name, minds_case| {
            let (test, is_negated) = match name {
                "split" => return Some(Self::Split { minds_case }),
                "replace" => return Some(Self::Replace { minds_case }),
                "eq" | "ne" => (Test::Equal, name == "ne"),
                "lt" | "ge" => (Test::Less, name == "ge"),
                "gt" | "le" => (Test::Greater, name == "le"),
                "like" | "notlike" => (Test::Like, name == "notlike"),
                "match" | "notmatch" => (Test::Match, name == "notmatch"),
                "contains" | "notcontains" => (Test::Contains, name == "notcontains"),
                "in" | "notin" => (Test::In, name == "notin"),
                _ => return None,
            };
            Some(Self::Test { test, is_negated, minds_case })
        };
        match name {
            "and" => Some(Self::And),
            "or" => Some(Self::Or),
            "xor" => Some(Self::Xor),
            "f" => Some(Self::Format),
            "join" => Some(Self::Join),
            "is" | "isnot" | "as" | "band" | "bor" | "bxor" | "shl" | "shr" => Some(Self::Opaque),
            _ => with_case(name, false).or_else(|| with_case(name.strip_prefix(['c', 'i'])?, name.starts_with('c'))),
        }
    }
}

/// A type's name in lower case and without `System.`, with any namespace that `using namespace` may have left out.
pub fn full_type_name(typed: &str) -> String {
    const NAMESPACES: [(&str, &[&str]); 7] = [
        ("io", &["file", "directory", "path", "fileinfo", "directoryinfo", "streamreader", "streamwriter"]),
        ("net", &["webclient"]),
        ("text", &["encoding"]),
        ("diagnostics", &["process", "stopwatch"]),
        ("collections", &["arraylist"]),
        ("collections.generic", &["list"]),
        ("microsoft.visualbasic.fileio", &["filesystem"]),
    ];
    let lower = typed.trim().to_lowercase();
    let name = lower.strip_prefix("system.").unwrap_or(&lower);
    let plain = name.split('[').next().unwrap_or(name);
    let found = NAMESPACES.iter().find(|(_, types)| types.contains(&plain));
    found.map_or_else(|| name.to_owned(), |(namespace, _)| format!("{namespace}.{name}"))
}
