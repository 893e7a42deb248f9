//! A file of tasks, found and read.

use std::path::{Path, PathBuf};

use serde_json::Value as Tree;

use crate::model::effect::{Effect, Writing};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::programs::{Process, documents};
use crate::sim::world::{Kind, Links, ScriptLine, Step};

/// A JSON or YAML file.
pub struct Document {
    pub path: PathBuf,
    pub tree: Tree,
    text: Value,
}

/// The first of these files that a folder has.
pub fn in_folder(process: &Process, folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let is_file = |path: &PathBuf| match process.view.kind(path) {
        Some(Kind::Link) => process.view.kind(&process.view.resolve(path, Links::Follow)) == Some(Kind::File),
        kind => kind == Some(Kind::File),
    };
    names.iter().map(|name| folder.join(name)).find(is_file)
}

/// The nearest of these files, from the program's folder upwards.
pub fn nearest(process: &Process, names: &[&str]) -> Option<PathBuf> {
    here(process)?.ancestors().take(limits::NESTING).find_map(|folder| in_folder(process, folder, names))
}

/// The program's folder, if it is known.
pub fn here(process: &Process) -> Option<PathBuf> {
    let here = process.target(&".".into());
    here.is_certain().then_some(here.path)
}

pub fn folder_of(file: &Path) -> Value {
    Value::from_path(file.parent().unwrap_or(file))
}

/// A file's text with plain line ends and no byte-order mark.
pub fn text_of(process: &Process, path: &Path) -> Option<Value> {
    let text = process.view.read(path)?;
    let is_plain = !text.starts_with('\u{feff}') && !text.contains('\r');
    Some(if is_plain { text } else { text.derive(text.trim_start_matches('\u{feff}').replace("\r\n", "\n")) })
}

/// Notes that the tasks cannot be read if the call has edited their file in place, as `sed -i` does.
pub fn note_if_edited(process: &mut Process, path: &Path) {
    let path = process.view.resolve(path, Links::Follow);
    let edits_it = |step: &Step| matches!(&step.effect, Effect::Write { target, how: Writing::InPlace { .. }, .. } if target.path == path);
    if process.view.original(&path).is_none()
        && process.view.read(&path).is_some_and(|text| !text.is_known())
        && process.trace.steps.iter().any(edits_it)
    {
        process.note_unread(None, Limit::EditedTasks);
    }
}

pub fn script_at(process: &Process, path: &Path) -> ScriptLine {
    process.view.script(&process.view.resolve(path, Links::Follow))
}

/// A string, or the strings in a list.
pub fn strings(tree: &Tree) -> Vec<&str> {
    match tree {
        Tree::Array(items) => items.iter().filter_map(Tree::as_str).collect(),
        other => Vec::from_iter(other.as_str()),
    }
}

impl Document {
    /// `None` if the file is missing or does not parse.
    pub fn read(process: &Process, path: &Path) -> Option<Self> {
        let text = text_of(process, path)?;
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        let strict = if is_json { serde_json::from_str(&text).ok() } else { None };
        let tree = strict.or_else(|| documents::read(process, path))?;
        Some(Self { path: path.to_owned(), tree, text })
    }

    pub fn folder(&self) -> Value {
        folder_of(&self.path)
    }

    /// A string of the tree as a value, which is unknown in part if the call wrote the file with unknown text.
    pub fn value(&self, text: &str) -> Value {
        self.text.derive(text)
    }

    /// The line that is reached by looking for each of these texts after the one before, as far as they are found.
    pub fn line_of(&self, texts: &[&str]) -> usize {
        let next = |at: usize, text: &&str| at + self.text[at..].find(text).unwrap_or(0);
        1 + self.text[..texts.iter().fold(0, next)].matches('\n').count()
    }

    /// Where the entry `name` of the JSON object `table` stands.
    pub fn entry(&self, process: &Process, table: &str, name: &str) -> ScriptLine {
        let pointer = format!("/{table}/{}", name.replace('~', "~0").replace('/', "~1"));
        let line = self.line_of(&[&format!("\"{table}\""), &format!("\"{name}\":")]);
        process.view.script_entry(&process.view.resolve(&self.path, Links::Follow), Some(pointer)).at(line)
    }
}
