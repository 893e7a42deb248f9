//! The tools of VS Code's Local harness.

use crate::clients::protocol::json::Fields;
use crate::clients::protocol::tools::{self, Reading, Tool, Tools};
use crate::model::call::Act;
use crate::model::effect::Writing;

pub const SHELL: &str = "run_in_terminal";

pub const TOOLS: Tools = Tools {
    own: &[
        (SHELL, Tool::Shell { command: "command" }),
        ("read_file", Tool::Read { path: "filePath" }),
        ("create_file", Tool::Write { path: "filePath", content: "content" }),
        ("replace_string_in_file", Tool::Edit { path: "filePath", added: "newString" }),
        ("insert_edit_into_file", Tool::Edit { path: "filePath", added: "code" }),
        ("edit_notebook_file", Tool::Edit { path: "filePath", added: "newCode" }),
        ("multi_replace_string_in_file", Tool::Custom(multi_replace)),
        ("apply_patch", Tool::Patch { text: "input" }),
        ("grep_search", Tool::Custom(grep)),
    ],
    // An MCP tool is called `mcp_server_tool`.
    mcp_name: |tool| Some(tool.strip_prefix("mcp_")?.replacen('_', "__", 1)),
};

fn multi_replace(fields: &Fields) -> anyhow::Result<Reading> {
    let replacements = fields.objects("replacements");
    let mut paths = replacements.iter().map(|one| one.needed("filePath")).collect::<anyhow::Result<Vec<_>>>()?;
    paths.dedup();
    let added: Vec<_> = replacements.iter().filter_map(|one| one.text("newString")).collect();
    let shown = paths.join(" ");
    Ok((Act::Write { paths, how: Writing::Edit, content: Some(added.join("\n")) }, shown))
}

fn grep(fields: &Fields) -> anyhow::Result<Reading> {
    // The tool tries a query both as text and as a pattern, whichever it is said to be.
    let query = fields.needed("query")?;
    let mut search = tools::search(Vec::new(), regex::escape(&query), true);
    if let Some(needle) = &mut search.needle
        && regex::Regex::new(&query).is_ok()
    {
        needle.patterns.push(query.into());
    }
    match fields.text("includePattern") {
        Some(path) if path.starts_with('/') && !path.contains('*') => search.paths = vec![path],
        None if fields.is_true("includeIgnoredFiles") => search.globs = vec!["*".to_owned()],
        globs => search.globs = tools::globs(globs),
    }
    Ok((Act::Search(search), String::new()))
}
