//! What a shell knows at one moment, on one way through the call.

use std::rc::Rc;

use rpds::{List, RedBlackTreeMap, Vector};

use super::syntax::Command;
use crate::model::effect::Machine;
use crate::model::value::Value;
use crate::sim::context::{End, Start, inherited_variable};
use crate::sim::programs::{NAMES_SET_BY_CALL, Status};
use crate::sim::world::{Globbing, Overlay, Stream, World};

#[derive(Clone)]
pub struct State {
    pub overlay: Overlay,
    pub scope: Rc<Scope>,
    pub status: Status,
    pub flow: Flow,
    pub stdin: Input,
    /// `None` while nothing will read it.
    pub stdout: Option<Stream>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Normal,
    /// Leaves this many loops.
    Break(usize),
    Continue(usize),
    Return,
    Exit,
}

/// All that a subshell keeps to itself.
#[derive(Clone, Default)]
pub struct Scope {
    pub cwd: Value,
    pub pushed_folders: List<Value>,
    pub variables: RedBlackTreeMap<String, Variable>,
    /// What the function that is running has hidden with `local`.
    pub hidden: Option<List<(String, Option<Variable>)>>,
    /// With whether each is exported.
    pub functions: RedBlackTreeMap<String, (Rc<Command>, bool)>,
    pub aliases: RedBlackTreeMap<String, Value>,
    /// By signal.
    pub traps: RedBlackTreeMap<String, Value>,
    /// `$0`, and the script that is being read.
    pub name: Value,
    pub source: Value,
    pub arguments: Rc<[Value]>,
    pub flags: Flags,
    pub elsewhere: Option<Rc<Machine>>,
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub exits_on_error: bool,
    pub exports_all: bool,
    pub has_no_globs: bool,
    pub drops_unmatched_globs: bool,
    pub globbing: Globbing,
}

/// One that is known to be unset has no items. A plain value is the first item.
#[derive(Clone, Default, PartialEq)]
pub struct Variable {
    pub items: Vector<Value>,
    pub is_exported: bool,
}

/// A standard input, of which `read` may have taken the start.
#[derive(Clone, Default)]
pub struct Input {
    stream: Stream,
    opened: Option<(Rc<Value>, usize)>,
}

impl From<Stream> for Input {
    fn from(stream: Stream) -> Self {
        Self { stream, opened: None }
    }
}

impl Input {
    pub fn position(&self) -> usize {
        self.opened.as_ref().map_or(0, |(_, position)| *position)
    }

    pub fn rest(&self) -> Stream {
        let Some((text, position)) = self.opened.clone() else { return self.stream.clone() };
        let mut rest = Stream::deferred(move |_| Ok(text.derive(text.get(position..).unwrap_or_default())));
        rest.mark(self.stream.marks());
        rest
    }

    /// The next line, and whether it has its end.
    pub fn read_line(&mut self, world: &World, end: char) -> (Value, bool) {
        let (text, position) = self.opened.get_or_insert_with(|| {
            (Rc::new(self.stream.read(world).unwrap_or_else(|_| world.rest_of_listing("$(read)"))), 0)
        });
        let rest = text.get(*position..).unwrap_or_default();
        let line = rest.split_inclusive(end).next().unwrap_or_default();
        *position += line.len();
        (text.derive(line.strip_suffix(end).unwrap_or(line)), line.ends_with(end))
    }
}

impl Scope {
    /// `None` for a variable that neither the call nor the hook's own environment has.
    pub fn variable(&self, name: &str) -> Option<Variable> {
        let one = |value, is_exported| Variable { items: Vector::new().push_back(value), is_exported };
        self.variables.get(name).cloned().or_else(|| match name {
            "PWD" => Some(one(self.cwd.clone(), true)),
            "BASH_SOURCE" => Some(one(self.source.clone(), false)),
            "BASH" => Some(one("/bin/bash".into(), false)),
            "IFS" => Some(one(" \t\n".into(), false)),
            "RANDOM" | "SRANDOM" | "SECONDS" | "EPOCHSECONDS" | "BASHPID" | "PPID" | "LINENO" | "UID" | "EUID" => {
                Some(one(Value::fresh(), false))
            }
            // The hook's values of these say nothing of the agent's shell.
            "OLDPWD" | "_" | "SHLVL" => None,
            _ if self.elsewhere.is_some() => None,
            _ => inherited_variable(name).map(|value| one(value, true)),
        })
    }

    pub fn value(&self, name: &str) -> Option<Value> {
        self.variable(name)?.items.first().cloned()
    }

    pub fn exported(&self, name: &str) -> Option<Value> {
        if name == NAMES_SET_BY_CALL {
            return Some(self.variables.keys().flat_map(|name| [name, "\n"]).collect::<String>().into());
        }
        self.variable(name).filter(|variable| variable.is_exported)?.items.first().cloned()
    }

    pub fn set_items(&mut self, name: &str, items: impl IntoIterator<Item = Value>) {
        let is_exported = self.flags.exports_all || self.variable(name).is_some_and(|variable| variable.is_exported);
        self.variables.insert_mut(name.to_owned(), Variable { items: items.into_iter().collect(), is_exported });
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.set_items(name, [value]);
    }

    pub fn export(&mut self, name: &str) {
        if let Some(variable) = self.variable(name) {
            self.variables.insert_mut(name.to_owned(), Variable { is_exported: true, ..variable });
        } else if !name.is_empty() {
            self.variables.insert_mut(
                name.to_owned(),
                Variable { items: Vector::new().push_back(Value::unknown(&format!("${name}"))), is_exported: true },
            );
        }
    }

