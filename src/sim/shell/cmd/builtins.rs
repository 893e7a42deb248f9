//! Simple commands: those that change cmd itself, batch files, and programs.

use super::files;
use super::interpreter::{Interpreter, States};
use super::state::{Flow, State};
use super::syntax::{unquoted, words};
use crate::model::effect::Effect;
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::programs::{
    Halt, Status, Switches, as_on_windows, environment_listing, is_on_absent_drive, program_at, split_command_line,
};
use crate::sim::world::{Kind, View};

impl Interpreter<'_, '_> {
    pub(super) fn simple(&mut self, mut state: State, text: &Value) -> Result<States, Limit> {
        let text = text.derive(text.trim_start());
        // The name of a built-in command needs no space after it: `rd/s/q`, `cd..`, `echo.`.
        let (name, after) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        let name = name.to_ascii_lowercase();
        let is_whole = after.chars().next().is_none_or(|c| {
            " \t/,;=\"".contains(c) || (".\\:(".contains(c) && matches!(&*name, "cd" | "echo" | "goto"))
        });
        let rest = text.derive(after.trim());
        state.status = match if is_whole { &*name } else { "program" } {
            "" if rest.is_empty() => state.status,
            "echo" => {
                let line = text.derive(after.get(1..).unwrap_or_default()).followed_by("\n");
                if !rest.eq_ignore_ascii_case("off") {
                    self.print(&mut state, &line.into())?;
                }
                Status::Success
            }
            "set" => self.set(&mut state, &text.derive(after.trim_start()))?,
            "cd" | "chdir" | "pushd" => self.change_folder(&mut state, &rest, name == "pushd")?,
            "popd" => {
                state.start.cwd = state.earlier_folders.first().unwrap_or(&state.start.cwd).clone();
                state.earlier_folders.drop_first_mut();
                Status::Success
            }
            "setlocal" => {
                state.delays_expansion |= rest.to_ascii_lowercase().contains("enabledelayedexpansion");
                Status::Success
            }
            "shift" => {
                state.arguments = if state.arguments.len() > 1 { state.arguments[1..].into() } else { state.arguments };
                Status::Success
            }
            "exit" => {
                state.flow = Flow::Exit;
                if rest.ends_with(" 0") || rest == "0" { Status::Success } else { Status::Unknown }
            }
            "goto" => {
                if !rest.is_known() {
                    self.act(&mut state, "goto", |process| process.note_unseen_work());
                } else if !state.arguments.is_empty() {
                    state.flow = self.line_of(&rest).map_or(Flow::Exit, Flow::Goto);
                }
                state.status
            }
            "call" => return self.nested(|shell| shell.call(state, &rest)),
            "start" => return self.nested(|shell| shell.start(state, &rest)),
            "endlocal" | "cls" | "title" | "color" | "pause" | "ver" | "vol" | "prompt" | "path" | "timeout"
            | "choice" => Status::Unknown,
            _ if is_whole && let Some(builtin) = files::find(&name) => {
                self.file_command(&mut state, &name, &rest, builtin)?
            }
            _ => return self.program(state, &text),
        };
        Ok(vec![state])
    }

    fn file_command(
        &mut self,
        state: &mut State,
        name: &str,
        rest: &Value,
        builtin: files::Builtin,
    ) -> Result<Status, Limit> {
        let (given, estimates): (Vec<_>, _) = (words(rest).iter().map(unquoted).collect(), self.world.estimates_made());
        self.world.spend_words(&given)?;
        let outer = self.context.trace.begin_command();
        let (outcome, printed) = self.act(state, name, |process| {
            process.record(Effect::Run { words: [&[name.into()], &*given].concat(), folder: process.cwd.clone() });
            let parsed = Switches::of(process, &given);
            (if parsed.has("?") { Ok(Status::Unknown) } else { builtin(process, &parsed) }, process.stdout.clone())
        });
        self.context.trace.end_command(outer);
        self.print(state, &printed)?;
        match outcome {
            Err(Halt::Limit(limit)) => Err(limit),
            Ok(status) | Err(Halt::Ends(status)) => {
                Ok(if self.world.estimates_made() == estimates { status } else { status.doubted() })
            }
        }
    }

    fn set(&mut self, state: &mut State, rest: &Value) -> Result<Status, Limit> {
        let switch = rest.get(..2).filter(|start| start.starts_with('/')).map(str::to_ascii_lowercase);
        let assignment = rest[switch.as_ref().map_or(0, String::len)..].trim_start();
        let assignment = assignment
            .strip_prefix('"')
            .and_then(|inside| inside.rsplit_once('"'))
            .map_or(assignment, |(inside, _)| inside);
        match (switch.as_deref(), assignment.split_once('=')) {
            (None, Some((name, value))) => state.set(name, rest.derive(value)),
            (Some("/a"), Some((name, value)))
                if name.chars().all(char::is_alphanumeric) && value.parse::<u32>().is_ok() =>
            {
                state.set(name, value.into())
            }
            (Some("/a"), Some((name, _))) => {
                state.set(name.trim_end_matches([' ', '+', '-', '*', '/']), Value::unknown_number(name))
            }
            (Some(_), Some((name, _))) => {
                state.set(name, Value::unknown(&format!("%{name}%")).marked(state.start.stdin.marks()))
            }
            (_, None) => {
                let start = assignment.trim().to_uppercase();
                let all = environment_listing(
                    state.start.variables.iter().map(|(name, value)| (name.clone(), value.clone())).collect(),
                );
                let chosen = move |text: &Value| {
                    Some(
                        text.derive(
                            text.split_inclusive('\n')
                                .filter(|line| line.to_uppercase().starts_with(&start))
                                .collect::<String>(),
                        ),
                    )
                };
                self.print(state, &all.filtered("set", chosen))?;
            }
        }
        Ok(Status::Likely)
    }

