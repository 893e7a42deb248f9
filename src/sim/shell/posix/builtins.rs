//! The builtins that change the shell itself. The others are modelled as programs.

use super::expand;
use super::interpreter::{Interpreter, Position, States};
use super::scope::Scope;
use super::settings::{configure, trap};
use super::state::{Flow, State};
use super::syntax::Assignment;
use super::variables::lists_variables;
use crate::model::effect::{Effect, Reading};
use crate::model::limits::Limit;
use crate::model::truth::Truth;
use crate::model::value::Value;
use crate::sim::programs::{self, Options, Status};
use crate::sim::world::{Links, tidy};

impl Interpreter<'_, '_> {
    pub(super) fn builtin_or_program(
        &mut self,
        mut state: State,
        words: &[Value],
        declared: &[Assignment],
    ) -> Result<States, Limit> {
        // These only keep a function of the same name from being called.
        let is_prefix = |word: &Value| *word == "builtin" || *word == "command";
        let prefixes = words.array_windows().take_while(|[word, next]| is_prefix(word) && !next.starts_with('-'));
        let words = words.get(prefixes.count()..).unwrap_or_default();
        let Some((name, arguments)) = words.split_first() else { return Ok(vec![state]) };
        if let Some(states) = self.zsh_builtin(&state, name, arguments, declared)? {
            return Ok(states);
        }
        let number = arguments.first().map(|word| word.certain()?.parse::<usize>().ok());
        let status = match &**name {
            _ if declared.is_empty() && lists_variables(name, arguments) => {
                self.list_variables(&mut state, name, arguments)?
            }
            "cd" | "pushd" | "popd" => return Ok(self.change_folder(state, name, arguments)),
            "eval" => return Ok(self.text(state, &Value::join(arguments, " "))),
            "source" | "." => return self.source(state, arguments),
            "exec" => return self.exec(state, arguments),
            "export" | "local" | "declare" | "typeset" | "readonly" => {
                self.declare(&mut state, name, arguments, declared)?
            }
            "read" => self.read(&mut state, arguments),
            "mapfile" | "readarray" => self.read_array(&mut state, arguments)?,
            "printf" if arguments.first().is_some_and(|word| *word == "-v") => {
                let value = programs::format(self.world, arguments.get(2..).unwrap_or_default())?;
                state.scope_mut().set(arguments.get(1).map_or("", |name| name), value);
                Status::Success
            }
            "let" => arguments
                .iter()
                .map(|word| expand::calculate(&mut state, word))
                .last()
                .flatten()
                .map(|number| number != 0)
                .into(),
            "getopts" => {
                let scope = state.scope_mut();
                arguments
                    .iter()
                    .skip(1)
                    .take(1)
                    .map(|name| &**name)
                    .chain(["OPTARG"])
                    .for_each(|name| scope.set(name, Value::unknown("$(getopts)")));
                let has_options = scope.arguments.first().is_some_and(|word| word.starts_with('-'));
                scope.set("OPTIND", if has_options { Value::unknown_number("$OPTIND") } else { "1".into() });
                if has_options { Status::Unknown } else { Status::Failure }
            }
            "shift" => shift(state.scope_mut(), number.unwrap_or(Some(1))),
            "trap" => return Ok(trap(state, arguments)),
            "unset" | "unalias" | "alias" | "set" | "shopt" => configure(state.scope_mut(), name, arguments),
            "break" => return Ok(self.leave_loops(state, Flow::Break, number.flatten().unwrap_or(1))),
            "continue" => return Ok(self.leave_loops(state, Flow::Continue, number.flatten().unwrap_or(1))),
            // Outside a function bash only complains, where zsh ends the script.
            "return" if !self.position.can_return && !state.scope.flags.is_zsh() => Status::Failure,
            "return" | "exit" => {
                if let Some(code) = number {
                    state.code = code.map(|code| (code % 256) as u8);
                    state.status = state.code.map(|code| code == 0).into();
                }
                return Ok(vec![State { flow: if *name == "exit" { Flow::Exit } else { Flow::Return }, ..state }]);
            }
            "wait" | "umask" | "ulimit" | "hash" | "jobs" | "disown" | "dirs" => Status::Likely,
            _ => return self.program(state, words),
        };
        Ok(vec![state.with_status(status)])
    }

    fn leave_loops(&self, state: State, flow: fn(usize) -> Flow, count: usize) -> States {
        let Position { loops, has_outer_loop, .. } = self.position;
        let state = state.with_status(Status::Success);
        let inside = State { flow: if loops == 0 { Flow::Normal } else { flow(count.min(loops)) }, ..state.clone() };
        let outside = (has_outer_loop && count > loops).then(|| State { flow: flow(loops + 1), ..state });
        [inside].into_iter().chain(outside).collect()
    }

