//! What all the shells of one call share, and how one of them starts a program or another shell.
//!
//! A dialect is a [`FrontEnd`]. It is given a [`Script`] and a [`Start`], records effects as it
//! follows the script, and gives one [`End`] for each way that the script can finish.

use std::rc::Rc;

use rpds::RedBlackTreeMap;

use super::programs::process::{Process, Status};
use super::world::{Overlay, Stream, Trace, View, World};
use crate::model::credentials::secrets;
use crate::model::dialect::Dialect;
use crate::model::effect::Machine;
use crate::model::limits::{self, Limit};
use crate::model::marks::Marks;
use crate::model::value::Value;
use crate::platform::places;

pub type FrontEnd = fn(&mut Context, &Script, Start) -> Vec<End>;

/// The ways to start something. They are handed in, so that this file imports no dialect.
#[derive(Clone, Copy)]
pub struct Launchers {
    pub script: FrontEnd,
    pub program: fn(&mut Context, &[Value], Start) -> Vec<End>,
}

pub struct Context<'w> {
    pub world: &'w World,
    pub trace: Trace,
    /// The programs that the policy says just run their arguments.
    pub wrappers: &'w [String],
    launchers: Launchers,
    depth: usize,
}

/// Text for a new shell.
#[derive(Clone)]
pub struct Script {
    pub dialect: Dialect,
    pub text: Value,
    /// The script's own name, and then its arguments.
    pub arguments: Vec<Value>,
    pub exits_on_error: bool,
}

/// What a new process begins with.
#[derive(Clone, Default)]
pub struct Start {
    pub overlay: Overlay,
    pub cwd: Value,
    pub stdin: Stream,
    /// How its environment differs from the hook's own. `None` takes a variable away.
    pub variables: RedBlackTreeMap<String, Option<Value>>,
    /// The container or host that it runs on, whose files are not ours.
    pub elsewhere: Option<Rc<Machine>>,
    /// Whether anything will read what it prints.
    pub is_output_read: bool,
}

/// What a process leaves behind.
#[derive(Clone)]
pub struct End {
    pub overlay: Overlay,
    pub status: Status,
    pub stdout: Stream,
}

impl Start {
    pub fn variable(&self, name: &str) -> Option<Value> {
        match self.variables.get(name) {
            Some(changed) => changed.clone(),
            None if self.elsewhere.is_some() => None,
            None => inherited_variable(name),
        }
    }

    /// The end of a process that was not followed.
    pub fn into_unknown_end(self) -> End {
        End { overlay: self.overlay, status: Status::Unknown, stdout: Stream::unknown("…") }
    }
}

/// A variable of the hook's own environment, which the client also gives to its shell.
pub fn inherited_variable(name: &str) -> Option<Value> {
    if name.is_empty() || name.contains(['=', '\0']) {
        return None;
    }
    let value = match std::env::var_os(name) {
        Some(value) => Value::from_bytes(value.as_encoded_bytes()),
        // On Windows a shell sets it for itself.
        None if name == "HOME" => Value::from_path(places::home()?),
        None => return None,
    };
    Some(if secrets::in_variable(name, &value).is_empty() { value } else { value.marked(Marks::ENVIRONMENT) })
}

impl<'w> Context<'w> {
    pub fn new(world: &'w World, wrappers: &'w [String], launchers: Launchers) -> Self {
        Self { world, trace: Trace::default(), wrappers, launchers, depth: 0 }
    }

    /// A way to carry on at this depth while a program has the trace.
    pub fn resumer(&self) -> impl Fn(Trace) -> Self + use<'w> {
        let Self { world, wrappers, launchers, depth, .. } = *self;
        move |trace| Self { world, trace, wrappers, launchers, depth }
    }

    /// Starts a shell of any dialect.
    pub fn run_script(&mut self, script: &Script, start: Start) -> Vec<End> {
        let run = self.launchers.script;
        self.one_level_down(start, |context, start| run(context, script, start))
    }

    /// Starts a native program, and all that the program starts in turn.
    pub fn run_program(&mut self, words: &[Value], start: Start) -> Vec<End> {
        let run = self.launchers.program;
        self.one_level_down(start, |context, start| run(context, words, start))
    }

    fn one_level_down(&mut self, start: Start, run: impl FnOnce(&mut Self, Start) -> Vec<End>) -> Vec<End> {
        if let Err(limit) = self.descend() {
            self.trace.give_up(limit);
            return vec![start.into_unknown_end()];
        }
        let ends = run(self, start);
        self.ascend();
        ends
    }

    /// Lends a [`Process`] to a shell's own command, so that it can read, write and delete as programs do.
    /// Its changes are laid over `start`.
    pub fn with_process<T>(&mut self, name: &str, start: &mut Start, act: impl FnOnce(&mut Process) -> T) -> T {
        let mut view = View::new(self.world, start.overlay.clone());
        let result = act(&mut Process {
            name,
            args: &[],
            cwd: start.cwd.clone(),
            stdin: start.stdin.clone(),
            stdout: Stream::default(),
            nested: Vec::new(),
            view: &mut view,
            elsewhere: start.elsewhere.as_deref(),
            environment: &|name| start.variable(name),
            trace: &mut self.trace,
            waiter: None,
        });
        start.overlay = view.overlay;
        result
    }

    /// Enters a construct inside another. After a success the caller must call [`Self::ascend`].
    pub fn descend(&mut self) -> Result<(), Limit> {
        if self.depth >= limits::NESTING {
            return Err(Limit::Nesting);
        }
        self.depth += 1;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    pub fn spend_steps(&self, steps: usize) -> Result<(), Limit> {
        let spent = self.world.budget.steps.spend(steps);
        match () {
            () if self.trace.is_full() => Err(Limit::Effects),
            () if self.is_spent() => Err(Limit::Steps),
            () => spent,
        }
    }

    pub fn steps_taken(&self) -> usize {
        limits::STEPS - self.world.budget.steps.left()
    }

    /// Whether nothing more of the call can be followed.
    pub fn is_spent(&self) -> bool {
        self.world.budget.steps.left() == 0 || self.trace.is_full()
    }
}
