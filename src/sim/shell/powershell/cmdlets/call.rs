//! What describes a cmdlet, and one run of it.

use crate::model::effect::Effect;
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::{Process, Status, is_on_absent_drive};
use crate::sim::shell::powershell::binding::{ArgumentValue, Bound, DEFAULT_PARAMETERS, Takes, dashed};
use crate::sim::shell::powershell::interpreter::Interpreter;
use crate::sim::shell::powershell::object::{Input, Object};
use crate::sim::shell::powershell::paths::other_drive;
use crate::sim::shell::powershell::state::{Flow, State, is_stop};
use crate::sim::world::{Kind, Links};

pub type Outcome = Result<Status, Limit>;
type Names = &'static [&'static str];

/// The names of parameters are in lower case.
pub struct Cmdlet {
    pub name: &'static str,
    pub aliases: Names,
    /// The parameters that may be given by position, in their order.
    pub positional: Names,
    pub values: Names,
    pub switches: Names,
    /// It changes files, and so obeys `-WhatIf` and refuses a surplus argument.
    pub changes: bool,
    pub run: fn(&mut Call) -> Outcome,
}

impl Cmdlet {
    pub const fn new(name: &'static str, aliases: Names, run: fn(&mut Call) -> Outcome) -> Self {
        Self { name, aliases, positional: &[], values: &[], switches: &[], changes: false, run }
    }

    pub const fn taking(self, positional: Names, values: Names, switches: Names) -> Self {
        Self { positional, values, switches, ..self }
    }

    pub const fn changing(self) -> Self {
        Self { changes: true, ..self }
    }

    pub fn bind(&self, given: &[ArgumentValue]) -> Bound<'static> {
        let kinds = [(self.positional, Takes::Position), (self.values, Takes::Value), (self.switches, Takes::Nothing)];
        let parameters: Vec<_> =
            kinds.iter().flat_map(|&(names, takes)| names.iter().map(move |&name| (name, takes))).collect();
        Bound::new(&parameters, given, true)
    }

    /// The arguments that a table of defaults has for this cmdlet.
    fn among_defaults(&self, defaults: &Object) -> Vec<ArgumentValue> {
        if defaults.entry("Disabled").and_then(Object::truth) == Some(true) {
            return Vec::new();
        }
        let argument = |(key, value): (Value, Object)| {
            let (wildcards, parameter) = key.split_once(':')?;
            let value = if matches!(value, Object::Block(_)) { Object::unknown(parameter) } else { value };
            pattern::matches_ignoring_case(wildcards, self.name)
                .then(|| ArgumentValue::Named(parameter.to_owned(), Some(value)))
        };
        defaults.entries().into_iter().filter_map(argument).collect()
    }

    pub fn call(
        &self,
        shell: &mut Interpreter,
        state: &mut State,
        given: &[ArgumentValue],
        input: Input,
        is_only_shown: bool,
    ) -> Result<(), Limit> {
        let mut bound = self.bind(given);
        match state.find(DEFAULT_PARAMETERS) {
            Some(defaults @ Object::Table(_)) => {
                shell.world.spend_bytes(defaults.bytes())?;
                // The last value of a parameter holds, so those that are given come after the defaults.
                bound.named.splice(..0, self.bind(&self.among_defaults(defaults)).named);
            }
            Some(_) if self.changes => shell.note_unseen_work(state, self.name),
            _ => {}
        }
        let only_says = bound.get("whatif").or(state.find("whatifpreference")).and_then(Object::truth) == Some(true);
        if self.changes && only_says {
            state.status = Status::Likely;
            return Ok(());
        } else if self.changes && !bound.has_stray_name && (bound.lacks_a_value || !bound.rest.is_empty()) {
            shell.fail(state, true);
            return Ok(());
        }
        let (action, kept_in) =
            (bound.get("erroraction").map(Object::text), bound.get("outvariable").map(Object::text));
        let (estimates, input_is_sure) =
            (shell.world.estimates_made(), input.iter().flatten().all(|object| !object.is_doubt()));
        let (is_only_shown, mut status) = (is_only_shown && kept_in.is_none(), Status::Unknown);
        let run = |shell: &mut Interpreter, state: &mut State| {
            let mut call = Call { shell, state, name: self.name, bound, input, is_only_shown };
            status = if self.changes { call.as_command(given, self.run) } else { (self.run)(&mut call) }?;
            Ok(())
        };
        if let Some(name) = kept_in {
            let output = shell.capture(state, run)?;
            let output = Object::list(shell.spread(output)?);
            shell.emit(state, &output)?;
            state.set(&name.to_lowercase(), output);
        } else {
            run(shell, state)?;
        }
        state.status =
            if shell.world.estimates_made() == estimates && input_is_sure { status } else { status.doubted() };
        match (state.status, action) {
            (Status::Failure, Some(action)) if is_stop(&action) => state.flow = Flow::Throw,
            (Status::Failure, None) => shell.fail(state, false),
            (Status::Unknown, _) => shell.risks += 1,
            (Status::Likely, _) if shell.world.estimates_made() != estimates => shell.risks += 1,
            _ => {}
        }
        Ok(())
    }
}