    /// Where the folder is missing, what follows `&` runs in the old one.
    fn change_folder(&mut self, state: &mut State, rest: &Value, pushes: bool) -> Result<Status, Limit> {
        let typed = rest
            .get(..2)
            .filter(|start| start.eq_ignore_ascii_case("/d") && rest[2..].starts_with([' ', '"']))
            .map_or(&**rest, |_| rest[2..].trim());
        let folder = self.path(state, &rest.derive(typed))?;
        let status = self.act(state, "cd", |process| match process.view.kind(&process.target(&folder).path) {
            Some(Kind::Folder) => Status::Success,
            None if process.view.presence(&process.target(&folder)).is_possible() => Status::Unknown,
            None if is_on_absent_drive(process.view, &process.cwd, &folder) => Status::Unknown,
            _ => Status::Failure,
        });
        if status != Status::Failure && !folder.is_empty() {
            if pushes {
                state.earlier_folders.push_front_mut(state.start.cwd.clone());
            }
            state.start.cwd = state.start.cwd.descend(&folder);
        }
        Ok(status)
    }

    fn call(&mut self, state: State, rest: &Value) -> Result<States, Limit> {
        let given = words(rest);
        let Some(line) = given.first().filter(|label| label.starts_with(':')).and_then(|label| self.line_of(label))
        else {
            return self.simple(state, rest);
        };
        let arguments = state.arguments.iter().take(1).chain(&given[1..]).cloned().collect();
        let ends = self.run_from(State { arguments, ..state.clone() }, line);
        Ok(ends.into_iter().map(|end| State { arguments: state.arguments.clone(), ..end }).collect())
    }

    /// `start "title" /wait program`
    fn start(&mut self, state: State, rest: &Value) -> Result<States, Limit> {
        let (mut inner, given) = (state.clone(), words(rest));
        let mut command = given.get(usize::from(rest.starts_with('"'))..).unwrap_or_default();
        while let [switch, more @ ..] = command
            && switch.starts_with('/')
        {
            command = more;
            if let [folder, more @ ..] = more
                && switch.eq_ignore_ascii_case("/d")
            {
                inner.start.cwd = inner.start.cwd.descend(&self.path(&state, folder)?);
                command = more;
            }
        }
        let mut ends = self.simple(inner, &Value::join(command, " "))?;
        ends.iter_mut().for_each(|end| end.start.cwd = state.start.cwd.clone());
        Ok(ends)
    }

    fn program(&mut self, mut state: State, text: &Value) -> Result<States, Limit> {
        let mut given: Vec<_> = split_command_line(text).into_iter().map(|word| text.derive(word)).collect();
        self.world.spend_words(&given)?;
        let Some(typed) = given.first_mut() else { return Ok(vec![state]) };
        let path = typed.normal_path(Notation::Windows, &state.start.cwd);
        // cmd looks in the current folder first.
        let is_batch = |file: &Value| [".bat", ".cmd"].iter().any(|end| file.to_ascii_lowercase().ends_with(end));
        let batch = self.act(&mut state, "cmd", |process| {
            let mut files = ["", ".bat", ".cmd"].into_iter().map(|end| path.clone().followed_by(end)).filter(is_batch);
            let file = files.find(|file| process.view.content(&process.target(file).path).is_some())?;
            Some((process.read(&file), process.view.script(&process.target(&file).path), file))
        });
        if let Some((content, place, file)) = batch {
            let arguments = [file].into_iter().chain(words(text).into_iter().skip(1)).collect();
            let (lines, outer) = (content.read(self.world)?, self.context.trace.enter_script(Some(&place)));
            let ends = self.script(State { arguments, ..state.clone() }, &lines);
            self.context.trace.leave_script(outer);
            return Ok(ends.into_iter().map(|end| State { arguments: state.arguments.clone(), ..end }).collect());
        }
        *typed = program_at(&View::new(self.world, state.start.overlay.clone()), &state.start.cwd, &path);
        for word in given.iter_mut().filter(|word| word.starts_with(".\\") || word.starts_with("..\\")) {
            *word = word.normal_path(Notation::Windows, &state.start.cwd);
        }
        let given = as_on_windows(&View::new(self.world, state.start.overlay.clone()), &state.start.cwd, given);
        self.world.spend_words(&given)?;
        let mut ways = States::new();
        for end in self.context.run_program(&given, state.start.clone()) {
            let mut way = State { status: end.status, ..state.clone() };
            way.start.overlay = end.overlay;
            self.print(&mut way, &end.stdout)?;
            ways.push(way);
        }
        Ok(ways)
    }
}
