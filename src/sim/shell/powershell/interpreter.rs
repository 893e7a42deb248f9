//! The state of following a script, and the steps that every construct is built from.
//!
//! Where a condition cannot be decided, a statement goes both ways, so it takes one [`State`] and gives several.
//! An expression has one value, so the ways inside it are merged.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use regex::Regex;
use rpds::List;

use super::object::Object;
use super::state::State;
use crate::model::limits::{self, Limit};
use crate::model::marks::Marks;
use crate::model::value::Value;
use crate::sim::context::{Context, Start};
use crate::sim::programs::{Process, Status};
use crate::sim::world::{Sink, Stream, View, World};

pub type States = Vec<State>;

pub struct Interpreter<'c, 'w> {
    pub context: &'c mut Context<'w>,
    pub world: &'w World,
    /// What this PowerShell began with.
    pub start: Start,
    /// The ways that have left an expression by `throw`, `exit` or the like. Its statement picks them up.
    pub left: States,
    /// How many `try` blocks and traps are around the present statement.
    pub handlers: usize,
    /// Counts the things followed that may or may not have thrown an error.
    pub risks: usize,
    /// The files that have been read, each with the marks on its text.
    pub files_read: BTreeMap<PathBuf, Marks>,
    /// The file that `Test-Path` has just found, if an earlier program may have removed it.
    pub presumed: Option<PathBuf>,
    pub regexes: BTreeMap<(String, bool), Option<Rc<Regex>>>,
    pub has_syntax_error: bool,
    /// The mark on the lines that `Select-String` finds in listed files.
    pub search_mark: Option<Marks>,
    most_paths: usize,
}

impl<'c, 'w> Interpreter<'c, 'w> {
    pub fn new(context: &'c mut Context<'w>, start: Start) -> Self {
        Self {
            world: context.world,
            context,
            start,
            left: States::new(),
            handlers: 0,
            risks: 0,
            files_read: BTreeMap::new(),
            presumed: None,
            regexes: BTreeMap::new(),
            has_syntax_error: false,
            search_mark: None,
            most_paths: limits::PATHS,
        }
    }

