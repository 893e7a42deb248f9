//! The tree that one line of cmd is parsed into. Words keep their quotes, since each command reads them its own way.

use crate::model::value::Value;

/// Each command with what joins it to the one before.
pub type List = Vec<(Joint, Command)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    Then,
    And,
    Or,
    Pipe,
}

pub struct Command {
    pub kind: Kind,
    pub redirects: Vec<Redirect>,
}

pub enum Kind {
    Simple(Value),
    Group(List),
    If { is_negated: bool, test: Test, then: List, otherwise: List },
    For(Box<For>),
}

pub enum Test {
    Exists(Value),
    IsDefined(Value),
    FailedWith(Value),
    Compares { left: Value, operator: String, right: Value, ignores_case: bool },
}

pub struct For {
    /// `d`, `r`, `l` and `f`, in lower case.
    pub switches: String,
    /// The folder after `/r`, or the options after `/f`.
    pub setting: Value,
    pub variable: char,
    pub set: Value,
    pub body: List,
}

pub enum Redirect {
    Input(Value),
    Output { file: Value, takes_output: bool, appends: bool },
}

pub fn unquoted(word: &Value) -> Value {
    word.derive(word.replace('"', ""))
}

/// The words of a built-in command, with their quotes. No backslash quotes anything.
pub fn words(text: &Value) -> Vec<Value> {
    let mut is_quoted = false;
    let parts = text.split(|c: char| {
        is_quoted ^= c == '"';
        !is_quoted && (c.is_whitespace() || matches!(c, ',' | ';'))
    });
    parts.filter(|part| !part.is_empty()).map(|part| text.derive(part)).collect()
}
