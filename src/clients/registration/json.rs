//! Applying edits to JSON text, and leaving every other byte as it was.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use serde_json::Value;

use super::edit::{Edit, Step};

/// The text with spaces in place of its comments, and the line of the first one.
pub fn without_comments(text: &str) -> (String, Option<usize>) {
    let (mut plain, mut first) = (text.to_owned(), None);
    let pattern = regex::Regex::new(r#"(?s)"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*.*?\*/"#);
    for comment in
        pattern.iter().flat_map(|pattern| pattern.find_iter(text)).filter(|found| found.as_str().starts_with('/'))
    {
        let blank: String = comment.as_str().bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        plain.replace_range(comment.range(), &blank);
        first = first.or_else(|| Some(text.get(..comment.start())?.matches('\n').count() + 1));
    }
    (plain, first)
}

/// An editor's own settings may have them.
pub fn without_trailing_commas(text: &str) -> String {
    let pattern = regex::Regex::new(r#"(?s)("(?:[^"\\]|\\.)*")|,(\s*[}\]])"#);
    pattern.map(|pattern| pattern.replace_all(&without_comments(text).0, "$1$2").into_owned()).unwrap_or_default()
}

pub fn apply(text: &str, edits: &[Edit]) -> Option<String> {
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    for edit in edits {
        match edit {
            Edit::Set { path, key, value } => {
                let object = node(&root, path)?.as_object()?;
                match object.get(key) {
                    Some(property) => property.set_value(input(value)),
                    None => drop(object.append(key, input(value))),
                }
            }
            Edit::Append { slot, entry } => {
                root.object_value()?
                    .object_value_or_create("hooks")?
                    .array_value_or_create(slot.event)?
                    .append(input(entry));
            }
            Edit::Remove(path) => match path.split_last()? {
                (Step::Key(key), parent) => node(&root, parent)?.as_object()?.get(key)?.remove(),
                (Step::Index(_), _) => node(&root, path)?.remove(),
            },
        }
    }
    Some(root.to_string())
}

fn node(root: &CstRootNode, path: &[Step]) -> Option<CstNode> {
    path.iter().try_fold(root.value()?, |node, step| match step {
        Step::Key(key) => node.as_object()?.get(key)?.value(),
        Step::Index(index) => node.as_array()?.elements().into_iter().nth(*index),
    })
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(map) => {
            CstInputValue::Object(map.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}