    pub fn restore(&mut self, name: &str, earlier: Option<Variable>) {
        match earlier {
            Some(variable) => self.variables.insert_mut(name.to_owned(), variable),
            None => _ = self.variables.remove_mut(name),
        }
    }

    /// What a shell that this one starts begins with.
    pub fn inherited(&self) -> Self {
        let variables = self.variables.iter().filter(|(_, variable)| variable.is_exported || variable.items.is_empty());
        let functions = self.functions.iter().filter(|(_, (_, is_exported))| *is_exported);
        Self {
            cwd: self.cwd.clone(),
            variables: variables.map(|(name, variable)| (name.clone(), variable.clone())).collect(),
            functions: functions.map(|(name, function)| (name.clone(), function.clone())).collect(),
            elsewhere: self.elsewhere.clone(),
            ..Self::default()
        }
    }

    /// Sets up a new shell. `arguments` starts with `$0`.
    pub fn begin(&mut self, arguments: &[Value], exits_on_error: bool) {
        self.source = arguments.first().cloned().unwrap_or_default();
        self.name = arguments.first().cloned().unwrap_or_else(|| "bash".into());
        self.arguments = arguments.get(1..).unwrap_or_default().into();
        self.flags.exits_on_error = exits_on_error;
    }

    /// Forgets whatever `other` has differently.
    fn merge(&mut self, other: &Self) {
        if self.cwd != other.cwd {
            self.cwd = Value::unknown("$PWD");
        }
        if self.arguments != other.arguments {
            self.arguments = [Value::unknown("$@")].into();
        }
        let mine = self.variables.clone();
        for (name, variable) in
            mine.iter().chain(&other.variables).filter(|(name, _)| mine.get(*name) != other.variables.get(*name))
        {
            let either =
                [mine.get(name), other.variables.get(name)].into_iter().flatten().filter_map(|own| own.items.first());
            let value = either.fold(Value::unknown(&format!("${name}")), |value, own| value.marked(own.marks()));
            let items = Vector::new().push_back(value);
            self.variables.insert_mut(name.clone(), Variable { items, is_exported: variable.is_exported });
        }
        other.functions.iter().for_each(|(name, function)| self.functions.insert_mut(name.clone(), function.clone()));
        other.traps.iter().for_each(|(signal, text)| self.traps.insert_mut(signal.clone(), text.clone()));
    }
}

impl From<Start> for State {
    fn from(start: Start) -> Self {
        let exported = |value: &Option<Value>| Variable { items: value.iter().cloned().collect(), is_exported: true };
        let variables = start.variables.iter().map(|(name, value)| (name.clone(), exported(value))).collect();
        Self {
            overlay: start.overlay,
            scope: Rc::new(Scope { cwd: start.cwd, variables, elsewhere: start.elsewhere, ..Scope::default() }),
            status: Status::Success,
            flow: Flow::Normal,
            stdin: start.stdin.into(),
            stdout: start.is_output_read.then(Stream::default),
        }
    }
}

impl From<State> for End {
    fn from(state: State) -> Self {
        Self { overlay: state.overlay, status: state.status, stdout: state.stdout.unwrap_or_default() }
    }
}

impl State {
    /// What a shell of another dialect begins with, if this one starts it.
    pub fn to_start(&self) -> Start {
        let inherited = self.scope.inherited();
        let variables =
            inherited.variables.iter().map(|(name, variable)| (name.clone(), variable.items.first().cloned()));
        Start {
            overlay: self.overlay.clone(),
            variables: variables.collect(),
            cwd: inherited.cwd,
            stdin: self.stdin.rest(),
            elsewhere: inherited.elsewhere,
            is_output_read: self.stdout.is_some(),
        }
    }

    pub fn scope_mut(&mut self) -> &mut Scope {
        Rc::make_mut(&mut self.scope)
    }

    pub fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    /// Whether the two differ in their exit status at most.
    pub fn is_like(&self, other: &Self) -> bool {
        let prints_alike = match (&self.stdout, &other.stdout) {
            (Some(mine), Some(theirs)) => mine.is(theirs),
            (mine, theirs) => mine.is_none() && theirs.is_none(),
        };
        self.flow == other.flow
            && Rc::ptr_eq(&self.scope, &other.scope)
            && self.overlay.is(&other.overlay)
            && self.stdin.position() == other.stdin.position()
            && prints_alike
    }

    /// Comes to stand for `other` too, and says how many things had to be compared.
    pub fn merge(&mut self, other: &Self, world: &World) -> usize {
        let mut compared = 0;
        if self.status != other.status {
            let may_fail =
                [self.status, other.status].iter().any(|status| matches!(status, Status::Failure | Status::Unknown));
            self.status = if may_fail { Status::Unknown } else { Status::Likely };
        }
        if !self.overlay.is(&other.overlay) {
            compared += self.overlay.size() + other.overlay.size();
            self.overlay.merge(&other.overlay, world);
        }
        if !Rc::ptr_eq(&self.scope, &other.scope) {
            compared += self.scope.variables.size() + other.scope.variables.size() + other.scope.functions.size();
            self.scope_mut().merge(&other.scope);
        }
        if let Some((mine, theirs)) = self.stdout.as_mut().zip(other.stdout.as_ref()) {
            let marks = mine.marks() | theirs.marks();
            if !mine.is(theirs) {
                *mine = Stream::unknown("…");
            }
            mine.mark(marks);
        }
        if other.stdin.position() > self.stdin.position() {
            self.stdin = other.stdin.clone();
        }
        compared
    }
}
