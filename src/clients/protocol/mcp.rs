//! MCP tools have no fixed shape, so their names and their arguments' names are all there is to go by.

use super::json::{self, Fields};
use crate::model::call::Act;
use crate::model::effect::Writing;

const PATH_WORDS: [&str; 10] =
    ["path", "paths", "file", "files", "filename", "filepath", "directory", "dir", "uri", "notebook"];
/// A tool that takes one of these works on somebody else's files.
const REMOTE_KEYS: [&str; 6] = ["owner", "repo", "repository", "bucket", "project_id", "host"];

/// The lower-case words of `read_file`, `readFile` or `read-file`.
fn words(name: &str) -> Vec<String> {
    let spaced: String = name
        .chars()
        .flat_map(|c| c.is_ascii_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()]))
        .collect();
    spaced.split(['_', '-', '.']).map(str::to_owned).collect()
}

/// With the paths, as they are to be shown.
pub fn act_of(name: &str, fields: &Fields) -> (Act, String) {
    let verbs = words(name.rsplit("__").next().unwrap_or(name));
    let does = |wanted: &str| wanted.split(' ').any(|wanted| verbs.iter().any(|verb| verb == wanted));
    let paths_under = |is_key: &dyn Fn(&[String]) -> bool| {
        let values = fields
            .iter()
            .filter(|(key, _)| is_key(&words(key)))
            .flat_map(|(_, value)| json::items(value).into_iter().chain([value]));
        let local = |path: String| match path.strip_prefix("file://") {
            Some(encoded) => Some(percent_encoding::percent_decode_str(encoded).decode_utf8_lossy().into_owned()),
            None => (!path.contains("://") && !path.is_empty()).then_some(path),
        };
        values.filter_map(json::text).filter_map(local).collect::<Vec<_>>()
    };
    let starting =
        |starts: [&'static str; 4]| paths_under(&|key| key.first().is_some_and(|word| starts.contains(&&**word)));
    let (sources, destinations) =
        (starting(["source", "src", "from", "old"]), starting(["destination", "dest", "to", "new"]));
    let paths = paths_under(&|key| key.last().is_some_and(|word| PATH_WORDS.contains(&&**word)));
    let like = |command: &[&str], operands: &[String]| {
        Act::Like(command.iter().map(|&word| word.to_owned()).chain(operands.iter().cloned()).collect())
    };
    let is_remote = REMOTE_KEYS.iter().any(|key| fields.get(key).is_some());
    let shown = paths.join(" ");
    let act = match (&*sources, &*destinations) {
        ([from], [to]) if !is_remote && does("move rename copy") => {
            like(&[if does("copy") { "cp" } else { "mv" }, "--"], &[from.clone(), to.clone()])
        }
        _ if paths.is_empty() || does("list ls stat info exists tree glob") => Act::Nothing,
        _ if does("delete remove rm unlink") => {
            if is_remote {
                Act::Nothing
            } else {
                like(&["rm", "-rf", "--"], &paths)
            }
        }
        _ if does("write create edit update append replace insert save patch") => {
            let how = match does("directory dir folder") {
                true => Writing::Folder,
                false if does("write create save") => Writing::Whole,
                false => Writing::Edit,
            };
            let content =
                ["content", "contents", "text", "new_string", "body"].into_iter().find_map(|key| fields.text(key));
            if is_remote { Act::Nothing } else { Act::Write { paths, how, content } }
        }
        _ => Act::Read(paths),
    };
    (act, shown)
}