    pub(super) fn change_folder(&mut self, mut state: State, builtin: &str, arguments: &[Value]) -> States {
        let given = Options::new("L P e n").parse(arguments);
        let scope = &state.scope;
        let word = match (builtin, given.operands.first()) {
            ("popd", _) | ("pushd", None) if scope.pushed_folders.is_empty() => {
                return vec![state.with_status(Status::Failure)];
            }
            ("popd", _) | ("pushd", None) => scope.pushed_folders.first().cloned(),
            (_, None) => scope.value("HOME"),
            (_, Some(word)) if *word == "-" => scope.value("OLDPWD"),
            (_, Some(word)) => self.on_cdpath(&state, word).or_else(|| Some(word.clone())),
        };
        let (word, view) = (word.unwrap_or_else(|| Value::unknown("$OLDPWD")), self.view(&state));
        let target = view.target(&scope.cwd, &word, Links::Follow);
        // `cd` takes `..` off the path as it was typed, whatever links are in it.
        let logical = view.resolve(&tidy(&target.named), Links::Follow);
        let (folder, resolved) = if view.is_folder(&logical) && !given.has("P") {
            (&target.named, &logical)
        } else {
            (&target.path, &target.path)
        };
        let (cwd, status) = match view.presence(&target) {
            _ if !target.is_certain() => (scope.cwd.descend(&word), Status::Likely),
            _ if view.is_folder(resolved) => (Value::from_path(folder), Status::Success),
            // An earlier program may well have made it.
            Truth::CannotTell(_) => (Value::from_path(&target.named), Status::Likely),
            _ if view.is_estimate() || word.is_estimate() => return vec![state.with_status(Status::Unknown)],
            _ => return vec![state.with_answer(Status::Failure)],
        };
        // No folder of another machine can be seen, so that is no sign that this one is missing.
        let may_be_missing = status == Status::Likely && target.is_certain() && scope.elsewhere.is_none();
        let stayed = may_be_missing.then(|| state.clone().with_status(Status::Failure));
        let scope = state.scope_mut();
        let old = std::mem::replace(&mut scope.cwd, cwd);
        if builtin == "popd" || (builtin == "pushd" && given.operands.is_empty()) {
            scope.pushed_folders.drop_first_mut();
        }
        if builtin == "pushd" {
            scope.pushed_folders.push_front_mut(old.clone());
        }
        scope.variables.remove_mut("PWD");
        scope.set("OLDPWD", old);
        let is_certain = stayed.is_some() || (target.is_certain() && !view.is_estimate());
        [state.with_status(if is_certain { Status::Success } else { Status::Likely })]
            .into_iter()
            .chain(stayed)
            .collect()
    }

    fn on_cdpath(&self, state: &State, word: &Value) -> Option<Value> {
        if word.starts_with(['/', '.']) {
            return None;
        }
        let (folders, view) = (state.scope.value("CDPATH")?, self.view(state));
        let mut candidates = folders
            .split(':')
            .take(64)
            .map(|folder| folders.derive(if folder.is_empty() { "." } else { folder }).descend(word));
        candidates.find(|path| view.is_folder(&view.target(&state.scope.cwd, path, Links::Follow).path))
    }

    fn source(&mut self, mut state: State, arguments: &[Value]) -> Result<States, Limit> {
        let Some((file, arguments)) = arguments.split_first() else {
            return Ok(vec![state.with_status(Status::Failure)]);
        };
        let words = [&["source".into(), file.clone()], arguments].concat();
        let run = Effect::Run { words, folder: state.scope.cwd.clone() };
        self.record(&mut state, run);
        let text = self.read_file(&mut state, file, Reading::Sourced).read(self.world)?;
        let outer = state.scope.clone();
        let scope = state.scope_mut();
        scope.source = file.clone();
        if !arguments.is_empty() {
            scope.arguments = arguments.into();
        }
        let position = Position { can_return: true, ..self.position };
        let view = self.view(&state);
        let script = view.script(&view.target(&outer.cwd, file, crate::sim::world::Links::Follow).path);
        let outer_script = self.context.trace.enter_script(Some(&script));
        let mut states = self.at(position, |interpreter| interpreter.text(state, &text));
        self.context.trace.leave_script(outer_script);
        for state in &mut states {
            state.flow = if state.flow == Flow::Return { Flow::Normal } else { state.flow };
            // The file may be missing, or be one that says nothing of how it ends.
            state.status = if state.status == Status::Failure { Status::Unknown } else { Status::Likely };
            let scope = state.scope_mut();
            (scope.source, scope.arguments) = (outer.source.clone(), outer.arguments.clone());
        }
        Ok(states)
    }

    fn exec(&mut self, state: State, arguments: &[Value]) -> Result<States, Limit> {
        let command = Options::new("a= c l").in_order().parse(arguments).operands;
        let flow = if command.is_empty() { Flow::Normal } else { Flow::Exit };
        Ok(self
            .program(state.with_status(Status::Success), &command)?
            .into_iter()
            .map(|state| State { flow, ..state })
            .collect())
    }
}

fn shift(scope: &mut Scope, count: Option<usize>) -> Status {
    match count.map(|count| scope.arguments.get(count..)) {
        Some(Some(rest)) => scope.arguments = rest.into(),
        Some(None) => return Status::Failure,
        None => scope.arguments = [Value::unknown("$@")].into(),
    }
    Status::Success
}