pub struct Call<'a, 'c, 'w> {
    pub shell: &'a mut Interpreter<'c, 'w>,
    pub state: &'a mut State,
    pub name: &'static str,
    pub bound: Bound<'static>,
    pub input: Input,
    /// Nothing will be done with the output but to show it.
    pub is_only_shown: bool,
}

impl Call<'_, '_, '_> {
    /// Records the run as a command, which a policy's rules and exceptions can name.
    fn as_command(&mut self, given: &[ArgumentValue], run: fn(&mut Call) -> Outcome) -> Outcome {
        let words = given.iter().flat_map(|argument| match argument {
            ArgumentValue::Named(name, value) => {
                [dashed(name).texts(), value.iter().flat_map(Object::texts).collect()].concat()
            }
            ArgumentValue::Bare(value) | ArgumentValue::Plain(value) => value.texts(),
        });
        let (words, folder) = ([self.name.into()].into_iter().chain(words).collect(), self.state.cwd.clone());
        let outer = self.shell.context.trace.begin_command();
        self.act(|process| process.record(Effect::Run { words, folder }));
        let outcome = run(self);
        self.shell.context.trace.end_command(outer);
        outcome
    }

    /// Whether a switch is on, or may be.
    pub fn has(&self, switch: &str) -> bool {
        self.bound.get(switch).is_some_and(|value| value.truth() != Some(false))
    }

    pub fn text(&self, parameter: &str) -> Option<Value> {
        self.bound.get(parameter).map(Object::text)
    }

    pub fn texts(&self, parameter: &str) -> Vec<Value> {
        self.bound.get(parameter).map(Object::texts).unwrap_or_default()
    }

    pub fn path(&self, parameter: &str) -> Option<Value> {
        self.text(parameter).filter(|path| !path.is_empty()).map(|path| self.shell.path(self.state, &path))
    }

    /// What is piped in, with its lines still unread, or else what the parameter holds.
    pub fn input_or(&mut self, parameter: &str) -> Vec<Object> {
        self.input
            .take()
            .unwrap_or_else(|| self.bound.get(parameter).map(|value| value.items().to_vec()).unwrap_or_default())
    }

    pub fn objects(&mut self) -> Result<Vec<Object>, Limit> {
        let input = self.input_or("inputobject");
        self.shell.spread(input)
    }

    /// The paths that are given or piped in, in normal form, each with whether its wildcards count.
    pub fn typed_paths(&mut self) -> Result<Vec<(Value, bool)>, Limit> {
        let (objects, is_literal) = match (self.bound.get("literalpath"), self.bound.get("path")) {
            (Some(paths), _) => (paths.leaves(), true),
            (_, Some(paths)) if !matches!(paths, Object::Block(_)) => (paths.leaves(), false),
            _ => {
                let input = self.input.take().unwrap_or_default();
                (self.shell.spread(input)?.iter().flat_map(Object::leaves).collect(), false)
            }
        };
        let typed = |object: &Object| match object {
            Object::Item(path, _) => (path.clone(), false),
            _ => {
                let named = ["PSPath", "FullName", "Path"].into_iter().find_map(|key| object.entry(key));
                (self.shell.path(self.state, &named.unwrap_or(object).text()), !is_literal)
            }
        };
        Ok(objects.iter().map(typed).filter(|(path, _)| !path.is_empty()).collect())
    }

    /// The paths that are given or piped in, with their wildcards expanded.
    pub fn all_paths(&mut self) -> Result<Vec<Value>, Limit> {
        self.paths_through(&[])
    }

    /// Those of [`Self::all_paths`] that pass `-Filter`, `-Include` and `-Exclude`.
    pub fn paths(&mut self) -> Result<Vec<Value>, Limit> {
        let (include, exclude) = (self.texts("include"), self.texts("exclude"));
        let mut paths = self.paths_through(&self.texts("filter"))?;
        paths.retain(|path| is_chosen(&path.base_name(), &[], &include, &exclude));
        Ok(paths)
    }

    fn paths_through(&mut self, filter: &[Value]) -> Result<Vec<Value>, Limit> {
        let typed = self.typed_paths()?;
        let paths: Vec<_> =
            typed.into_iter().flat_map(|(path, has_wildcards)| self.expanded(path, has_wildcards, filter)).collect();
        self.shell.world.spend_words(&paths).map(|()| paths)
    }

    /// A filter narrows what a wildcard matches, and leaves a plain name alone.
    pub fn expanded(&self, path: Value, has_wildcards: bool, filter: &[Value]) -> Vec<Value> {
        if !has_wildcards || !pattern::has_wildcard(&path) || other_drive(&path).is_some() {
            return vec![path];
        }
        let mut paths = self.shell.expand(self.state, &path, self.has("force"));
        paths.retain(|path| is_chosen(&path.base_name(), filter, &[], &[]));
        paths
    }

    /// What stands at a path now. `None` also where that cannot be told.
    pub fn kind(&self, path: &Value) -> Option<Kind> {
        let view = self.shell.view(self.state);
        view.kind(&view.target(&self.state.cwd, path, Links::Follow).path)
    }

    pub fn may_exist(&self, path: &Value) -> bool {
        let view = self.shell.view(self.state);
        view.presence(&view.target(&self.state.cwd, path, Links::Keep)).is_possible() || self.is_on_absent_drive(path)
    }

    pub fn is_on_absent_drive(&self, path: &Value) -> bool {
        is_on_absent_drive(&self.shell.view(self.state), &self.state.cwd, path)
    }

    pub fn item(&self, path: &Value) -> Object {
        Object::Item(self.shell.absolute(self.state, path), self.kind(path).unwrap_or(Kind::File))
    }

    pub fn act<T>(&mut self, act: impl FnOnce(&mut Process) -> T) -> T {
        self.shell.act(self.state, self.name, act)
    }

    pub fn emit(&mut self, object: impl Into<Object>) -> Outcome {
        self.shell.emit(self.state, &object.into()).map(|()| Status::Success)
    }

    pub fn emit_all(&mut self, objects: impl IntoIterator<Item = Object>) -> Outcome {
        objects.into_iter().try_for_each(|object| self.emit(object).map(drop)).map(|()| Status::Success)
    }
}

/// Whether a name may match all of `required` and one of `include`, and is not sure to match any of `exclude`.
pub fn is_chosen(name: &Value, required: &[Value], include: &[Value], exclude: &[Value]) -> bool {
    let matches = |wildcards: &Value| {
        name.known().and(wildcards.known()).map(|_| pattern::matches_ignoring_case(wildcards, name))
    };
    required.iter().all(|wildcards| *wildcards == "*.*" || matches(wildcards) != Some(false))
        && (include.is_empty() || include.iter().any(|wildcards| matches(wildcards) != Some(false)))
        && !exclude.iter().any(|wildcards| matches(wildcards) == Some(true))
}
