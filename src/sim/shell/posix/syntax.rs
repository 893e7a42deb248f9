//! Parsed shell.

use std::cell::OnceCell;
use std::rc::Rc;

use super::zsh_syntax::{Flag, Modifier};
use crate::model::value::Value;

pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
pub struct Chain {
    pub first: Pipeline,
    pub rest: Vec<(Joint, Pipeline)>,
    pub is_background: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    And,
    Or,
}

pub struct Pipeline {
    pub is_negated: bool,
    pub commands: Vec<Command>,
}

pub struct Command {
    pub kind: Kind,
    pub redirects: Vec<Redirect>,
}

pub enum Kind {
    Simple(Simple),
    Subshell(List),
    Group(List),
    If {
        branches: Vec<(List, List)>,
        otherwise: List,
    },
    While {
        is_until: bool,
        condition: List,
        body: List,
        /// The third part of `for ((…))`, which runs after `continue` too.
        step: List,
    },
    /// With no words it goes over the arguments. zsh takes several names, and as many words in each turn.
    For {
        names: Vec<String>,
        words: Option<Vec<Word>>,
        body: List,
    },
    Case {
        word: Word,
        arms: Vec<Arm>,
    },
    Function {
        name: String,
        body: Rc<Command>,
    },
    /// zsh's `repeat`.
    Repeat {
        count: Word,
        body: List,
    },
    /// zsh's `{ … } always { … }`.
    Always {
        body: List,
        cleanup: List,
    },
    /// zsh's `() { … } arguments`.
    AnonymousFunction {
        body: Rc<Command>,
        arguments: Vec<Word>,
    },
    /// `[[ … ]]`
    Test(Vec<Word>),
    /// `(( … ))`
    Arithmetic(Word),
}

#[derive(Default)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    /// The assignments among the arguments of `export` and its kin.
    pub declared: Vec<Assignment>,
}

pub struct Assignment {
    pub name: String,
    pub index: Option<Word>,
    pub appends: bool,
    pub value: Assigned,
}

pub enum Assigned {
    One(Word),
    Array(Vec<Word>),
}

pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: List,
    /// It ends in `;&` or `;;&`.
    pub goes_on: bool,
}

pub struct Redirect {
    pub descriptor: Option<u32>,
    /// The name in `{fd}>file`, which is set to the descriptor that the shell chooses.
    pub variable: Option<String>,
    pub kind: Redirection,
}

pub enum Redirection {
    Read(Word),
    Write {
        word: Word,
        appends: bool,
    },
    /// `>&`: a descriptor, or else a file for both outputs.
    Duplicate(Word),
    /// Its text follows the line, so it is filled in later.
    Heredoc(Rc<OnceCell<Word>>),
    HereString(Word),
    /// The `|` after a command whose output is also redirected. zsh writes to both.
    Pipe,
}

pub type Word = Vec<Part>;

pub enum Part {
    /// Unquoted text, in which braces, `~` and globs are active.
    Bare(Value),
    Quoted(Value),
    DoubleQuoted(Vec<Part>),
    Parameter(Box<Parameter>),
    Substitution {
        list: List,
        spelling: String,
    },
    Arithmetic(Word),
    /// `<(…)`, or `>(…)` if it is written to.
    Process {
        list: List,
        is_written: bool,
    },
}

#[derive(Default)]
pub struct Parameter {
    pub name: String,
    pub index: Option<Word>,
    /// `#` for the length, or `!` for the variable that this one names.
    pub prefix: Option<char>,
    /// Empty where there is none.
    pub operator: &'static str,
    pub operands: Vec<Word>,
    pub spelling: String,
    /// zsh's `${(f)name}` and `${=name}`.
    pub flags: Vec<Flag>,
    /// zsh's `${${name}…}`, which stands in place of the name.
    pub inner: Option<Word>,
    /// zsh's `$name:h`.
    pub modifiers: Vec<Modifier>,
}

/// The text of a word that has no quotes and no expansions.
pub fn bare(word: &Word) -> Option<&str> {
    match &**word {
        [Part::Bare(text)] => Some(text),
        _ => None,
    }
}
