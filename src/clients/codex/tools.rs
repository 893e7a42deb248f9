//! Codex's tools, under the names that its hooks are given.

use crate::clients::protocol::tools::{Tool, Tools};

pub const PATCH: &str = "apply_patch";

pub const TOOLS: Tools = Tools {
    own: &[
        ("Bash", Tool::Shell { command: "command" }),
        (PATCH, Tool::Patch { text: "command" }),
        ("view_image", Tool::Read { path: "path" }),
    ],
    mcp_name: |tool| tool.strip_prefix("mcp__").map(str::to_owned),
};
