//! Tools that read, write, move and delete files.

use super::name::{Name, words};
use crate::clients::protocol::json::{self, Fields};
use crate::model::call::Act;
use crate::model::effect::Writing;

/// The last words of the keys that hold paths.
#[rustfmt::skip]
const PATH_WORDS: &[&str] = &[
    "path", "paths", "pathname", "file", "files", "filename", "filenames", "filepath", "filepaths", "directory", "directories", "dir", "dirs",
    "folder", "folders", "uri", "uris", "notebook", "attachment", "attachments",
];
/// Keys that name where a tool works, and not what it works on.
const BASE_WORDS: &[&str] = &["cwd", "working", "root", "base", "repo", "project", "workspace"];
const SOURCE_WORDS: &[&str] = &["source", "src", "from", "old"];
const DESTINATION_WORDS: &[&str] = &["destination", "dest", "dst", "to", "new", "target"];
/// A tool that takes one of these works on somebody else's files.
const REMOTE_KEYS: &[&str] = &["owner", "repo", "repository", "bucket", "project_id", "host"];

const LISTS: &[&str] = &["list", "ls", "stat", "info", "exists", "tree", "glob"];
const DELETES: &[&str] = &["delete", "remove", "rm", "rmdir", "rmtree", "unlink", "erase", "purge", "wipe"];
const EDITS: &[&str] = &["edit", "update", "append", "replace", "insert", "patch"];
const REPLACES: &[&str] = &["write", "create", "save", "overwrite"];
/// A tool that deletes one of these edits the file that holds it.
const PARTS: &[&str] = &[
    "line",
    "lines",
    "symbol",
    "cell",
    "text",
    "range",
    "row",
    "rows",
    "sheet",
    "worksheet",
    "paragraph",
    "import",
    "imports",
];

/// With the paths, as they are to be shown.
pub fn act(name: &Name, fields: &Fields) -> (Act, String) {
    // An editor may have one tool, whose `command` says what to do.
    let command = fields.text("command").or_else(|| fields.text("operation")).unwrap_or_default();
    let does = |verbs: &[&str]| name.has(verbs) || Name::of(&command).has(verbs);
    let starting_with =
        |starts: &[&str]| paths(fields, &|key| key.first().is_some_and(|word| starts.contains(&&**word)), 0);
    let (sources, destinations) = (starting_with(SOURCE_WORDS), starting_with(DESTINATION_WORDS));
    let is_named =
        |key: &[String]| is_path_key(key) && !key.iter().rev().skip(1).any(|word| BASE_WORDS.contains(&&**word));
    let (named, is_remote) = (paths(fields, &is_named, NESTING), REMOTE_KEYS.iter().any(|key| fields.has(key)));
    let like = |command: &[&str], operands: &[String]| {
        Act::Like(command.iter().map(|&word| word.to_owned()).chain(operands.iter().cloned()).collect())
    };
    let shown = named.join(" ");
    let act = match (sources.first().or(named.iter().find(|path| !destinations.contains(path))), &*destinations) {
        (Some(from), [to]) if !is_remote && does(&["move", "rename", "copy"]) => {
            like(if does(&["copy"]) { &["cp", "-r", "--"] } else { &["mv", "--"] }, &[from.clone(), to.clone()])
        }
        _ if is_remote && (does(DELETES) || does(EDITS) || does(REPLACES)) => Act::Nothing,
        _ if named.is_empty() || name.only_looks() && !does(EDITS) => reading(name, fields),
        _ if does(DELETES) && !does(PARTS) => like(&["rm", "-rf", "--"], &named),
        _ if does(DELETES) || does(EDITS) || does(REPLACES) => {
            let how = match does(REPLACES) {
                _ if does(&["directory", "dir", "folder"]) => Writing::Folder,
                true => Writing::Whole,
                false => Writing::Edit,
            };
            let keys = ["content", "contents", "text", "file_text", "new_string", "new_str", "body"];
            Act::Write { paths: named, how, content: keys.into_iter().find_map(|key| fields.text(key)) }
        }
        _ => reading(name, fields),
    };
    (act, shown)
}

pub fn reading(name: &Name, fields: &Fields) -> Act {
    let paths = paths(fields, &is_path_key, NESTING);
    if paths.is_empty() || name.has(LISTS) { Act::Nothing } else { Act::Read(paths) }
}

fn is_path_key(key: &[String]) -> bool {
    match key {
        [.., file, name] if file == "file" && name == "name" => true,
        [path, inside, ..] if path == "path" && inside == "in" => true,
        [.., last] => PATH_WORDS.contains(&&**last),
        [] => false,
    }
}

/// How deep paths are looked for, as in `{"edits": [{"path": …}]}`.
const NESTING: usize = 2;

/// The paths under the keys that `is_key` picks. Where it looks deeper, also those in `file:` URIs under any key.
fn paths(fields: &Fields, is_key: &dyn Fn(&[String]) -> bool, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    for (key, value) in fields.iter() {
        let key = words(key);
        let may_be_uri =
            depth > 0 && !key.iter().any(|word| matches!(&**word, "content" | "contents" | "text" | "body" | "string"));
        for item in json::items(value).into_iter().chain([value]) {
            if let Some(text) = json::text(item) {
                match from_uri(&text) {
                    Some(path) if may_be_uri || is_key(&key) => found.push(path),
                    None if is_key(&key) && !text.is_empty() && !text.contains("://") => found.push(text),
                    _ => {}
                }
            } else if let (Some(depth), Ok(inner)) = (depth.checked_sub(1), Fields::of(item.get())) {
                found.extend(paths(&inner, is_key, depth));
            }
        }
    }
    found
}

fn from_uri(text: &str) -> Option<String> {
    let rest = text.strip_prefix("file:")?;
    let rest = rest.strip_prefix("//localhost").or_else(|| rest.strip_prefix("//")).unwrap_or(rest);
    let encoded = rest.split(['?', '#']).next()?;
    Some(percent_encoding::percent_decode_str(encoded).decode_utf8_lossy().into_owned())
}
