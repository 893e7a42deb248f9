//! Reading a settings file in TOML, and applying edits to it with its comments kept.

use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::edit::{Edit, Step};

/// Fails with the cause and its line.
pub fn parse(text: &str) -> Result<Value, (String, usize)> {
    // The library's own report quotes the line, which may hold a key to some service.
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        (format!("{} at line {line}", error.message()), line)
    })
}

pub fn apply(text: &str, edits: &[Edit]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    for edit in edits {
        let root = document.as_item_mut();
        match edit {
            Edit::Set { path, key, value } => *item(root, path)?.get_mut(key)? = build(value)?,
            Edit::Append { slot, entry } => {
                let (event, group) = (slot.event, build(entry)?.into_table().ok()?);
                let events = root.get_mut("hooks")?.as_table_like_mut()?;
                match events.get_mut(event) {
                    Some(Item::ArrayOfTables(groups)) => groups.push(group),
                    Some(groups) => groups.as_array_mut()?.push(group.into_inline_table()),
                    None => drop(events.insert(event, Item::ArrayOfTables(ArrayOfTables::from_iter([group])))),
                }
            }
            Edit::Remove(path) => {
                let (last, parent) = path.split_last()?;
                match (item(root, parent)?, last) {
                    (table, Step::Key(key)) => drop(table.as_table_like_mut()?.remove(key)),
                    (Item::ArrayOfTables(tables), Step::Index(index)) => drop(tables.remove(*index)),
                    (array, Step::Index(index)) => drop(array.as_array_mut()?.remove(*index)),
                }
            }
        }
    }
    Some(with_line_ends_of(text, &document))
}

/// The library writes LF, whatever it read.
pub fn with_line_ends_of(original: &str, document: &DocumentMut) -> String {
    let text = document.to_string();
    if original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}

fn item<'a>(root: &'a mut Item, path: &[Step]) -> Option<&'a mut Item> {
    path.iter().try_fold(root, |item, step| match step {
        Step::Key(key) => item.get_mut(key),
        Step::Index(index) => item.get_mut(index),
    })
}

/// A group or a part of one. The only list in a group is its list of handlers.
fn build(value: &Value) -> Option<Item> {
    Some(match value {
        Value::String(text) => toml_edit::value(text),
        Value::Bool(flag) => toml_edit::value(*flag),
        Value::Array(items) => {
            Item::ArrayOfTables(items.iter().map(|item| build(item)?.into_table().ok()).collect::<Option<_>>()?)
        }
        Value::Object(map) => {
            Item::Table(map.iter().map(|(key, value)| Some((key, build(value)?))).collect::<Option<Table>>()?)
        }
        _ => toml_edit::value(value.as_i64()?),
    })
}