    pub fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T, Limit>) -> Result<T, Limit> {
        self.context.descend()?;
        let result = run(self);
        self.context.ascend();
        result
    }

    pub fn stopped_by(&mut self, limit: Limit, state: State) -> States {
        self.context.trace.give_up(limit);
        vec![State { status: Status::Unknown, ..state }]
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
        let kept = self.joined(kept, |one, other| one.flow == other.flow && !one.goes_on());
        if kept.len() <= self.most_paths {
            return kept;
        }
        self.most_paths = (self.most_paths / 2).max(2);
        self.joined(kept, |one, other| one.flow == other.flow)
    }

    pub fn joined(&mut self, states: States, belong_together: impl Fn(&State, &State) -> bool) -> States {
        const COMPARISONS_PER_STEP: usize = 32;
        let mut kept = States::new();
        for state in states {
            let mut compared = state.size();
            match kept.iter_mut().find(|other| belong_together(other, &state)) {
                Some(_) if self.context.is_spent() => {}
                Some(twin) => {
                    compared += if twin.overlay.is(&state.overlay) { 0 } else { 4 * state.overlay.size() };
                    twin.merge(&state, self.world);
                }
                None => kept.push(state),
            }
            if let Err(limit) = self.context.spend_steps(compared / COMPARISONS_PER_STEP) {
                self.context.trace.give_up(limit);
            }
        }
        kept
    }

    /// Makes one state of the ways through a part of an expression.
    pub fn gather(&mut self, state: &mut State, ways: States) {
        let (going_on, mut left): (States, States) = ways.into_iter().partition(State::goes_on);
        if let Some(merged) = self.joined(going_on, |_, _| true).pop().or_else(|| left.pop()) {
            *state = merged;
        }
        self.left.extend(left);
    }

    /// Runs something that may or may not happen.
    pub fn perhaps<T>(
        &mut self,
        state: &mut State,
        run: impl FnOnce(&mut Self, &mut State) -> Result<T, Limit>,
    ) -> Result<T, Limit> {
        let mut taken = state.clone();
        let result = run(self, &mut taken)?;
        self.gather(state, vec![taken, state.clone()]);
        Ok(result)
    }

    /// Runs something, and gives what it puts out.
    pub fn capture(
        &mut self,
        state: &mut State,
        run: impl FnOnce(&mut Self, &mut State) -> Result<(), Limit>,
    ) -> Result<Vec<Object>, Limit> {
        let outer = state.output.replace(List::new());
        let result = run(self, state);
        let objects = state.take_output(outer);
        result.map(|()| objects)
    }

    /// Puts an object out, or each member of a list.
    pub fn emit(&mut self, state: &mut State, object: &Object) -> Result<(), Limit> {
        self.world.spend_bytes(object.bytes())?;
        match &mut state.output {
            Some(output) => object.items().iter().for_each(|item| output.push_front_mut(item.clone())),
            None => self.show(state, object.items())?,
        }
        Ok(())
    }

    pub fn show(&mut self, state: &mut State, objects: &[Object]) -> Result<(), Limit> {
        let text = self.stream_of(objects)?;
        if self.start.is_output_read {
            return state.shown.append(self.world, &text);
        }
        self.context.trace.arrive(&text, Sink::Model);
        Ok(())
    }

    /// Notes that an object was counted or tested, which shows none of its text.
    pub fn only_examine(&mut self, object: &Object) -> Result<(), Limit> {
        self.world.spend_bytes(object.bytes())?;
        self.context.trace.arrive(&object.text().into(), Sink::Nowhere);
        Ok(())
    }

    /// The objects as text, each on a line.
    pub fn stream_of(&self, objects: &[Object]) -> Result<Stream, Limit> {
        let mut whole = Stream::default();
        for run in objects.chunk_by(|a, b| !matches!(a, Object::Lines(_)) && !matches!(b, Object::Lines(_))) {
            let part = match run {
                [Object::Lines(lines)] => lines.clone(),
                _ => {
                    let lines: Vec<_> = run.iter().flat_map(Object::texts).map(|line| line.followed_by("\n")).collect();
                    let text = Value::join(&lines, "");
                    if run.iter().any(Object::is_doubt) { text.estimated() } else { text }.into()
                }
            };
            whole.append(self.world, &part)?;
        }
        Ok(whole)
    }

    /// The same objects, with the lines among them read.
    pub fn spread(&self, objects: Vec<Object>) -> Result<Vec<Object>, Limit> {
        let mut spread = Vec::with_capacity(objects.len());
        for object in objects {
            let Object::Lines(stream) = &object else {
                spread.push(object);
                continue;
            };
            let text = stream.read(self.world).unwrap_or_else(|_| self.rest_of(std::slice::from_ref(&object)));
            let mut lines = text.trim_start_matches('\u{feff}').lines();
            spread.extend(lines.by_ref().take(10 * limits::LOOP_TURNS).map(|line| text.derive(line).into()));
            let is_cut = lines.next().is_some();
            spread.extend(is_cut.then(|| self.rest_of(std::slice::from_ref(&object)).into()));
            if is_cut || text.certain().is_none() || (self.world.has_unseen_changes() && !stream.is_spelled_out()) {
                spread.push(Object::Doubt);
            }
            self.world.spend_bytes(limits::PART_BYTES * text.lines().take(10 * limits::LOOP_TURNS).count())?;
        }
        Ok(spread)
    }

    /// The one unknown value that stands for the rest of a list that is too long to follow.
    pub fn rest_of(&self, objects: &[Object]) -> Value {
        let mut rest = self.world.rest_of_listing("$_");
        objects.iter().for_each(|object| rest.push(&object.text().derive("")));
        rest
    }

    /// What a program begins with, if this shell starts it now.
    pub fn to_start(&self, state: &State) -> Start {
        Start {
            overlay: state.overlay.clone(),
            cwd: state.cwd.clone(),
            variables: state.environment.clone(),
            ..self.start.clone()
        }
    }

    pub fn view(&self, state: &State) -> View<'w> {
        View::new(self.world, state.overlay.clone())
    }

    /// Reads, writes or deletes under a cmdlet's name.
    pub fn act<T>(&mut self, state: &mut State, name: &str, act: impl FnOnce(&mut Process) -> T) -> T {
        let mut start = self.to_start(state);
        self.context.trace.set_actor(name.into(), state.cwd.clone());
        let result = self.context.with_process(name, &mut start, act);
        state.overlay = start.overlay;
        result
    }

    /// Notes that something happens here which is not followed.
    pub fn note_unseen_work(&mut self, state: &mut State, name: &str) {
        self.risks += 1;
        self.act(state, name, |process| process.note_unseen_work());
    }
}
