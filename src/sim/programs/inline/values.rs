//! What is known of the values in inline code.

use std::collections::BTreeMap;

use crate::model::value::Text;

#[derive(Clone, Default)]
pub enum Value {
    Text(Text),
    /// Python's `Path`, whose methods are not those of a string.
    Path(Text),
    List(Vec<Text>),
    /// A loop's variable, which is each of these in turn.
    Each(Vec<Text>),
    /// The first parameter of the function with this name, inside its definition.
    Parameter(String),
    #[default]
    Other,
}

impl Value {
    pub fn text(&self) -> Option<&Text> {
        if let Self::Text(text) | Self::Path(text) = self { Some(text) } else { None }
    }

    pub fn word(&self) -> Text {
        self.text().cloned().unwrap_or_else(|| Text::unknown("{…}"))
    }
}

#[derive(Clone, Default)]
pub struct Arguments<'t> {
    pub positional: Vec<Value>,
    pub named: BTreeMap<&'t str, Value>,
}

impl Arguments<'_> {
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.positional.iter().chain(self.named.values())
    }
}

#[derive(Clone)]
pub struct Call<'t> {
    pub owner: &'t str,
    pub name: &'t str,
    pub arguments: Arguments<'t>,
}
