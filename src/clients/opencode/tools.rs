//! OpenCode's tools.

use std::path::{Path, PathBuf};

use crate::clients::protocol::event;
use crate::clients::protocol::json::Fields;
use crate::clients::protocol::tools::{self, Reading, Tool, Tools};
use crate::model::call::{Act, ToolCall};

const SHELL: &str = "bash";

pub const TOOLS: Tools = Tools {
    own: &[
        (SHELL, Tool::Shell { command: "command" }),
        ("read", Tool::Read { path: "filePath" }),
        ("write", Tool::Write { path: "filePath", content: "content" }),
        ("edit", Tool::Edit { path: "filePath", added: "newString" }),
        ("apply_patch", Tool::Patch { text: "patchText" }),
        ("grep", Tool::Custom(grep)),
    ],
    // An MCP tool is called `server_tool`.
    mcp_name: |tool| tool.split_once('_').map(|(server, name)| format!("{server}__{name}")),
};

fn grep(fields: &Fields) -> anyhow::Result<Reading> {
    let mut search = tools::search(fields.texts("path"), fields.needed("pattern")?, false);
    search.globs = fields.texts("include");
    Ok((Act::Search(search), String::new()))
}

/// The folder that a call runs in, where OpenCode was started in `start`. Only the shell tool can name another.
pub fn folder_of(call: &ToolCall, arguments: &str, start: &Path) -> PathBuf {
    match Fields::of(arguments).ok().and_then(|fields| fields.path("workdir")) {
        Some(workdir) if call.tool == SHELL => event::below(start, workdir),
        _ => start.to_owned(),
    }
}
