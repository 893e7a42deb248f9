//! Programs and scripts on disk, and the words that they are given.

use std::rc::Rc;

use super::binding::ArgumentValue;
use super::interpreter::Interpreter;
use super::object::{Input, Object};
use super::state::State;
use crate::model::dialect::Dialect;
use crate::model::effect::{FOREIGN_HOME, Machine};
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::context::{Script, Start};
use crate::sim::programs::{Status, as_on_windows, is_find_switch, program_at};
use crate::sim::world::{Links, Stream};

impl Interpreter<'_, '_> {
    pub(super) fn file_or_program(
        &mut self,
        state: &mut State,
        typed: &Value,
        given: &[ArgumentValue],
        input: Input,
        is_dotted: bool,
    ) -> Result<(), Limit> {
        let path = self.with_extension(state, self.path(state, typed));
        if path.to_ascii_lowercase().ends_with(".ps1") {
            let view = self.view(state);
            let content = view.content(&view.target(&state.cwd, &path, Links::Follow).path);
            // A virtual environment's script only sets variables, and is long.
            if content.is_some() && !path.base_name().eq_ignore_ascii_case("activate.ps1") {
                return self.script_file(state, &path, given, input, is_dotted);
            }
        }
        let mut words = vec![program_at(&self.view(state), &state.cwd, &path)];
        // These read the whole line by rules of their own.
        let expands =
            !cfg!(windows) && !["cmd", "robocopy", "xcopy", "forfiles", "findstr"].contains(&&*words[0].base_name());
        for argument in given {
            match argument {
                ArgumentValue::Named(name, None) => words.push(format!("-{name}").into()),
                ArgumentValue::Named(name, Some(value)) => words.push(value.joined(",").after(&format!("-{name}:"))),
                ArgumentValue::Bare(Object::Text(word)) if expands => words.extend(self.bare_word(state, word)),
                ArgumentValue::Bare(value) | ArgumentValue::Plain(value) => words.extend(value.texts()),
            }
        }
        if cfg!(windows) || (words[0] == "find" && words.get(1).is_some_and(|word| is_find_switch(word))) {
            words = as_on_windows(&self.view(state), &state.cwd, words);
        }
        let stdin = input.map(|objects| self.stream_of(&objects)).transpose()?;
        self.program(state, &words, stdin)
    }

    /// A script may be named by its path without its extension.
    fn with_extension(&self, state: &State, path: Value) -> Value {
        if !path.contains('/') || !path.is_known() {
            return path;
        }
        let view = self.view(state);
        let is_file = |file: &Value| view.content(&view.target(&state.cwd, file, Links::Follow).path).is_some();
        ["", ".ps1", ".exe", ".bat", ".cmd"]
            .into_iter()
            .map(|end| path.clone().followed_by(end))
            .find(is_file)
            .unwrap_or(path)
    }

    /// Outside Windows, PowerShell expands `~` and wildcards for a program.
    fn bare_word(&self, state: &State, word: &Value) -> Vec<Value> {
        let is_path = *word == "~" || ["~/", "~\\", ".\\", "..\\"].iter().any(|start| word.starts_with(start));
        let word = if is_path { self.path(state, word) } else { word.clone() };
        let found = if pattern::has_wildcard(&word) && !word.starts_with('-') {
            self.expand(state, &word, false)
        } else {
            Vec::new()
        };
        if found.is_empty() { vec![word] } else { found }
    }

    pub(super) fn program(&mut self, state: &mut State, words: &[Value], stdin: Option<Stream>) -> Result<(), Limit> {
        self.world.spend_words(words)?;
        let start = self.to_start(state);
        let is_output_read = start.is_output_read || state.output.is_some();
        let start = Start { stdin: stdin.unwrap_or(start.stdin), is_output_read, ..start };
        let mut ways = Vec::new();
        for end in self.context.run_program(words, start) {
            let mut way = State { overlay: end.overlay, status: end.status, exit_status: end.status, ..state.clone() };
            if is_output_read {
                self.emit(&mut way, &Object::Lines(end.stdout))?;
            }
            ways.push(way);
        }
        self.gather(state, ways);
        // A program that is missing throws an error.
        self.risks += usize::from(matches!(state.status, Status::Unknown));
        Ok(())
    }

    /// Sends a request as `curl` would with these arguments, and gives the answer.
    pub(super) fn curl(&mut self, state: &mut State, arguments: &[Value]) -> Result<Object, Limit> {
        let words = [&["curl".into()], arguments].concat();
        let output = self.capture(state, |shell, state| shell.program(state, &words, None))?;
        Ok(Object::made_of(&self.spread(output)?, "(Invoke-WebRequest …)"))
    }

    /// Runs PowerShell text on another host.
    pub(super) fn run_on(&mut self, state: &mut State, machine: Machine, text: &Value) -> Result<(), Limit> {
        let machine = Rc::new(machine);
        let start = Start {
            overlay: state.overlay.entering(&machine),
            cwd: FOREIGN_HOME.into(),
            elsewhere: Some(machine),
            ..Start::default()
        };
        let script =
            Script { dialect: Dialect::PowerShell, text: text.clone(), arguments: Vec::new(), exits_on_error: false };
        let ends = self.context.run_script(&script, start);
        let ways = ends.into_iter().map(|end| State { overlay: end.overlay.leaving(), ..state.clone() }).collect();
        self.gather(state, ways);
        self.emit(state, &Object::unknown("(Invoke-Command …)"))
    }
}
