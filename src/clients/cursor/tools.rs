//! Cursor's tools. The keys of its file tools are not documented, so each usual key is tried.

use anyhow::Context;

use crate::clients::protocol::json::Fields;
use crate::clients::protocol::mcp;
use crate::clients::protocol::tools::{self, NOTHING, Reading, Tool, Tools};
use crate::model::call::Act;
use crate::model::effect::Writing;

pub const MCP: &str = "MCP:";

pub const TOOLS: Tools = Tools {
    own: &[
        ("Shell", Tool::Shell { command: "command" }),
        ("Bash", Tool::Shell { command: "command" }),
        ("Read", Tool::Custom(|fields| Ok((Act::Read(vec![path(fields)?]), String::new())))),
        ("Write", Tool::Custom(write)),
        ("Edit", Tool::Custom(write)),
        ("StrReplace", Tool::Custom(write)),
        (
            "Delete",
            Tool::Custom(|fields| {
                Ok((Act::Like(vec!["rm".into(), "-f".into(), "--".into(), path(fields)?]), String::new()))
            }),
        ),
        ("Grep", Tool::Custom(grep)),
    ],
    mcp_name: |tool| tool.strip_prefix(MCP).map(str::to_owned),
};

fn first_of(fields: &Fields, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| fields.text(key))
}

fn path(fields: &Fields) -> anyhow::Result<String> {
    let by_any_key = || match mcp::reading("Read", fields) {
        Act::Read(paths) => paths.into_iter().next(),
        _ => None,
    };
    first_of(fields, &["file_path", "path", "target_file", "filePath"]).or_else(by_any_key).context("file_path")
}

/// One tool both writes whole files and edits them.
fn write(fields: &Fields) -> anyhow::Result<Reading> {
    Ok(match first_of(fields, &["content", "contents"]) {
        Some(content) => tools::write(path(fields)?, Writing::Whole, Some(content)),
        None => tools::write(path(fields)?, Writing::Edit, fields.text("new_string")),
    })
}

fn grep(fields: &Fields) -> anyhow::Result<Reading> {
    if fields.text("output_mode").is_some_and(|mode| mode != "content") {
        return Ok(NOTHING);
    }
    let mut search = tools::search(Vec::from_iter(path(fields).ok()), fields.needed("pattern")?, fields.is_true("-i"));
    search.globs = tools::globs(fields.text("glob"));
    Ok((Act::Search(search), String::new()))
}
