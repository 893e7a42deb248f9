//! The objects that expressions give and that pipelines carry.

use std::rc::Rc;

use super::parse::whole_number;
use super::syntax::ScriptBlock;
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::world::{Kind, Stream};

/// What is piped into a command, if it is not the first of its pipeline.
pub type Input = Option<Vec<Object>>;

/// The key under which a table keeps its own text, if it is shown as one line.
pub const OWN_TEXT: &str = "ToString";
/// A larger object is not looked through for secret text when it is counted, since loops count at each turn.
pub const COUNTED_BYTES: usize = 1 << 14;

#[derive(Clone)]
pub enum Object {
    Null,
    Bool(bool),
    Number(i64),
    /// Text that is wholly unknown also stands for an object of any other kind.
    Text(Value),
    /// Seconds since 1970.
    Date(i64),
    List(Rc<Collection>),
    /// A hash table, or a custom object.
    Table(Rc<Collection>),
    /// A file or folder, with its absolute path.
    Item(Value, Kind),
    Block(Rc<ScriptBlock>),
    Type(Rc<str>),
    /// The lines of a file or of a program's output, not read yet. They are read before they leave their pipeline.
    Lines(Stream),
    /// No object, but a note in a list that the real list may have other members. Such a list decides no condition.
    Doubt,
}

#[derive(Default)]
pub struct Collection {
    /// A table has one for each item.
    pub keys: Vec<Value>,
    pub items: Vec<Object>,
    pub has_doubt: bool,
    depth: usize,
    bytes: usize,
}

impl Object {
    pub fn unknown(spelling: &str) -> Self {
        Value::unknown(spelling).into()
    }

