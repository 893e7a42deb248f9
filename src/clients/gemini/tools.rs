//! Gemini's tools, and the paths that they really use, which are not always those that a hook is shown.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use walkdir::WalkDir;

use crate::clients::protocol::json::Fields;
use crate::clients::protocol::tools::{self, NOTHING, Reading, Tool, Tools};
use crate::model::call::{Act, Search, ToolCall};
use crate::model::effect::Writing;
use crate::model::limits;

pub const SHELL: &str = "run_shell_command";

pub const TOOLS: Tools = Tools {
    own: &[
        (SHELL, Tool::Shell { command: "command" }),
        ("read_file", Tool::Read { path: "file_path" }),
        ("read_many_files", Tool::Custom(read_many)),
        ("write_file", Tool::Write { path: "file_path", content: "content" }),
        ("replace", Tool::Edit { path: "file_path", added: "new_string" }),
        ("grep_search", Tool::Custom(grep)),
        ("search_file_content", Tool::Custom(grep)),
    ],
    // The server's name comes first, and ends at the first underscore.
    mcp_name: |tool| Some(tool.strip_prefix("mcp_")?.replacen('_', "__", 1)),
};

fn grep(fields: &Fields) -> anyhow::Result<Reading> {
    if fields.is_true("names_only") {
        return Ok(NOTHING);
    }
    let pattern = fields.needed("pattern")?;
    let pattern = if fields.is_true("fixed_strings") { regex::escape(&pattern) } else { pattern };
    let mut search = tools::search(fields.texts("dir_path"), pattern, !fields.is_true("case_sensitive"));
    search.globs = fields.texts("include_pattern");
    // A glob lets ignored files in, as the option does.
    if fields.is_true("no_ignore") && search.globs.is_empty() {
        search.globs.push("*".to_owned());
    }
    Ok((Act::Search(search), String::new()))
}

fn read_many(fields: &Fields) -> anyhow::Result<Reading> {
    let wanted = fields.texts("include");
    let has_globs = wanted.iter().any(|path| path.contains(['*', '?', '[', '{']));
    let (paths, globs) = if has_globs { (vec![String::new()], wanted) } else { (wanted, Vec::new()) };
    Ok((Act::Search(Search { paths, needle: None, globs, kind: None, reads_folders: true }), String::new()))
}

/// Puts in the paths that Gemini will use, and gives the folder that the call runs in.
pub fn place(call: &mut ToolCall, arguments: &Fields, start: &Path) -> PathBuf {
    let is_own = !call.tool.starts_with("mcp_");
    match &mut call.act {
        Act::Shell(_) => {
            return arguments.text("dir_path").map_or(start.to_owned(), |folder| start.join(real(&folder, start)));
        }
        Act::Write { paths, how: Writing::Edit, .. } if is_own => {
            // An edit with no old text makes a new file.
            let may_search = arguments.text("old_string").is_some_and(|old| !old.is_empty());
            let found = |path: String| if may_search { found_below(path, start) } else { path };
            *paths = paths.iter().map(|path| found(real(path, start))).collect();
        }
        Act::Read(paths) | Act::Write { paths, .. } | Act::Search(Search { paths, .. }) if is_own => {
            *paths = paths.iter().map(|path| real(path, start)).collect();
        }
        _ => {}
    }
    start.to_owned()
}

/// Gemini drops a leading `@` unless that name exists, and decodes the path as if it were a URL.
fn real(path: &str, start: &Path) -> String {
    let exists = |name: &str| start.join(name).symlink_metadata().is_ok();
    let path = match path.strip_prefix('@') {
        Some(rest) if !exists(path.split('/').next().unwrap_or(path)) => rest,
        _ => path,
    };
    let path = path.strip_prefix("file://").unwrap_or(path);
    percent_decode_str(path).decode_utf8().map_or_else(|_| path.to_owned(), Into::into)
}

/// An edit of a relative path that is missing goes to the one file of the workspace whose path ends so.
fn found_below(path: String, start: &Path) -> String {
    if Path::new(&path).is_absolute() || start.join(&path).exists() {
        return path;
    }
    let is_searched = |entry: &walkdir::DirEntry| !matches!(entry.file_name().to_str(), Some(".git" | "node_modules"));
    let entries =
        WalkDir::new(start).sort_by_file_name().into_iter().filter_entry(is_searched).take(limits::SEARCH_ENTRIES);
    let mut matches = entries.flatten().filter(|entry| !entry.file_type().is_dir() && entry.path().ends_with(&path));
    let found = matches.next().map(|entry| entry.path().to_string_lossy().into_owned());
    found.unwrap_or(path)
}
