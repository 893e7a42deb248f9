//! What is known of the values in a script. Whatever can hold other values is a number in a table of the machine.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::syntax::Function;
use crate::model::value::Value;

#[derive(Clone, Default)]
pub enum Term<'t> {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    Number(i64),
    Text(Rc<Value>),
    /// Python's `Path`, or an entry of a folder.
    Path(Rc<Value>),
    /// An open file: its path, and what reading it gives.
    File(Rc<(Value, Value)>),
    List(usize),
    Object(usize),
    Class(usize),
    Function(Closure<'t>),
    /// Something that the script does not define, by its full name: `shutil.rmtree`.
    Library(Rc<str>),
    ArgumentParser(usize),
}

#[derive(Clone, Copy)]
pub struct Closure<'t> {
    pub function: &'t Function<'t>,
    pub scope: usize,
}

#[derive(Clone, Default)]
pub struct List<'t> {
    pub items: Vec<Term<'t>>,
    /// It may have more items than these, or fewer.
    pub is_open: bool,
}

#[derive(Clone, Default)]
pub struct Object<'t> {
    pub members: BTreeMap<String, Term<'t>>,
    /// It may have more members than these.
    pub is_open: bool,
}

#[derive(Clone, Default)]
pub struct Arguments<'t> {
    pub positional: Vec<Term<'t>>,
    pub named: BTreeMap<String, Term<'t>>,
}

pub fn unknown_text() -> Value {
    Value::unknown("{…}")
}

impl<'t> Term<'t> {
    pub fn text(text: impl Into<Value>) -> Self {
        Self::Text(Rc::new(text.into()))
    }

    pub fn path(path: Value) -> Self {
        Self::Path(Rc::new(path))
    }

    pub fn truth(answer: Option<bool>) -> Self {
        answer.map_or(Self::Unknown, Self::Bool)
    }

    pub fn count(count: usize) -> Self {
        i64::try_from(count).map_or(Self::Unknown, Self::Number)
    }

    pub fn as_text(&self) -> Option<&Value> {
        if let Self::Text(text) | Self::Path(text) = self { Some(text) } else { None }
    }

    /// The value as a word of a command or a part of a string.
    pub fn word(&self) -> Value {
        match self {
            Self::Number(number) => number.to_string().into(),
            _ => self.as_text().cloned().unwrap_or_else(unknown_text),
        }
    }

    pub fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Null, Self::Null) => Some(true),
            (Self::Bool(one), Self::Bool(other)) => Some(one == other),
            (Self::Number(one), Self::Number(other)) => Some(one == other),
            (Self::Text(one), Self::Text(other)) | (Self::Path(one), Self::Path(other)) => {
                Some(one.certain()? == other.certain()?)
            }
            (Self::Library(one), Self::Library(other)) if one == other => Some(true),
            (Self::Null, known) | (known, Self::Null) => match known {
                Self::Unknown | Self::Library(_) => None,
                Self::Text(text) if text.is_wholly_unknown() => None,
                _ => Some(false),
            },
            _ => None,
        }
    }

    /// Whether both are surely the same, without comparing any text.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(one), Self::Text(other)) | (Self::Path(one), Self::Path(other)) => Rc::ptr_eq(one, other),
            (Self::Function(one), Self::Function(other)) => std::ptr::eq(one.function, other.function),
            (Self::Unknown, Self::Unknown) => true,
            _ => self.equals(other) == Some(true),
        }
    }

    /// The narrowest term that stands for both.
    pub fn either(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Text(one), Self::Text(other)) => Self::text(one.either(other, "{…}")),
            (Self::Path(one), Self::Path(other)) => Self::path(one.either(other, "{…}")),
            (Self::List(one), Self::List(other)) | (Self::Object(one), Self::Object(other)) if one != other => {
                Self::Unknown
            }
            (Self::List(_), Self::List(_)) | (Self::Object(_), Self::Object(_)) => self.clone(),
            // Of two ways to import or define something, the first is taken.
            (Self::Library(_) | Self::Function(_) | Self::Class(_) | Self::File(_) | Self::ArgumentParser(_), _) => {
                self.clone()
            }
            _ if self.equals(other) == Some(true) => self.clone(),
            _ => Self::Unknown,
        }
    }
}

impl<'t> Arguments<'t> {
    pub fn of(positional: impl IntoIterator<Item = Term<'t>>) -> Self {
        Self { positional: positional.into_iter().collect(), named: BTreeMap::new() }
    }

    /// The argument at this position, or else the one of this name.
    pub fn get(&self, position: usize, name: &str) -> Option<&Term<'t>> {
        self.positional.get(position).or(self.named.get(name))
    }

    pub fn text(&self, position: usize, name: &str) -> Option<&Value> {
        self.get(position, name)?.as_text()
    }

    pub fn first(&self) -> Term<'t> {
        self.positional.first().cloned().unwrap_or_default()
    }

    pub fn rest(&self) -> &[Term<'t>] {
        self.positional.get(1..).unwrap_or_default()
    }
}
