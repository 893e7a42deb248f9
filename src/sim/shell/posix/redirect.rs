//! Redirections: where a command's input comes from, and which files its output lands in.

use std::path::PathBuf;

use super::interpreter::{Interpreter, States};
use super::state::State;
use super::syntax::{Redirect, Redirection, Word};
use crate::model::effect::{Effect, Reading, Writing};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::is_sink;
use crate::sim::world::{Links, Sink, Stream};

/// The file that standard output goes to. It is emptied before the command runs, and filled after.
struct OutputFile {
    path: PathBuf,
    step: usize,
    kept: Stream,
}

/// Where standard output goes.
enum Output {
    Unchanged,
    /// Standard error or another descriptor, which the model is taken to see.
    Aside,
    Dropped,
    File(OutputFile),
}

impl Interpreter<'_, '_> {
    pub(super) fn redirected(
        &mut self,
        mut state: State,
        redirects: &[Redirect],
        shows_input: bool,
        run: impl FnOnce(&mut Self, State) -> Result<States, Limit>,
    ) -> Result<States, Limit> {
        if redirects.is_empty() {
            return run(self, state);
        }
        let (mut input, mut outputs, estimates) = (None, Vec::new(), self.world.estimates_made());
        for Redirect { descriptor, variable, kind } in redirects {
            if matches!(kind, Redirection::Pipe) && !state.scope.flags.is_zsh() {
                self.note_zsh_differs(&state);
                continue;
            }
            match self.open(&mut state, kind, shows_input)? {
                Opened::Input(stream) if descriptor.unwrap_or(0) == 0 => input = Some(stream),
                Opened::Output(opened) if descriptor.unwrap_or(1) == 1 => outputs.push(opened),
                Opened::Output(Output::Aside | Output::Dropped) if *descriptor == Some(0) => {
                    input = Some(Stream::unknown("read"))
                }
                _ => {}
            }
            if let Some(name) = variable {
                state.scope_mut().set(name, Value::unknown_number(&format!("${name}")));
            }
        }
        // zsh writes to all the outputs, and bash to the last.
        if outputs.len() > 1 && !state.scope.flags.is_zsh() {
            self.note_zsh_differs(&state);
            outputs.drain(..outputs.len() - 1);
        }
        // A file that is missing fails the command, which is followed all the same.
        let may_fail_to_open = self.world.estimates_made() != estimates
            || (redirects.iter().any(|redirect| matches!(redirect.kind, Redirection::Read(_)))
                && input.as_ref().is_some_and(|stream: &Stream| *stream == Stream::default()));
        let stdin = input.map(|stream| std::mem::replace(&mut state.stdin, stream.into()));
        let (stdout, is_held) = match &*outputs {
            [] | [Output::Unchanged] => (None, false),
            [Output::Aside] => (Some(state.stdout.take()), false),
            _ => (Some(state.stdout.replace(Stream::default())), true),
        };
        let mut states = run(self, state)?;
        if may_fail_to_open {
            states.iter_mut().for_each(|state| state.status = state.status.or_failure());
        }
        let has_file = outputs.iter().any(|output| matches!(output, Output::File(_)));
        let mut spelled = Value::default();
        for state in &mut states {
            let held = if is_held { state.stdout.take() } else { None };
            state.stdin = stdin.clone().unwrap_or_else(|| state.stdin.clone());
            state.stdout = stdout.clone().unwrap_or_else(|| state.stdout.take());
            let Some(printed) = held else { continue };
            if has_file {
                spelled.push(&printed.spelled_out(self.world).unwrap_or_default());
            }
            outputs.iter().try_for_each(|output| self.deliver(state, &printed, output))?;
        }
        for output in &outputs {
            if let Output::File(file) = output {
                self.context.trace.set_content(file.step, Some(spelled.clone()).filter(|text| !text.is_empty()));
            }
        }
        Ok(states)
    }

