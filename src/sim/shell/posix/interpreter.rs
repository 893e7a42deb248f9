//! The state of following a script, and the steps that every construct is built from.
//!
//! Where a condition cannot be decided, the interpreter goes both ways, so each step takes one
//! [`State`] and gives several.

use super::parse;
use super::state::{Flow, State};
use crate::model::effect::Effect;
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::context::Context;
use crate::sim::programs::Status;
use crate::sim::world::{Sink, Stream, View, World};

pub type States = Vec<State>;

pub struct Interpreter<'c, 'w> {
    pub context: &'c mut Context<'w>,
    pub world: &'w World,
    most_paths: usize,
    /// How many conditions are being tested, in which a failure does not end the shell.
    pub conditions: usize,
}

impl<'c, 'w> Interpreter<'c, 'w> {
    pub fn new(context: &'c mut Context<'w>) -> Self {
        Self { world: context.world, context, most_paths: limits::PATHS, conditions: 0 }
    }

    /// Parses text and runs it in this shell.
    pub fn text(&mut self, state: State, text: &Value) -> States {
        if let Err(limit) = self.world.spend_bytes(text.len()) {
            return self.stopped_by(limit, state);
        }
        let (list, limit) = parse::parse(text, &self.world.budget.syntax_nodes);
        limit.into_iter().for_each(|limit| self.context.trace.give_up(limit));
        self.nested(state, |interpreter, state| interpreter.list(vec![state], &list))
    }

    pub fn stopped_by(&mut self, limit: Limit, state: State) -> States {
        self.context.trace.give_up(limit);
        vec![state.with_status(Status::Unknown)]
    }

    pub fn nested(&mut self, state: State, run: impl FnOnce(&mut Self, State) -> States) -> States {
        if let Err(limit) = self.context.descend() {
            return self.stopped_by(limit, state);
        }
        let states = run(self, state);
        self.context.ascend();
        states
    }

    /// Runs something whose variables, folder and `exit` stay its own.
    pub fn subshell(&mut self, mut state: State, run: impl FnOnce(&mut Self, State) -> States) -> States {
        let outer = state.scope.clone();
        if !outer.traps.is_empty() {
            state.scope_mut().traps = Default::default();
        }
        let mut ends = States::new();
        for end in run(self, state) {
            let (traps, status) = (end.scope.traps.clone(), end.status);
            let mut states = vec![State { flow: Flow::Normal, ..end }];
            for text in traps.values() {
                states = self.each(states, |interpreter, state| interpreter.text(state, text));
            }
            ends.extend(states.into_iter().map(|state| State {
                scope: outer.clone(),
                flow: Flow::Normal,
                status,
                ..state
            }));
        }
        self.merge_branches(ends)
    }

    /// Runs something in a subshell, and gives what it prints.
    pub fn capture(&mut self, state: &mut State, run: impl FnOnce(&mut Self, State) -> States) -> Stream {
        let inner = State { stdout: Some(Stream::default()), ..state.clone() };
        let ends = self.subshell(inner, |interpreter, inner| interpreter.nested(inner, run));
        let Some(end) = self.merged(ends) else { return Stream::default() };
        (state.overlay, state.status, state.stdin) = (end.overlay, end.status, end.stdin);
        end.stdout.unwrap_or_default()
    }

    /// Runs something on every way that has not left by `break`, `return` or `exit`.
    pub fn each(&mut self, states: States, mut run: impl FnMut(&mut Self, State) -> States) -> States {
        let mut next = States::new();
        for state in states {
            if state.flow == Flow::Normal {
                next.extend(run(self, state));
            } else {
                next.push(state);
            }
        }
        self.merge_branches(next)
    }

    /// Joins the ways that have come out alike, and all of a kind once there are too many.
    pub fn merge_branches(&mut self, states: States) -> States {
        if states.len() <= 1 {
            return states;
        }
        let kept = self.joined(states, State::is_like);
        if kept.len() <= self.most_paths {
            return kept;
        }
        // A call that forks this much will do so again, and each merge costs as much as the state is large.
        self.most_paths = (self.most_paths / 2).max(2);
        self.joined(kept, |one, other| one.flow == other.flow)
    }

    pub fn joined(&mut self, states: States, belong_together: impl Fn(&State, &State) -> bool) -> States {
        let mut kept = States::new();
        for state in states {
            match kept.iter_mut().find(|other| belong_together(other, &state)) {
                Some(twin) => self.absorb(twin, &state),
                None => kept.push(state),
            }
        }
        kept
    }

    pub fn merged(&mut self, states: States) -> Option<State> {
        states.into_iter().reduce(|mut all, state| {
            self.absorb(&mut all, &state);
            all
        })
    }

    pub fn absorb(&mut self, state: &mut State, other: &State) {
        const COMPARISONS_PER_STEP: usize = 8;
        if !self.context.is_spent()
            && let Err(limit) = self.context.spend_steps(state.merge(other, self.world) / COMPARISONS_PER_STEP)
        {
            self.context.trace.give_up(limit);
        }
    }

    pub fn view(&self, state: &State) -> View<'w> {
        View::new(self.world, state.overlay.clone())
    }

    pub fn record(&mut self, state: &mut State, effect: Effect) {
        let mut view = self.view(state);
        self.context.trace.record(&mut view, effect);
        state.overlay = view.overlay;
    }

    pub fn print(&mut self, state: &mut State, output: &Stream) -> Result<(), Limit> {
        if state.stdout.is_none() {
            self.context.trace.arrive(output, Sink::Model);
        }
        state.stdout.as_mut().map_or(Ok(()), |stdout| stdout.append(self.world, output))
    }
}
