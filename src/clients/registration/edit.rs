//! A change to a settings file, whatever the file's syntax.

use serde_json::Value;

use super::layout::Slot;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// A path leads from the top of the file. Edits are applied in order.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Gives a key of the object at `path` a string or a number.
    Set {
        path: Vec<Step>,
        key: String,
        value: Value,
    },
    /// Adds a matcher group or a handler after an event's others.
    Append {
        slot: &'static Slot,
        entry: Value,
    },
    Remove(Vec<Step>),
}

impl Edit {
    pub fn appends_to_the_net(&self) -> bool {
        matches!(self, Self::Append { slot, .. } if slot.is_of_the_net())
    }
}
