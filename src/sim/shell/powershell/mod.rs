//! PowerShell. Its text is followed as the shell would run it, and nothing is run.

mod binding;
mod calls;
mod cmdlets;
mod control;
mod dates;
mod dotnet;
mod expressions;
mod interpreter;
mod loops;
mod members;
mod native;
mod object;
mod operators;
mod parse;
mod paths;
mod pipeline;
mod secrets;
mod state;
mod strings;
mod syntax;
mod variables;

use binding::ArgumentValue;
use interpreter::Interpreter;
use object::Object;
use state::{Flow, State};

use crate::model::value::Value;
use crate::sim::context::{Context, End, Script, Start};
use crate::sim::programs::Status;

pub fn run_script(context: &mut Context, script: &Script, start: Start) -> Vec<End> {
    follow(context, script, start).0
}

/// Also says whether some of the text did not parse.
pub fn follow(context: &mut Context, script: &Script, start: Start) -> (Vec<End>, bool) {
    let state = State::new(&start);
    let mut interpreter = Interpreter::new(context, start);
    let (file, words) = script.arguments.split_first().unzip();
    let given: Vec<_> = words.unwrap_or_default().iter().map(argument).collect();
    let ways = interpreter.script(state, &script.text, file.filter(|file| !file.is_empty()), &given);
    let end = |way: State| {
        let status = if way.flow == Flow::Throw { Status::Failure } else { way.status };
        End { overlay: way.overlay, status, stdout: way.shown }
    };
    (ways.into_iter().map(end).collect(), interpreter.has_syntax_error)
}

/// Whether a name such as `Remove-Item` is a cmdlet's own, and so no program's.
pub fn is_cmdlet(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains('-') && cmdlets::find(name).is_some()
}

/// A word after `-File script.ps1`.
fn argument(word: &Value) -> ArgumentValue {
    let Some(name) = word.strip_prefix('-').filter(|name| name.starts_with(char::is_alphabetic)) else {
        return ArgumentValue::Plain(word.clone().into());
    };
    match name.split_once(':') {
        None => ArgumentValue::Named(name.to_owned(), None),
        Some((name, value)) if value.eq_ignore_ascii_case("$false") => {
            ArgumentValue::Named(name.to_owned(), Some(Object::Bool(false)))
        }
        Some((name, value)) => ArgumentValue::Named(name.to_owned(), Some(word.derive(value).into())),
    }
}
