//! Reads a tool's settings file, in TOML, JSON or YAML, into one kind of tree.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use saphyr_parser::{Event, Parser};
use serde_json::{Map, Value as Tree};

use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::process::Process;

/// `None` if the file is missing or broken, in which case the tool does not get far either.
pub fn read(process: &Process, path: &Path) -> Option<Tree> {
    let text = process.view.read(path)?;
    let text = text.trim_start_matches('\u{feff}');
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => toml::from_str(text).ok(),
        Some("json" | "jsonc" | "json5") => jsonc_parser::parse_to_serde_value(text, &Default::default()).ok(),
        _ => yaml(text),
    }
}

/// The text at a JSON pointer.
pub fn text_at(tree: &Tree, pointer: &str) -> Option<Value> {
    tree.pointer(pointer)?.as_str().filter(|text| !text.is_empty()).map(Value::from)
}

/// The nearest file of one of these names, from the current folder upwards. A name may start with `~/`.
pub fn nearest<'a>(process: &Process, names: impl IntoIterator<Item = &'a str>) -> Option<PathBuf> {
    let names: Vec<_> = names.into_iter().collect();
    let here = process.target(&".".into()).path;
    let is_file = |path: &PathBuf| process.view.kind(path).is_some();
    let in_folder = |folder: &Path| names.iter().map(|name| folder.join(name)).find(is_file);
    let in_home = || names.iter().filter_map(|name| in_home(process, name.strip_prefix("~/")?)).find(is_file);
    in_home().or_else(|| here.ancestors().take(limits::NESTING).find_map(in_folder))
}

pub fn in_home(process: &Process, path: &str) -> Option<PathBuf> {
    Some(process.variable("HOME")?.to_path().join(path))
}

/// The first document, with every scalar as a string. Aliases count in full, so that a small file cannot grow huge.
fn yaml(text: &str) -> Option<Tree> {
    struct Open {
        items: Vec<Tree>,
        is_mapping: bool,
        anchor: usize,
        nodes_before: usize,
    }
    let (mut open, mut anchors, mut nodes) = (Vec::<Open>::new(), BTreeMap::<usize, (Tree, usize)>::new(), 0);
    for event in Parser::new_from_str(text) {
        let (event, nodes_before) = (event.ok()?.0, nodes);
        let (tree, anchor, size) = match event {
            Event::MappingStart(anchor, ..) | Event::SequenceStart(anchor, ..) if open.len() < limits::NESTING => {
                let is_mapping = matches!(event, Event::MappingStart(..));
                open.push(Open { items: Vec::new(), is_mapping, anchor, nodes_before });
                continue;
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => return None,
            Event::MappingEnd | Event::SequenceEnd => {
                let done = open.pop()?;
                nodes += 1;
                let tree = if done.is_mapping { mapping(done.items) } else { Tree::Array(done.items) };
                (tree, done.anchor, nodes - done.nodes_before)
            }
            Event::Scalar(text, _, anchor, _) => {
                nodes += 1 + text.len() / limits::PART_BYTES;
                (Tree::String(text.into_owned()), anchor, nodes - nodes_before)
            }
            Event::Alias(anchor) => {
                let (tree, size) = anchors.get(&anchor)?;
                nodes += size;
                (tree.clone(), 0, *size)
            }
            _ => continue,
        };
        if anchor != 0 {
            nodes += size;
            anchors.insert(anchor, (tree.clone(), size));
        }
        match open.last_mut() {
            _ if nodes > limits::SETTINGS_NODES => return None,
            Some(parent) => parent.items.push(tree),
            None => return Some(tree),
        }
    }
    None
}

/// Pairs up keys and values, and takes in the mappings that `<<` names.
fn mapping(items: Vec<Tree>) -> Tree {
    let (mut map, mut items) = (Map::new(), items.into_iter());
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        match key {
            Tree::String(key) if key == "<<" => {
                let sources = if let Tree::Array(sources) = value { sources } else { vec![value] };
                for (key, value) in sources.iter().filter_map(Tree::as_object).flatten() {
                    map.entry(key).or_insert_with(|| value.clone());
                }
            }
            Tree::String(key) => _ = map.insert(key, value),
            _ => {}
        }
    }
    Tree::Object(map)
}
