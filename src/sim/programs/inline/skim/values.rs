//! What is known of the values in inline code.

use std::collections::BTreeMap;

use crate::model::value::Value;

#[derive(Clone, Default)]
pub enum Term {
    Text(Value),
    List(Vec<Value>),
    /// A loop's variable, which is each of these in turn.
    Each(Vec<Value>),
    /// The first parameter of the function with this name, inside its definition.
    Parameter(String),
    #[default]
    Other,
}

impl Term {
    pub fn text(&self) -> Option<&Value> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn word(&self) -> Value {
        self.text().cloned().unwrap_or_else(|| Value::unknown("{…}"))
    }
}

#[derive(Clone, Default)]
pub struct Arguments<'t> {
    pub positional: Vec<Term>,
    pub named: BTreeMap<&'t str, Term>,
}

impl Arguments<'_> {
    pub fn values(&self) -> impl Iterator<Item = &Term> {
        self.positional.iter().chain(self.named.values())
    }
}

#[derive(Clone)]
pub struct Call<'t> {
    pub owner: &'t str,
    pub name: &'t str,
    pub arguments: Arguments<'t>,
}
