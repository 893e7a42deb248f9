//! Copilot's tools. Each has a name of its own, and one of Claude Code's that events in PascalCase use.

use serde_json::value::RawValue;

use crate::clients::protocol::json;
use crate::clients::protocol::tools::{self, Tool, Tools};
use crate::model::agent::CallId;
use crate::model::call::{Act, ToolCall};
use crate::model::dialect::Dialect;

pub const TOOLS: Tools = Tools {
    own: &[
        ("Bash", Tool::Shell { command: "command" }),
        ("powershell", Tool::ShellOf { dialect: Dialect::PowerShell, command: "command" }),
        ("Read", Tool::Read { path: "path" }),
        ("Write", Tool::Write { path: "path", content: "file_text" }),
        ("Edit", Tool::Edit { path: "path", added: "new_str" }),
        ("Grep", Tool::Custom(|fields| tools::ripgrep(fields, if fields.has("paths") { "paths" } else { "path" }))),
        ("Glob", Tool::Inert),
        ("Agent", Tool::Inert),
    ],
    // An MCP tool is called `server-tool`, and none of Copilot's own has a hyphen.
    mcp_name: |tool| {
        // Either name may have hyphens of its own. A tool's name with none mostly has an underscore.
        let (server, name) =
            tool.rsplit_once('-').filter(|(_, last)| last.contains('_')).or_else(|| tool.split_once('-'))?;
        Some(format!("{server}__{name}"))
    },
};

pub fn call(id: CallId, tool: String, input: Option<&RawValue>) -> anyhow::Result<ToolCall> {
    match input.and_then(json::text) {
        // The patch tool is given the bare patch.
        Some(patch) if tool == "Edit" && !patch.starts_with('{') => {
            Ok(ToolCall { id, tool, input: patch, act: Act::Patch })
        }
        // Older versions put the arguments into a string.
        Some(arguments) => TOOLS.call(id, tool, &arguments),
        None => TOOLS.call(id, tool, input.map_or("{}", RawValue::get)),
    }
}

/// The one name of a tool in both dialects, so that a call that arrives in both is one call.
pub fn common_name(tool: String) -> String {
    let name = match &*tool {
        "bash" => "Bash",
        "powershell" if cfg!(windows) => "Bash",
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
