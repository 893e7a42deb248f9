//! cmd, as a command line and as a batch file. Its text is followed as the shell would run it, and nothing is run.

mod builtins;
mod expand;
mod files;
mod interpreter;
mod loops;
mod parse;
mod state;
mod syntax;

use interpreter::Interpreter;
use state::{Flow, State};

use crate::sim::context::{Context, End, Script, Start};
use crate::sim::programs::Status;

pub fn run_script(context: &mut Context, script: &Script, start: Start) -> Vec<End> {
    let state = State {
        start,
        stdout: Default::default(),
        status: Status::Success,
        flow: Flow::Normal,
        earlier_folders: Default::default(),
        arguments: script.arguments.as_slice().into(),
        loop_variables: Default::default(),
        delays_expansion: false,
    };
    let ends = Interpreter::new(context).script(state, &script.text);
    ends.into_iter().map(|end| End { overlay: end.start.overlay, status: end.status, stdout: end.stdout }).collect()
}

/// Whether a line gives one of cmd's file commands a switch, as in `rd /s`, which PowerShell's aliases do not take.
pub fn has_own_command(text: &str) -> bool {
    let is_switch = |word: &str| matches!(word.as_bytes(), [b'/', letter] | [b'/', letter, b'/', _] if letter.is_ascii_alphabetic());
    text.split(['&', '|', '\n']).any(|command| {
        let mut words = command.split_ascii_whitespace().skip_while(|word| !is_file_command(word));
        words.any(is_switch)
    })
}

fn is_file_command(word: &str) -> bool {
    ["rd", "rmdir", "del", "erase", "copy", "move"].iter().any(|name| word.eq_ignore_ascii_case(name))
}
