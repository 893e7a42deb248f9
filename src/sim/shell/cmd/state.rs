//! What cmd knows at one moment, on one way through the call.

use std::rc::Rc;

use rpds::{List, RedBlackTreeMap};

use crate::model::value::Value;
use crate::sim::context::Start;
use crate::sim::programs::{Status, windows_variable};
use crate::sim::world::{Stream, World};

#[derive(Clone)]
pub struct State {
    /// What a program that it starts would begin with.
    pub start: Start,
    pub stdout: Stream,
    pub status: Status,
    pub flow: Flow,
    /// What `pushd` has left behind.
    pub earlier_folders: List<Value>,
    /// `%0` and the arguments, in a batch file.
    pub arguments: Rc<[Value]>,
    /// The variables of the `for` loops that are running.
    pub loop_variables: RedBlackTreeMap<char, Value>,
    /// Whether `!NAME!` is expanded.
    pub delays_expansion: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Normal,
    /// Goes on at this line.
    Goto(usize),
    Exit,
}

impl State {
    pub fn variable(&self, name: &str) -> Option<Value> {
        windows_variable(&name.to_uppercase(), |upper| self.start.variable(upper)).or_else(|| self.start.variable(name))
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.start.variables.insert_mut(name.to_uppercase(), (!value.is_empty()).then_some(value));
    }

    /// Whether the two differ in their status and their output at most.
    pub fn is_like(&self, other: &Self) -> bool {
        let (mine, theirs) = (&self.start, &other.start);
        self.flow == other.flow
            && mine.overlay.is(&theirs.overlay)
            && mine.cwd == theirs.cwd
            && self.arguments == other.arguments
            && (mine.variables.ptr_eq(&theirs.variables) || mine.variables == theirs.variables)
    }

    /// Comes to stand for `other` too.
    pub fn merge(&mut self, other: &Self, world: &World) {
        self.start.overlay.merge(&other.start.overlay, world);
        self.start.cwd = self.start.cwd.either(&other.start.cwd, "%CD%");
        for name in self.start.variables.clone().keys().chain(other.start.variables.keys()) {
            let [mine, theirs] = [&*self, other].map(|side| side.start.variables.get(name).cloned().flatten());
            if mine != theirs {
                let either = mine.unwrap_or_default().either(&theirs.unwrap_or_default(), &format!("%{name}%"));
                self.start.variables.insert_mut(name.clone(), Some(either));
            }
        }
        if self.status != other.status {
            self.status = Status::Unknown;
        }
        if !self.stdout.is(&other.stdout) {
            self.stdout = Value::unknown("$(cmd …)").marked(self.stdout.marks() | other.stdout.marks()).into();
        }
    }
}
