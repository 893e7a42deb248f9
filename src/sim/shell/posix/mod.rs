//! bash and zsh. Their text is followed as the shell would run it, and nothing is run.

mod builtins;
mod control;
mod expand;
mod interpreter;
mod loops;
mod parse;
mod redirect;
mod simple;
mod state;
mod syntax;
mod variables;

use interpreter::Interpreter;
use state::State;

use crate::model::value::Value;
use crate::sim::context::{Context, End, Script, Start};

pub fn run_script(context: &mut Context, script: &Script, start: Start) -> Vec<End> {
    let mut state = State::from(start);
    state.scope_mut().begin(&script.arguments, script.exits_on_error);
    let ends = Interpreter::new(context).subshell(state, |interpreter, state| interpreter.text(state, &script.text));
    ends.into_iter().map(End::from).collect()
}

/// Runs a program for a shell of another dialect. No word is expanded, and none names a builtin.
pub fn run_program(context: &mut Context, words: &[Value], start: Start) -> Vec<End> {
    let (mut interpreter, state) = (Interpreter::new(context), State::from(start));
    let ends = interpreter.program(state.clone(), words).unwrap_or_else(|limit| interpreter.stopped_by(limit, state));
    ends.into_iter().map(End::from).collect()
}
