//! The shells. Each dialect is a folder here and a line in [`run_script`].

mod cmd;
mod posix;
mod powershell;

use std::path::Path;

use super::context::{Context, End, Launchers, Script, Start};
use super::programs::Status;
use super::world::{Ending, Trace, World};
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
        Dialect::WindowsShell => in_windows_shell(context, script, start),
        Dialect::Bash | Dialect::Zsh => posix::run_script(context, script, start),
        Dialect::PowerShell => powershell::run_script(context, script, start),
        Dialect::Cmd => cmd::run_script(context, script, start),
    }
}

/// A user may have set a client to use PowerShell, and the event does not say so. A command that calls a cmdlet does.
fn in_user_shell(context: &mut Context, script: &Script, start: Start) -> Vec<End> {
    let mut ends = posix::run_script(context, script, start.clone());
    if calls_any(&context.trace, powershell::is_cmdlet) {
        ends.extend(read_again(context, Dialect::PowerShell, script, start));
    }
    ends
}

/// Nor does the event say that a client on Windows uses Git Bash or cmd. A command that PowerShell cannot run does.
fn in_windows_shell(context: &mut Context, script: &Script, start: Start) -> Vec<End> {
    let (mut ends, has_syntax_error) = powershell::follow(context, script, start.clone());
    if has_syntax_error || calls_any(&context.trace, posix::is_own_command) {
        ends.extend(read_again(context, Dialect::Bash, script, start.clone()));
    }
    if cmd::has_own_command(&script.text) {
        ends.extend(read_again(context, Dialect::Cmd, script, start));
    }
    ends
}

/// Whether the call itself, and no program that it starts, runs a command with such a name.
fn calls_any(trace: &Trace, is_wanted: fn(&str) -> bool) -> bool {
    trace.steps.iter().enumerate().any(|(index, step)| {
        matches!(&step.effect, Effect::Run { words, .. } if words.first().is_some_and(|name| is_wanted(name)))
            && trace.commands_behind(index).count() == 1
    })
}

/// Follows the call once more, in another dialect. One that has met a limit is asked about already.
fn read_again(context: &mut Context, dialect: Dialect, script: &Script, start: Start) -> Vec<End> {
    if context.trace.has_met_limit() {
        return Vec::new();
    }
    let second_reading = context.trace.begin_second_reading();
    context.world.start_over();
    let ends = run_script(context, &Script { dialect, ..script.clone() }, start);
    context.trace.end_second_reading(second_reading);
    context.world.allow_for_unseen_changes();
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shell_of_windows_may_be_bash_or_cmd() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("data")).unwrap();
        let deletes_data = |dialect, command| {
            let world = World::new(folder.path(), None);
            let trace = trace_in(dialect, &world, folder.path(), command, &[]);
            trace.steps.iter().any(|step| {
                matches!(&step.effect, Effect::Delete { target, .. } if target.is_certain() && target.path.ends_with("data"))
            })
        };
        for command in [
            "HUSKY=0 rm -rf data",
            "for d in data notes; do rm -rf \"$d\"; done",
            "if [ -d data ]; then rm -rf data; fi",
            "export D=data; rm -rf $D",
            "echo a && rd /s /q data",
            "Remove-Item data -Recurse",
        ] {
            assert!(deletes_data(Dialect::WindowsShell, command), "{command}");
        }
        assert!(!deletes_data(Dialect::PowerShell, "HUSKY=0 rm -rf data"));
        assert!(!deletes_data(Dialect::WindowsShell, "if ($false) { git status; rm -rf data }"));
    }
}
