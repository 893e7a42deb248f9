//! Reading a tool's arguments by a client's table of its tools.

use anyhow::Context;

use super::json::Fields;
use super::mcp;
use crate::model::agent::CallId;
use crate::model::call::{Act, Search, ToolCall};
use crate::model::dialect::Dialect;
use crate::model::digest::digest;
use crate::model::effect::{Needle, Syntax, Writing};

type Key = &'static str;

/// What a tool does, with the keys of its arguments.
#[derive(Clone, Copy)]
pub enum Tool {
    /// Runs a command in the system's own shell.
    Shell {
        command: Key,
    },
    ShellOf {
        dialect: Dialect,
        command: Key,
    },
    Patch {
        text: Key,
    },
    Read {
        path: Key,
    },
    Write {
        path: Key,
        content: Key,
    },
    Edit {
        path: Key,
        added: Key,
    },
    /// A tool that needs code to be read.
    Custom(fn(&Fields) -> anyhow::Result<Reading>),
    /// A tool of the client's own that touches no file's content.
    Inert,
}

/// What a call asks for, with its command, its patch, or the paths that it writes.
pub type Reading = (Act, String);

pub const NOTHING: Reading = (Act::Nothing, String::new());

pub struct Tools {
    pub own: &'static [(&'static str, Tool)],
    /// For any other tool: its name as `server__tool`, if it may be an MCP server's.
    pub mcp_name: fn(&str) -> Option<String>,
}

impl Tools {
    /// `arguments` is JSON.
    pub fn call(&self, id: CallId, tool: String, arguments: &str) -> anyhow::Result<ToolCall> {
        let (act, shown) = match self.own.iter().find(|(name, _)| *name == tool) {
            Some((_, own)) => own.read(arguments).context("tool_input")?,
            None => match ((self.mcp_name)(&tool), Fields::of(arguments)) {
                (Some(name), Ok(fields)) => mcp::act_of(&name, &fields),
                (None, Ok(fields)) => (mcp::reading(&tool, &fields), String::new()),
                (_, Err(_)) => NOTHING,
            },
        };
        let input = match act {
            Act::Shell(_) | Act::Patch | Act::Nothing => shown,
            // What is written is never shown, but an approval must hold for that content alone.
            Act::Write { .. } => format!("{shown} (#{})", digest([arguments]).get(..16).unwrap_or_default()),
            _ => arguments.to_owned(),
        };
        Ok(ToolCall { id, tool, input, act })
    }

    /// A call that is over. One whose arguments the client itself refused is still a call, with no effect.
    pub fn past_call(&self, id: CallId, tool: &str, arguments: &str) -> ToolCall {
        self.call(id, tool.to_owned(), arguments).unwrap_or_else(|_| ToolCall::trial(tool, "", Act::Nothing))
    }
}

impl Tool {
    fn read(self, arguments: &str) -> anyhow::Result<Reading> {
        let fields = || Fields::of(arguments);
        let written = |path, how, content| {
            let fields = fields()?;
            anyhow::Ok(write(fields.needed(path)?, how, fields.text(content)))
        };
        Ok(match self {
            Self::Shell { command } => (Act::Shell(Dialect::OF_THE_SYSTEM), fields()?.needed(command)?),
            Self::ShellOf { dialect, command } => (Act::Shell(dialect), fields()?.needed(command)?),
            Self::Patch { text } => (Act::Patch, fields()?.needed(text)?),
            Self::Read { path } => (Act::Read(vec![fields()?.needed(path)?]), String::new()),
            Self::Write { path, content } => written(path, Writing::Whole, content)?,
            Self::Edit { path, added } => written(path, Writing::Edit, added)?,
            Self::Custom(read) => read(&fields()?)?,
            Self::Inert => NOTHING,
        })
    }
}

pub fn write(path: String, how: Writing, content: Option<String>) -> Reading {
    (Act::Write { paths: vec![path.clone()], how, content }, path)
}

/// A search of `paths`, or else of the call's folder, for a regular expression.
pub fn search(mut paths: Vec<String>, pattern: String, ignores_case: bool) -> Search {
    if paths.is_empty() {
        paths.push(String::new());
    }
    let needle = Needle { ignores_case, ..Needle::new(vec![pattern.into()], Syntax::Perl) };
    Search { paths, needle: Some(needle), globs: Vec::new(), kind: None, reads_folders: true }
}

/// The search tool that several clients have made of ripgrep. It lists only names unless it is asked for content.
pub fn ripgrep(fields: &Fields, paths: Key) -> anyhow::Result<Reading> {
    let (mode, paths) = (fields.text("output_mode"), fields.texts(paths));
    if matches!(mode.as_deref(), Some("files_with_matches" | "count")) || (mode.is_none() && paths.is_empty()) {
        return Ok(NOTHING);
    }
    let mut search = search(paths, fields.needed("pattern")?, fields.is_true("-i"));
    // Whoever searches one file that they have named wants its lines.
    search.reads_folders = mode.is_some();
    if let Some(needle) = &mut search.needle {
        needle.spans_lines = fields.is_true("multiline");
    }
    search.globs = globs(fields.text("glob"));
    search.kind = fields.text("type");
    Ok((Act::Search(search), String::new()))
}

/// Commas part the globs as spaces do, except in a glob with braces.
pub fn globs(text: Option<String>) -> Vec<String> {
    let globs = text.unwrap_or_default();
    let globs = globs.split_whitespace().flat_map(|glob| glob.split(move |c| c == ',' && !glob.contains('{')));
    globs.filter(|glob| !glob.is_empty()).map(str::to_owned).collect()
}
