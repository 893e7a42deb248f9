//! Copilot's tools. Each has a name of its own, and one of Claude Code's that events in PascalCase use.

use crate::clients::protocol::tools::{self, Tool, Tools};

pub const TOOLS: Tools = Tools {
    own: &[
        ("Bash", Tool::Shell { command: "command" }),
        ("Read", Tool::Read { path: "path" }),
        ("Write", Tool::Write { path: "path", content: "file_text" }),
        ("Edit", Tool::Edit { path: "path", added: "new_str" }),
        ("Grep", Tool::Custom(|fields| tools::ripgrep(fields, if fields.has("paths") { "paths" } else { "path" }))),
        ("Glob", Tool::Inert),
        ("Agent", Tool::Inert),
    ],
    // An MCP tool is called `server-tool`, and none of Copilot's own has a hyphen.
    mcp_name: |tool| tool.rsplit_once('-').map(|(_, last)| if last.contains('_') { last } else { tool }),
};

/// The one name of a tool in both dialects, so that a call that arrives in both is one call.
pub fn common_name(tool: String) -> String {
    let name = match &*tool {
        "bash" => "Bash",
        "view" => "Read",
        "create" => "Write",
        "edit" | "apply_patch" => "Edit",
        "grep" | "rg" => "Grep",
        "glob" => "Glob",
        "task" => "Agent",
        _ => return tool,
    };
    name.to_owned()
}
