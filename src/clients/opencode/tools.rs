//! OpenCode's tools.

use crate::clients::protocol::json::Fields;
use crate::clients::protocol::tools::{self, Reading, Tool, Tools};
use crate::model::call::Act;

pub const TOOLS: Tools = Tools {
    own: &[
        ("bash", Tool::Shell { command: "command" }),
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