    /// An unknown result, which may hold anything that its sources held: a secret, or a download.
    pub fn made_of<'a>(sources: impl IntoIterator<Item = &'a Self>, spelling: &str) -> Self {
        let mut made = Value::unknown(spelling);
        for source in sources {
            let text = source.text();
            made.push(&text.derive(""));
        }
        made.into()
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::collection(Vec::new(), items, Self::List)
    }

    pub fn table(entries: impl IntoIterator<Item = (Value, Self)>) -> Self {
        let (keys, items) = entries.into_iter().unzip();
        Self::collection(keys, items, Self::Table)
    }

    /// A collection can hold itself twice over in each turn of a loop, so its depth and size are bounded here.
    fn collection(keys: Vec<Value>, items: Vec<Self>, kind: fn(Rc<Collection>) -> Self) -> Self {
        const DEEPEST: usize = 16;
        let depth = |item: &Self| if let Self::List(inner) | Self::Table(inner) = item { inner.depth } else { 0 };
        let depth = 1 + items.iter().map(depth).max().unwrap_or(0);
        let bytes = items.iter().map(Self::bytes).chain(keys.iter().map(|key| key.len())).sum();
        if depth > DEEPEST || bytes > limits::COMMAND_BYTES {
            return Self::made_of(items.first(), "@(…)");
        }
        let has_doubt = items.iter().any(Self::is_doubt);
        kind(Rc::new(Collection { keys, items, has_doubt, depth, bytes }))
    }

    /// What a command's output is as a value: nothing, its one object, or a list.
    pub fn of_output(mut objects: Vec<Self>) -> Self {
        match &*objects {
            [] => Self::Null,
            [only] if !only.is_doubt() => objects.remove(0),
            _ => Self::list(objects),
        }
    }

    /// What going through it once counts for.
    pub fn bytes(&self) -> usize {
        limits::PART_BYTES
            + match self {
                Self::Text(text) | Self::Item(text, _) => text.len(),
                Self::List(inner) | Self::Table(inner) => inner.bytes,
                Self::Block(block) => block.text.len(),
                _ => 0,
            }
    }

    pub fn is_doubt(&self) -> bool {
        matches!(self, Self::Doubt)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_wholly_unknown())
    }

    /// The members of a list, or else the object itself.
    pub fn items(&self) -> &[Self] {
        if let Self::List(list) = self { &list.items } else { std::slice::from_ref(self) }
    }

    /// The objects in it that are no lists, without `$null`.
    pub fn leaves(&self) -> Vec<Self> {
        match self {
            Self::List(list) => list.items.iter().flat_map(Self::leaves).collect(),
            Self::Null | Self::Doubt => Vec::new(),
            other => vec![other.clone()],
        }
    }

    pub fn texts(&self) -> Vec<Value> {
        self.leaves().iter().map(Self::text).collect()
    }

    pub fn text(&self) -> Value {
        match self {
            Self::Null => Value::default(),
            Self::Doubt => Value::default().estimated(),
            Self::Bool(holds) => if *holds { "True" } else { "False" }.into(),
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) | Self::Item(text, _) => text.clone(),
            Self::Date(_) => Value::fresh(),
            Self::List(_) => self.joined(" "),
            Self::Table(_) if let Some(own) = self.entry(OWN_TEXT) => own.text(),
            Self::Table(table) => {
                let line = |(key, item): (&Value, &Self)| Value::join([key, &item.text()], "=");
                Value::join(&table.keys.iter().zip(&table.items).map(line).collect::<Vec<_>>(), "\n").estimated()
            }
            Self::Block(block) => block.text.clone(),
            Self::Type(name) => Value::from(&**name).estimated(),
            Self::Lines(lines) => Value::unknown("$(…)").marked(lines.marks()).downloaded_from(lines.download()),
        }
    }

    pub fn joined(&self, separator: &str) -> Value {
        let texts: Vec<_> = self.items().iter().filter(|item| !item.is_doubt()).map(Self::text).collect();
        let joined = Value::join(&texts, separator);
        if texts.len() < self.items().len() { joined.estimated() } else { joined }
    }

    /// `None` where that cannot be told.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Null => Some(false),
            Self::Bool(holds) => Some(*holds),
            Self::Number(number) => Some(*number != 0),
            Self::Text(text) => text.known().filter(|_| !text.is_estimate()).map(|text| !text.is_empty()),
            Self::List(list) if list.has_doubt => None,
            Self::List(list) if list.items.len() <= 1 => list.items.first().map_or(Some(false), Self::truth),
            Self::Lines(_) | Self::Doubt => None,
            _ => Some(true),
        }
    }

    pub fn number(&self) -> Option<i64> {
        match self {
            Self::Null => Some(0),
            Self::Bool(holds) => Some((*holds).into()),
            Self::Number(number) => Some(*number),
            Self::Text(text) => whole_number(text.certain()?.trim()),
            _ => None,
        }
    }

    /// A table's item under a key.
    pub fn entry(&self, key: &str) -> Option<&Self> {
        let Self::Table(table) = self else { return None };
        table.items.get(table.keys.iter().position(|own| own.eq_ignore_ascii_case(key))?)
    }

    pub fn entries(&self) -> Vec<(Value, Self)> {
        let Self::Table(table) = self else { return Vec::new() };
        table.keys.iter().cloned().zip(table.items.iter().cloned()).collect()
    }

    /// The likeliest object, which decides no condition.
    pub fn estimated(self) -> Self {
        match self {
            Self::Text(text) => text.estimated().into(),
            Self::List(list) if list.has_doubt => Self::List(list),
            Self::Null | Self::Bool(_) | Self::Number(_) | Self::Date(_) => Self::unknown("$(…)"),
            other => Self::list([other.items(), &[Self::Doubt]].concat()),
        }
    }

    /// The narrowest object that stands for both.
    pub fn either(&self, other: &Self, spelling: &str) -> Self {
        let is_plain = |object: &Self| !matches!(object, Self::List(_) | Self::Item(..) | Self::Block(_));
        match (self, other) {
            (Self::Text(mine), Self::Text(theirs)) => mine.either(theirs, spelling).into(),
            _ if self == other => self.clone(),
            (Self::Number(_) | Self::Text(_), Self::Number(_) | Self::Text(_)) => {
                self.text().either(&other.text(), spelling).estimated().into()
            }
            _ if is_plain(self) && is_plain(other) => Self::made_of([self, other], spelling),
            _ => {
                let shared = self.items().iter().zip(other.items()).take_while(|(a, b)| a == b).count();
                let both = self.items().iter().chain(other.items().iter().skip(shared));
                let members = both.filter(|item| !matches!(item, Self::Null | Self::Doubt)).cloned();
                Self::list(members.chain([Self::Doubt]).collect())
            }
        }
    }
}

/// An entry of a table, as going through the table gives it.
pub fn pair((key, value): (Value, Object)) -> Object {
    Object::table([("Name".into(), key.clone().into()), ("Key".into(), key.into()), ("Value".into(), value)])
}

/// Whether two are surely the same, without comparing much.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) | (Self::Doubt, Self::Doubt) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) | (Self::Date(a), Self::Date(b)) => a == b,
            (Self::Text(a), Self::Text(b)) | (Self::Item(a, _), Self::Item(b, _)) => a == b,
            (Self::List(a), Self::List(b)) | (Self::Table(a), Self::Table(b)) => Rc::ptr_eq(a, b),
            (Self::Block(a), Self::Block(b)) => Rc::ptr_eq(a, b),
            (Self::Type(a), Self::Type(b)) => a == b,
            (Self::Lines(a), Self::Lines(b)) => a.is(b),
            _ => false,
        }
    }
}

impl From<Value> for Object {
    fn from(text: Value) -> Self {
        Self::Text(text)
    }
}

impl From<Option<bool>> for Object {
    fn from(holds: Option<bool>) -> Self {
        holds.map_or_else(|| Self::unknown("$(…)"), Self::Bool)
    }
}

impl From<Option<i64>> for Object {
    fn from(number: Option<i64>) -> Self {
        number.map_or_else(|| Value::unknown_number("$(…)").into(), Self::Number)
    }
}

impl FromIterator<Value> for Object {
    fn from_iter<T: IntoIterator<Item = Value>>(texts: T) -> Self {
        Self::list(texts.into_iter().map(Self::Text).collect())
    }
}
