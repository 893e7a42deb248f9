//! What each tool's input asks for, and the effects of the tools that are not a shell.

use std::path::Path;

use anyhow::Context;

use super::json::Fields;
use super::mcp;
use crate::clients::event::shared_messages as shared;
use crate::model::agent::CallId;
use crate::model::effect::{Effect, Needle, Syntax, Writing};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::{Halt, Process, grep, patch};
use crate::sim::shell;
use crate::sim::world::{Stream, Trace, World};
use crate::state;

pub struct ToolCall {
    pub id: CallId,
    pub tool: String,
    /// All that decides what the call does, starting with what a person would want to see of it.
    pub input: String,
    pub act: Act,
}

pub enum Act {
    /// Runs `input` in a shell.
    Shell,
    /// Applies `input` as Codex's patch.
    Patch,
    Read(Vec<String>),
    Write {
        paths: Vec<String>,
        how: Writing,
        content: Option<String>,
    },
    /// Has the effects of these words.
    Like(Vec<String>),
    Search {
        path: String,
        needle: Needle,
        globs: Vec<String>,
        kind: Option<String>,
    },
    Nothing,
}

impl ToolCall {
    pub fn shell(command: &str) -> Self {
        Self { id: CallId::Anonymous, tool: "Bash".to_owned(), input: command.to_owned(), act: Act::Shell }
    }

    pub fn inert(tool: &str) -> Self {
        Self { id: CallId::Anonymous, tool: tool.to_owned(), input: String::new(), act: Act::Nothing }
    }

    /// `input` is the tool's arguments as JSON.
    pub fn read(id: CallId, tool: String, input: &str) -> anyhow::Result<Self> {
        const KNOWN: &str = "Bash Monitor apply_patch Read view_image Write Edit MultiEdit NotebookEdit Grep";
        // Copilot calls its patch tool `Edit`, and gives it the patch as a bare string.
        if let ("Edit", Ok(patch)) = (&*tool, serde_json::from_str(input)) {
            return Ok(Self { id, tool, input: patch, act: Act::Patch });
        }
        let (act, shown) = match Fields::of(input).and_then(|fields| act_of(&tool, &fields)) {
            Ok(read) => read,
            Err(cause) if KNOWN.split(' ').any(|known| known == tool) => return Err(cause.context("tool_input")),
            Err(_) => (Act::Nothing, String::new()),
        };
        let input = match act {
            Act::Shell | Act::Patch | Act::Nothing => shown,
            // What is written is never shown, but an approval must hold for that content alone.
            Act::Write { .. } => format!("{shown} (#{})", state::digest([input]).get(..16).unwrap_or_default()),
            _ => input.to_owned(),
        };
        Ok(Self { id, tool, input, act })
    }

    /// Whether monban saves the files that it changes. The clients' own rewind covers their file tools.
    pub fn is_backed_up(&self) -> bool {
        matches!(self.act, Act::Shell | Act::Patch | Act::Like(_))
    }

    pub fn trace(&self, world: &World, cwd: &Path, wrappers: &[String]) -> Trace {
        match &self.act {
            Act::Shell => return shell::trace(world, cwd, &self.input, wrappers),
            Act::Like(words) => return shell::trace(world, cwd, &shell_words::join(words), wrappers),
            _ => {}
        }
        let (mut trace, mut view) = (Trace::default(), world.untouched());
        let mut process = Process {
            name: &self.tool,
            args: &[],
            cwd: Value::from_path(cwd),
            stdin: Stream::default(),
            stdout: Stream::default(),
            nested: Vec::new(),
            view: &mut view,
            elsewhere: None,
            environment: &|_| None,
            trace: &mut trace,
        };
        if let Err(limit) = self.carry_out(&mut process) {
            trace.give_up(limit);
        }
        trace.ends.push(view.overlay);
        trace
    }

