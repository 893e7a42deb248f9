//! One command of a task, and how a task runner ends.

use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::{Finished, Halt, Launch, Outcome, Process, Status, unmodelled};
pub use crate::sim::world::Fuel;
use crate::sim::world::{ScriptLine, Stream};

/// Variables for a command's environment. `None` takes one away.
pub type Variables = Vec<(String, Option<Value>)>;

/// `Halt::FAILS` says that a command is certain to fail, so that the runner starts nothing more.
pub type Progress = Result<(), Halt>;

pub struct Command {
    pub text: Value,
    pub at: ScriptLine,
    pub cwd: Value,
    pub variables: Variables,
    /// `$0` and what follows it.
    pub arguments: Vec<Value>,
    pub exits_on_error: bool,
    pub may_fail: bool,
}

impl Command {
    pub fn new(text: Value, at: ScriptLine, cwd: &Value, variables: Variables) -> Self {
        let arguments = vec!["sh".into()];
        Self { text, at, cwd: cwd.clone(), variables, arguments, exits_on_error: false, may_fail: false }
    }

    /// Follows the command. What it prints, the runner prints.
    pub fn run(self, process: &mut Process) -> Progress {
        let (may_fail, marks) = (self.may_fail, self.text.marks());
        let mut finished = self.finish(process)?;
        finished.stdout.mark(marks);
        pass_on(process, &finished, may_fail)
    }

    /// Like [`Self::run`], with another program in the place of the shell.
    pub fn run_program(self, process: &mut Process, words: Vec<Value>, stdin: Stream) -> Progress {
        let may_fail = self.may_fail;
        let finished = self.launch(process, Launch::Words(words), stdin)?;
        pass_on(process, &finished, may_fail)
    }

    /// Like [`Self::run`], for a whole script in the language of `interpreter`.
    pub fn run_with(self, process: &mut Process, interpreter: &[Value]) -> Progress {
        let is_shell = interpreter.iter().any(|word| word.ends_with("sh") && !word.ends_with("pwsh"));
        let from_input = Value::from(if is_shell { "-s" } else { "-" });
        let words = [interpreter, &[from_input], self.arguments.get(1..).unwrap_or_default()].concat();
        let script = self.text.clone().into();
        self.run_program(process, words, script)
    }

    /// Follows the command, and gives what it prints without the last line ends.
    pub fn output(self, process: &mut Process) -> Result<Value, Limit> {
        let finished = self.finish(process)?;
        let text = process.text_of(&finished.stdout)?;
        Ok(text.derive(text.trim_end_matches(['\n', '\r'])))
    }

    pub fn finish(self, process: &mut Process) -> Result<Finished, Limit> {
        let (text, arguments, stdin) = (self.text.clone(), self.arguments.clone(), process.stdin.clone());
        let script = Launch::Script { text, arguments, exits_on_error: self.exits_on_error };
        self.launch(process, script, stdin)
    }

    fn launch(self, process: &mut Process, launch: Launch, stdin: Stream) -> Result<Finished, Limit> {
        let Self { at, cwd, variables, .. } = self;
        if process.trace.is_going_in_circles(process.view.world, &at) {
            return Ok(Finished::unknown(process));
        }
        let nested = process.launch(launch);
        nested.stdin = stdin;
        (nested.cwd, nested.variables, nested.script) = (cwd, variables, Some(at));
        process.wait()
    }
}

fn pass_on(process: &mut Process, finished: &Finished, may_fail: bool) -> Progress {
    process.stdout.append(process.view.world, &finished.stdout)?;
    if finished.status == Status::Failure && !may_fail { Err(Halt::FAILS) } else { Ok(()) }
}

/// Notes it as part of the script at `at` if a reader has run out of its own allowance.
pub fn within_allowance(process: &mut Process, at: &ScriptLine, progress: Progress) -> Progress {
    if let Err(Halt::Limit(Limit::ScriptSteps)) = progress {
        process.note_unread(Some(at), Limit::ScriptSteps);
        return Ok(());
    }
    progress
}

/// The name of the system that the hook runs on, as just gives it.
pub fn this_system() -> &'static str {
    std::env::consts::OS
}

pub fn is_this_system(name: &str) -> bool {
    name == this_system() || name == std::env::consts::FAMILY || (name == "darwin" && this_system() == "macos")
}

/// Ends a task runner. Its status is never certain, since a reader may have misread the file.
pub fn conclude(process: &mut Process, progress: Progress) -> Outcome {
    if let Err(Halt::Limit(limit)) = progress {
        return Err(limit.into());
    }
    unmodelled::run_after_output(process)
}

/// Goes on after a failure, as a runner does that starts several commands side by side.
pub fn despite_failure(progress: Progress) -> Progress {
    match progress {
        Err(Halt::Ends(_)) => Ok(()),
        other => other,
    }
}

/// A word as a shell must be given it. An unknown part stays unknown.
pub fn quoted(word: &Value) -> Value {
    word.derive(shell_words::quote(word))
}

/// Shell text with more arguments at its end.
pub fn with_arguments(text: &Value, arguments: &[Value]) -> Value {
    let arguments: Vec<_> = arguments.iter().map(quoted).collect();
    Value::join([text].into_iter().chain(&arguments), " ")
}
