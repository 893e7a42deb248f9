//! Claude Code's tools.

use crate::clients::protocol::json::Fields;
use crate::clients::protocol::tools::{self, NOTHING, Reading, Tool, Tools};
use crate::model::call::Act;
use crate::model::dialect::Dialect;
use crate::model::effect::Writing;

pub const TOOLS: Tools = Tools {
    own: &[
        // On Windows this is Git Bash.
        ("Bash", Tool::ShellOf { dialect: Dialect::UserShell, command: "command" }),
        ("PowerShell", Tool::ShellOf { dialect: Dialect::PowerShell, command: "command" }),
        ("Monitor", Tool::Custom(monitor)),
        ("Read", Tool::Read { path: "file_path" }),
        ("Write", Tool::Write { path: "file_path", content: "content" }),
        ("Edit", Tool::Edit { path: "file_path", added: "new_string" }),
        ("MultiEdit", Tool::Custom(multi_edit)),
        ("NotebookEdit", Tool::Edit { path: "notebook_path", added: "new_source" }),
        ("Grep", Tool::Custom(|fields| tools::ripgrep(fields, "path"))),
        ("ExitWorktree", Tool::Custom(exit_worktree)),
        // An event typed by hand is taken for Claude Code's, whichever client has the tool.
        ("apply_patch", Tool::Patch { text: "command" }),
        ("view_image", Tool::Read { path: "path" }),
    ],
    mcp_name: |tool| tool.strip_prefix("mcp__").map(str::to_owned),
};

/// Monitor runs a command, or watches a socket.
fn monitor(fields: &Fields) -> anyhow::Result<Reading> {
    Ok(if fields.has("command") { (Act::Shell(Dialect::UserShell), fields.needed("command")?) } else { NOTHING })
}

/// Without `discard_changes`, the tool itself refuses to remove a worktree that holds work.
fn exit_worktree(fields: &Fields) -> anyhow::Result<Reading> {
    let discards = fields.is_true("discard_changes") && fields.text("action").is_none_or(|action| action == "remove");
    Ok(if discards { (Act::RemoveWorktree { kept_in: ".claude/worktrees" }, String::new()) } else { NOTHING })
}

fn multi_edit(fields: &Fields) -> anyhow::Result<Reading> {
    let added: Vec<_> = fields.objects("edits").iter().filter_map(|edit| edit.text("new_string")).collect();
    Ok(tools::write(fields.needed("file_path")?, Writing::Edit, Some(added.join("\n"))))
}