    fn carry_out(&self, process: &mut Process) -> Result<(), Limit> {
        let home = process.view.world.home.as_ref().map(Value::from_path);
        let word = |path: &String| match (path.strip_prefix("~/").or((path == "~").then_some("")), &home) {
            (Some(rest), Some(home)) => home.descend(&rest.into()),
            _ => Value::from(&**path),
        };
        match &self.act {
            Act::Patch => {
                process.stdin = Value::from(&*self.input).into();
                if let Err(Halt::Limit(limit)) = patch::run(process) {
                    return Err(limit);
                }
            }
            Act::Read(paths) => paths.iter().for_each(|path| _ = process.read(&word(path))),
            Act::Write { paths, how, content } => {
                for target in paths.iter().map(|path| process.target(&word(path))).collect::<Vec<_>>() {
                    process.record(Effect::Write {
                        target,
                        how: how.clone(),
                        content: content.as_deref().map(Value::from),
                    });
                }
            }
            Act::Search { path, .. } if !process.is_folder(&word(path)) => _ = process.read(&word(path)),
            Act::Search { path, needle, globs, kind } => {
                // Claude Code has ripgrep search hidden files too.
                let filter = crate::model::effect::Filter {
                    skips_hidden: false,
                    ..grep::ripgrep_filter(globs.iter().cloned(), kind.iter().cloned())
                };
                process.record(Effect::Search {
                    target: process.target(&word(path)),
                    filter,
                    needle: Some(needle.clone()),
                });
            }
            Act::Shell | Act::Like(_) | Act::Nothing => {}
        }
        Ok(())
    }
}

/// With the command, the patch or the path.
fn act_of(tool: &str, fields: &Fields) -> anyhow::Result<(Act, String)> {
    // Copilot runs Claude Code's hooks under the same tool names, with keys of its own.
    let text = |key| {
        fields.text(key).or_else(|| match key {
            "file_path" => fields.text("path"),
            "content" => fields.text("file_text"),
            "new_string" => fields.text("new_str"),
            _ => None,
        })
    };
    let needed = |key| text(key).with_context(|| shared::missing_field(key));
    let write =
        |key, how, content| needed(key).map(|path| (Act::Write { paths: vec![path.clone()], how, content }, path));
    Ok(match tool {
        // Monitor may watch a socket instead.
        "Monitor" if fields.get("command").is_none() => (Act::Nothing, String::new()),
        "Bash" | "Monitor" => (Act::Shell, needed("command")?),
        "apply_patch" => (Act::Patch, needed("command")?),
        "Read" => (Act::Read(vec![needed("file_path")?]), String::new()),
        "view_image" => (Act::Read(vec![needed("path")?]), String::new()),
        "Write" => write("file_path", Writing::Whole, text("content"))?,
        "Edit" => write("file_path", Writing::Edit, text("new_string"))?,
        "NotebookEdit" => write("notebook_path", Writing::Edit, fields.text("new_source"))?,
        "MultiEdit" => {
            let added = fields.objects("edits").into_iter().filter_map(|edit| edit.text("new_string"));
            write("file_path", Writing::Edit, Some(added.collect::<Vec<_>>().join("\n")))?
        }
        "Grep" if matches!(fields.text("output_mode").as_deref(), Some("files_with_matches" | "count")) => {
            (Act::Nothing, String::new())
        }
        "Grep" => {
            let needle = Needle {
                ignores_case: fields.is_true("-i"),
                ..Needle::new(vec![needed("pattern")?.into()], Syntax::Perl)
            };
            let globs = fields.text("glob").unwrap_or_default().split_whitespace().map(str::to_owned).collect();
            (
                Act::Search { path: fields.text("path").unwrap_or_default(), needle, globs, kind: fields.text("type") },
                String::new(),
            )
        }
        _ => tool.strip_prefix("mcp__").map_or((Act::Nothing, String::new()), |name| mcp::act_of(name, fields)),
    })
}
