//! The shells. Each dialect is a folder here and a line in [`run_script`].

mod posix;

use std::path::Path;

use super::context::{Context, End, Launchers, Script, Start};
use super::programs::Status;
use super::world::{Ending, Trace, World};
use crate::model::dialect::Dialect;
use crate::model::value::Value;

/// All that a command would do if the user's shell ran it in `cwd`. `wrappers` are programs that just run their arguments.
pub fn trace(world: &World, cwd: &Path, command: &str, wrappers: &[String]) -> Trace {
    trace_in(Dialect::UserShell, world, cwd, command, wrappers)
}

/// Like [`trace`], for a command whose dialect is known.
pub fn trace_in(dialect: Dialect, world: &World, cwd: &Path, command: &str, wrappers: &[String]) -> Trace {
    let mut context = Context::new(world, wrappers, Launchers { script: run_script, program: posix::run_program });
    let script = Script { dialect, text: command.into(), arguments: Vec::new(), exits_on_error: false };
    context.trace.set_actor("shell".into(), Value::from_path(cwd));
    let ends = run_script(&mut context, &script, Start { cwd: Value::from_path(cwd), ..Start::default() });
    let ending = |end: &End| match end.status {
        Status::Success => Ending::Succeeds,
        Status::Failure => Ending::MayFail,
        _ => Ending::Open,
    };
    context.trace.flows.ending = ends.iter().map(ending).fold(context.trace.flows.ending, Ending::max);
    context.trace.ends = ends.into_iter().map(|end| end.overlay).collect();
    context.trace
}

fn run_script(context: &mut Context, script: &Script, start: Start) -> Vec<End> {
    match script.dialect {
        Dialect::UserShell | Dialect::Bash | Dialect::Zsh => posix::run_script(context, script, start),
        Dialect::PowerShell => unseen(context, "pwsh", start),
        Dialect::Cmd => unseen(context, "cmd", start),
    }
}

fn unseen(context: &mut Context, shell: &str, mut start: Start) -> Vec<End> {
    context.with_process(shell, &mut start, |process| process.note_unseen_work());
    vec![start.into_unknown_end()]
}
