//! One command of a task, and how a task runner ends.

use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::{Finished, Halt, Launch, Outcome, Process, Status, unmodelled};
use crate::sim::world::ScriptLine;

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
        let may_fail = self.may_fail;
        let finished = self.finish(process)?;
        process.stdout.append(process.view.world, &finished.stdout)?;
        if finished.status == Status::Failure && !may_fail { Err(Halt::FAILS) } else { Ok(()) }
    }

    /// Follows the command, and gives what it prints without the last line ends.
    pub fn output(self, process: &mut Process) -> Result<Value, Limit> {
        let finished = self.finish(process)?;
        let text = process.text_of(&finished.stdout)?;
        Ok(text.derive(text.trim_end_matches(['\n', '\r'])))
    }

    pub fn finish(self, process: &mut Process) -> Result<Finished, Limit> {
        let Self { text, at, cwd, variables, arguments, exits_on_error, .. } = self;
        if process.trace.is_going_in_circles(&at) {
            return Ok(Finished::unknown(process));
        }
        let nested = process.launch(Launch::Script { text, arguments, exits_on_error });
        (nested.cwd, nested.variables, nested.script) = (cwd, variables, Some(at));
        process.wait()
    }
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
