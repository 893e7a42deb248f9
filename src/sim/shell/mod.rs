//! The shells. Each dialect is a folder here and a line in [`run_script`].

mod cmd;
mod posix;
mod powershell;

use std::path::Path;

use super::context::{Context, End, Launchers, Script, Start};
use super::programs::Status;
use super::world::{Ending, Step, Trace, World};
use crate::model::dialect::Dialect;
use crate::model::effect::Effect;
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
        Dialect::UserShell => in_user_shell(context, script, start),
        Dialect::Bash | Dialect::Zsh => posix::run_script(context, script, start),
        Dialect::PowerShell => powershell::run_script(context, script, start),
        Dialect::Cmd => cmd::run_script(context, script, start),
    }
}

/// A user may have set a client to use PowerShell, and the event does not say so. A command that calls a cmdlet does.
fn in_user_shell(context: &mut Context, script: &Script, start: Start) -> Vec<End> {
    let mut ends = posix::run_script(context, script, start.clone());
    let trace = &context.trace;
    let calls_cmdlet = |(index, step): (usize, &Step)| {
        matches!(&step.effect, Effect::Run { words, .. } if words.first().is_some_and(|name| powershell::is_cmdlet(name)))
            && trace.commands_behind(index).count() == 1
    };
    if trace.steps.iter().enumerate().any(calls_cmdlet) && !trace.has_met_limit() {
        let second_reading = context.trace.begin_second_reading();
        context.world.start_over();
        ends.extend(powershell::run_script(context, script, start));
        context.trace.end_second_reading(second_reading);
        context.world.allow_for_unseen_changes();
    }
    ends
}
