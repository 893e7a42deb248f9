//! bash and zsh. Their text is followed as the shell would run it, and nothing is run.

mod builtins;
mod control;
mod estimates;
mod expand;
mod interpreter;
mod loops;
mod parse;
mod redirect;
mod scope;
mod settings;
mod simple;
mod state;
mod syntax;
mod variables;
mod zsh_builtins;
mod zsh_syntax;

use interpreter::Interpreter;
use scope::Shell;
use state::State;

use crate::model::dialect::Dialect;
use crate::model::value::Value;
use crate::sim::context::{Context, End, Script, Start, inherited_variable};

pub fn run_script(context: &mut Context, script: &Script, start: Start) -> Vec<End> {
    let shell = match script.dialect {
        Dialect::UserShell => user_shell(),
        Dialect::Zsh => Shell::Zsh,
        _ => Shell::Bash,
    };
    let (mut ends, dialects_differ) = follow(context, shell, script, start.clone());
    // Where the shell is not known, both readings count. A call that has met a limit is asked about already.
    if dialects_differ && !context.trace.has_met_limit() {
        let had_unseen_changes = context.world.has_unseen_changes();
        let second_reading = context.trace.begin_second_reading();
        context.world.start_over();
        context.trace.set_actor("zsh".into(), start.cwd.clone());
        ends.extend(follow(context, Shell::Zsh, script, start).0);
        context.trace.end_second_reading(second_reading);
        if had_unseen_changes {
            context.world.allow_for_unseen_changes();
        }
    }
    ends
}

/// The clients run commands in the login shell if it is bash or zsh, and else in whichever of the two they find.
fn user_shell() -> Shell {
    let path = inherited_variable("SHELL").unwrap_or_default();
    match path.base_name() {
        name if name.starts_with("zsh") => Shell::Zsh,
        name if name.starts_with("bash") => Shell::Bash,
        _ => Shell::BashOrZsh,
    }
}

/// Also says whether zsh would have done otherwise, where the shell may be zsh.
fn follow(context: &mut Context, shell: Shell, script: &Script, start: Start) -> (Vec<End>, bool) {
    let (mut interpreter, mut state) = (Interpreter::new(context), State::from(start));
    state.scope_mut().begin(shell, &script.arguments, script.exits_on_error);
    let ends = interpreter.subshell(state, |interpreter, state| interpreter.text(state, &script.text));
    (ends.into_iter().map(End::from).collect(), interpreter.dialects_differ)
}

/// Runs a program for a shell of another dialect. No word is expanded, and none names a builtin.
pub fn run_program(context: &mut Context, words: &[Value], start: Start) -> Vec<End> {
    let (mut interpreter, state) = (Interpreter::new(context), State::from(start));
    let ends = interpreter.program(state.clone(), words).unwrap_or_else(|limit| interpreter.stopped_by(limit, state));
    ends.into_iter().map(End::from).collect()
}

/// Whether the first word of a command is an assignment or a builtin that other shells lack.
pub fn is_own_command(name: &str) -> bool {
    let (variable, rest) = name.split_at(parse::name_length(name));
    (!variable.is_empty() && rest.starts_with('='))
        || matches!(name, "export" | "source" | "eval" | "exec" | "declare" | "read" | "mapfile" | "shopt" | "command")
}
