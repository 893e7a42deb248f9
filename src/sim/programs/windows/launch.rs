//! What a program's name and arguments mean when PowerShell or cmd starts it on Windows.

use super::files::{Wanted, matching_in};
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::world::{Links, View};

/// No shell of Windows expands a wildcard for a program. These do so themselves: packers, and the tools that come with git.
const EXPAND_WILDCARDS: [&str; 17] = [
    "tar", "bsdtar", "7z", "7za", "7zr", "rar", "zip", "gzip", "scp", "cat", "head", "tail", "rm", "cp", "mv", "shred",
    "base64",
];

/// The file that a name stands for, if the call has downloaded it. Its extension is then part of what is run.
pub fn downloaded_program(view: &View, cwd: &Value, typed: &Value) -> Option<Value> {
    if view.overlay.size() == 0 || !typed.is_known() {
        return None;
    }
    let is_download = |file: &Value| {
        view.content(&view.target(cwd, file, Links::Follow).path).is_some_and(|content| content.download().is_some())
    };
    ["", ".exe"].into_iter().map(|extension| cwd.descend(typed).followed_by(extension)).find(is_download)
}

/// The words of a command, as its program takes them on Windows.
pub fn as_on_windows(view: &View, cwd: &Value, words: Vec<Value>) -> Vec<Value> {
    let Some((program, arguments)) = words.split_first() else { return words };
    let name = program.base_name();
    if name == "find" {
        return text_search(view, cwd, arguments).unwrap_or(words);
    } else if !EXPAND_WILDCARDS.contains(&&*name) {
        return words;
    }
    let expanded = words.array_windows().flat_map(|[before, word]| {
        let is_pattern = word.starts_with('-') || *before == "--exclude" || *before == "--include";
        if is_pattern { vec![word.clone()] } else { files_named(view, cwd, word) }
    });
    [program.clone()].into_iter().chain(expanded).collect()
}

fn files_named(view: &View, cwd: &Value, word: &Value) -> Vec<Value> {
    if !word.contains(['*', '?']) {
        return vec![word.clone()];
    }
    let found = matching_in(view, cwd, &word.normal_path(Notation::Windows, cwd), Wanted::Both, false);
    if found.is_empty() { vec![word.clone()] } else { found }
}

/// Whether a word is a switch of Windows' `find`.
pub fn is_find_switch(word: &str) -> bool {
    ["/v", "/c", "/n", "/i", "/off", "/offline"].iter().any(|switch| word.eq_ignore_ascii_case(switch))
}

/// Windows' `find` searches files for a text, and is followed as the same search by `grep`.
/// With an option in the style of Unix, it is the `find` that comes with git.
fn text_search(view: &View, cwd: &Value, arguments: &[Value]) -> Option<Vec<Value>> {
    let (switches, operands): (Vec<_>, Vec<_>) = arguments.iter().partition(|word| is_find_switch(word));
    let (text, files) = operands.split_first()?;
    if switches.is_empty() && arguments.iter().any(|word| word.starts_with('-')) {
        return None;
    }
    let options = switches
        .iter()
        .filter(|switch| switch.len() == 2)
        .map(|switch| switch.to_ascii_lowercase().replace('/', "-").into());
    let files = files.iter().flat_map(|file| files_named(view, cwd, &file.normal_path(Notation::Windows, cwd)));
    let search = ["-F".into(), "-e".into(), Value::clone(text), "--".into()];
    Some(["grep".into()].into_iter().chain(options).chain(search).chain(files).collect())
}