    fn deliver(&mut self, state: &mut State, printed: &Stream, output: &Output) -> Result<(), Limit> {
        match output {
            Output::Unchanged => self.print(state, printed)?,
            Output::Aside => self.context.trace.arrive(printed, Sink::Model),
            Output::Dropped => self.context.trace.arrive(printed, Sink::Nowhere),
            Output::File(file) => {
                self.context.trace.arrive(printed, Sink::File(file.path.clone()));
                let (mut view, mut whole) = (self.view(state), file.kept.clone());
                whole.append(self.world, printed)?;
                view.refill(&file.path, whole);
                state.overlay = view.overlay;
            }
        }
        Ok(())
    }

    fn open(&mut self, state: &mut State, redirection: &Redirection, shows_input: bool) -> Result<Opened, Limit> {
        Ok(match redirection {
            Redirection::Pipe => Opened::Output(Output::Unchanged),
            Redirection::Heredoc(word) => {
                Opened::Input(word.get().map_or(Ok(Value::default()), |word| self.one_text(state, word))?.into())
            }
            Redirection::HereString(word) => Opened::Input(self.one_text(state, word)?.followed_by("\n").into()),
            Redirection::Read(word) => {
                let mut input = Stream::default();
                for file in self.file_names(state, word)? {
                    let steps = self.context.trace.steps.len();
                    let mut content = if shows_input {
                        self.read_file(state, &file, Reading::Content)
                    } else {
                        Stream::unknown("cat")
                    };
                    if self.context.trace.steps.len() > steps {
                        self.context.trace.follow_last_read(&mut content);
                    }
                    input.append(self.world, &content)?;
                }
                Opened::Input(input)
            }
            Redirection::Write { word, appends } => {
                let mut output = Output::Dropped;
                for file in self.file_names(state, word)? {
                    output = self.write_file(state, &file, *appends);
                }
                Opened::Output(output)
            }
            Redirection::Duplicate(word) => {
                Opened::Output(match self.file_names(state, word)?.pop().unwrap_or_default() {
                    one if one == "1" => Output::Unchanged,
                    other if other == "-" || !other.is_known() || other.chars().all(|c| c.is_ascii_digit()) => {
                        Output::Aside
                    }
                    file => self.write_file(state, &file, false),
                })
            }
        })
    }

    /// zsh opens every file that the word expands to, and bash no more than one.
    fn file_names(&mut self, state: &mut State, word: &Word) -> Result<Vec<Value>, Limit> {
        let mut files = self.words(state, std::slice::from_ref(word))?;
        if files.len() != 1 && !state.scope.flags.is_zsh() {
            self.note_zsh_differs(state);
            files.resize(1, Value::default());
        }
        Ok(files)
    }

    pub(super) fn read_file(&mut self, state: &mut State, file: &Value, how: Reading) -> Stream {
        if *file == "/dev/stdin" {
            return state.stdin.rest();
        }
        let view = self.view(state);
        let target = view.target(&state.scope.cwd, file, Links::Follow);
        let content = view.content(&target.path);
        let is_missing = view.presence(&target).is_no();
        self.record(state, Effect::Read { target, how });
        content.unwrap_or_else(|| if is_missing { Stream::default() } else { Stream::unknown("cat") })
    }

    fn write_file(&mut self, state: &mut State, file: &Value, appends: bool) -> Output {
        if *file == "/dev/stdout" {
            return Output::Unchanged;
        } else if *file == "/dev/null" {
            return Output::Dropped;
        } else if is_sink(file) || file.is_empty() || file.starts_with("/dev/fd/") {
            return Output::Aside;
        }
        let view = self.view(state);
        let target = view.target(&state.scope.cwd, file, Links::Follow);
        let (path, step) = (target.path.clone(), self.context.trace.steps.len());
        let kept = if appends { view.content(&path) } else { None }.unwrap_or_default();
        self.record(
            state,
            Effect::Write { target, how: if appends { Writing::Append } else { Writing::Whole }, content: None },
        );
        Output::File(OutputFile { path, step, kept })
    }
}

enum Opened {
    Input(Stream),
    Output(Output),
}
