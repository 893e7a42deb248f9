//! The state of following a script, and the steps that every construct is built from.
//!
//! Where a condition cannot be decided, the interpreter goes both ways, so each step takes one
//! [`State`] and gives several.

use super::parse;
use super::scope::Shell;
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
    pub position: Position,
    /// Set once zsh would have done something otherwise than bash.
    pub dialects_differ: bool,
}

/// What encloses the command that is being followed, in one shell.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// The conditions that are being tested, in which a failure does not end the shell.
    pub conditions: usize,
    /// The loops that `break` is sure to leave.
    pub loops: usize,
    /// There is a loop outside the present function or subshell. Shells differ on whether `break` sees it.
    pub has_outer_loop: bool,
    /// In a function or a sourced file.
    pub can_return: bool,
}

impl Position {
    pub fn behind_a_boundary(self) -> Self {
        Self { loops: 0, has_outer_loop: self.has_outer_loop || self.loops > 0, ..self }
    }
}

impl<'c, 'w> Interpreter<'c, 'w> {
    pub fn new(context: &'c mut Context<'w>) -> Self {
        let (world, position) = (context.world, Position::default());
        Self { world, context, most_paths: limits::PATHS, position, dialects_differ: false }
    }

    pub fn at<T>(&mut self, position: Position, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.position, position);
        let result = run(self);
        self.position = outer;
        result
    }

    /// Notes that zsh does what comes now in another way, in case the shell is zsh.
    pub fn note_zsh_differs(&mut self, state: &State) {
        self.dialects_differ |= state.scope.flags.shell == Shell::BashOrZsh;
    }

    /// Notes that the shell does something here which is not followed.
    pub fn note_unseen_work(&mut self, state: &mut State) {
        self.record(state, Effect::Unseen { program: state.scope.name.clone(), folder: state.scope.cwd.clone() });
    }

    /// Parses text and runs it in this shell.
    pub fn text(&mut self, mut state: State, text: &Value) -> States {
        if let Err(limit) = self.world.spend_bytes(text.len()) {
            return self.stopped_by(limit, state);
        }
        let parsed = parse::parse(text, state.scope.flags.is_zsh(), &self.world.budget.syntax_nodes);
        if let Some(limit) = parsed.limit {
            self.context.trace.give_up(limit);
        }
        if parsed.has_error || parsed.has_zsh_syntax {
            self.note_zsh_differs(&state);
        }
        // Where the shell may be zsh, its reading decides whether the text is understood.
        if parsed.has_error && state.scope.flags.shell != Shell::BashOrZsh {
            self.note_unseen_work(&mut state);
        }
        let list = parsed.list;
        if list.is_empty() {
            return vec![state.with_status(Status::Success)];
        }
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
        let (outer, may_have_exited) = (state.scope.clone(), std::mem::take(&mut state.may_have_exited));
        if !outer.traps.is_empty() {
            state.scope_mut().traps = Default::default();
        }
        let mut ends = States::new();
        for end in self.at(self.position.behind_a_boundary(), |interpreter| run(interpreter, state)) {
            let after_traps = self.run_traps(end);
            ends.extend(after_traps.into_iter().map(|end| {
                let end = if end.may_have_exited { end.clone().with_status(end.status.or_failure()) } else { end };
                State { scope: outer.clone(), flow: Flow::Normal, may_have_exited, ..end }
            }));
        }
        self.merge_branches(ends)
    }

    /// Any signal may come, so every trap is taken to run as the shell ends.
    fn run_traps(&mut self, end: State) -> States {
        let (traps, status, code) = (end.scope.traps.clone(), end.status, end.code);
        let mut states = vec![State { flow: Flow::Normal, ..end }];
        for text in traps.values().flatten() {
            let mut next = States::new();
            for state in states {
                let seen = if state.may_have_exited { status.or_failure() } else { status };
                for after in self.text(state.with_status(seen), text) {
                    // A trap that exits has the last word on the status.
                    let may_have_exited =
                        after.may_have_exited || after.flow == Flow::Exit || after.status != Status::Success;
                    let status = if after.flow == Flow::Exit { Status::Unknown } else { status };
                    next.push(State { flow: Flow::Normal, status, code, may_have_exited, ..after });
                }
            }
            states = self.merge_branches(next);
        }
        states
    }

    /// Runs something in a subshell, and gives what it prints.
    pub fn capture(&mut self, state: &mut State, run: impl FnOnce(&mut Self, State) -> States) -> Stream {
        let inner = State { stdout: Some(Stream::default()), ..state.clone() };
        let ends = self.subshell(inner, |interpreter, inner| interpreter.nested(inner, run));
        let Some(end) = self.merged(ends) else { return Stream::default() };
        (state.overlay, state.status, state.stdin) = (end.overlay, end.status, end.stdin);
        state.code = end.code;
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
        // The ways that have left run nothing more for now, so they are the cheapest to blur.
        let kept = self.joined(kept, |one, other| one.flow == other.flow && one.flow != Flow::Normal);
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
        self.context.trace.set_actor(state.scope.name.clone(), state.scope.cwd.clone());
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
