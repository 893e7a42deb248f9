//! The effects of a tool call: those of its command, or those of a tool that is not a shell.

use std::path::{Path, PathBuf};

use crate::model::call::{Act, Search, ToolCall};
use crate::model::effect::{Effect, Filter};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::{Halt, Process, flow, grep, patch, sql_service};
use crate::sim::shell;
use crate::sim::world::{Head, Sink, Stream, Trace, World};

pub fn trace(call: &ToolCall, world: &World, cwd: &Path, wrappers: &[String]) -> Trace {
    match &call.act {
        Act::Shell(dialect) => return shell::trace_in(*dialect, world, cwd, &call.input, wrappers),
        Act::Like(words) => return shell::trace(world, cwd, &shell_words::join(words), wrappers),
        Act::RemoveWorktree { kept_in } => {
            return shell::trace(world, cwd, &worktree_removal(world, cwd, kept_in), wrappers);
        }
        _ => {}
    }
    let (mut trace, mut view) = (Trace::default(), world.untouched());
    let mut process = Process {
        name: &call.tool,
        args: &[],
        cwd: Value::from_path(cwd),
        stdin: Stream::default(),
        stdout: Stream::default(),
        nested: Vec::new(),
        view: &mut view,
        elsewhere: None,
        environment: &|_| None,
        trace: &mut trace,
        waiter: None,
    };
    if let Err(limit) = carry_out(call, &mut process) {
        trace.give_up(limit);
    }
    trace.ends.push(view.overlay);
    trace
}

/// The commands that remove a worktree as a client's own tool does.
fn worktree_removal(world: &World, cwd: &Path, kept_in: &str) -> String {
    let view = world.untouched();
    let Some(repo) = view.find_repo(&world.real(cwd)) else { return String::new() };
    let (worktrees, folder) = (view.worktrees(&repo), repo.top.join(kept_in));
    let removed =
        worktrees.iter().map(|top| world.real(top)).filter(|top| *top == repo.top || top.starts_with(&folder));
    let commands = |top: PathBuf| {
        let (head, top) = (view.repo_at(&top).map(|worktree| view.head(&worktree)), top.to_string_lossy());
        let branch = if let Some(Head::Branch(name)) = head {
            shell_words::join(["git", "branch", "-D", &name])
        } else {
            String::new()
        };
        format!("{branch}\n{}\n", shell_words::join(["git", "worktree", "remove", "--force", &top]))
    };
    removed.map(commands).collect()
}

fn print_secret(process: &mut Process, action: &str) {
    process.record(Effect::PrintsSecret { action: action.to_owned() });
    flow::mark_stored_secret(process, 0);
    process.trace.arrive(&process.stdout, Sink::Model);
}

fn carry_out(call: &ToolCall, process: &mut Process) -> Result<(), Limit> {
    let home = process.view.world.home.as_ref().map(Value::from_path);
    let word = |path: &String| match (path.strip_prefix("~/").or((path == "~").then_some("")), &home) {
        (Some(rest), Some(home)) => home.descend(&rest.into()),
        _ => Value::from(&**path),
    };
    match &call.act {
        Act::Patch => {
            process.stdin = Value::from(&*call.input).into();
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
        Act::Search(Search { paths, needle, globs, kind, reads_folders }) => {
            for path in paths.iter().map(word) {
                if !process.is_folder(&path) {
                    _ = process.read(&path);
                } else if *reads_folders {
                    let filter = grep::ripgrep_filter(globs.iter().cloned(), kind.iter().cloned());
                    let filter = Filter { skips_hidden: false, ..filter };
                    process.record(Effect::Search { target: process.target(&path), filter, needle: needle.clone() });
                }
            }
        }
        Act::Query { action, sql, clues } => process.record(Effect::Service(sql_service(action, sql, clues.clone()))),
        Act::PrintsSecret { action } => print_secret(process, action),
        Act::Service(service) => process.record(Effect::Service(service.clone())),
        Act::Unseen => process.note_unseen_work(),
        Act::Shell(_) | Act::Like(_) | Act::RemoveWorktree { .. } | Act::Nothing => {}
    }
    Ok(())
}
