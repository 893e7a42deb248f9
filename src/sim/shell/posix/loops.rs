//! `for`, `while`, `until` and zsh's `repeat`.
//!
//! A loop is followed turn by turn to its end. Where the end cannot be told or is too far, the values
//! that change from turn to turn become unknown, and one turn with those stands for all the rest.

use std::cell::Cell;

use super::control::split;
use super::interpreter::{Interpreter, Position, States};
use super::state::{Flow, State};
use super::syntax::{List, Word};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::programs::Status;
use crate::sim::world::{Overlay, Stream};

/// Turns that are followed one by one, of a loop that its body may leave at any time.
const TURNS_WITH_AN_EXIT: usize = 8;
/// The same, of a loop that changes files and no variable.
const TURNS_WITHOUT_A_COUNTER: usize = 32;
/// Turns in which the changing values must have become unknown. Each makes at least one more so.
const WIDENING_TURNS: usize = 12;

impl Interpreter<'_, '_> {
    /// Runs a list as part of a loop. The ways that leave the loop go to `ends`, and the others are given back.
    fn in_loop(&mut self, states: States, list: &List, ends: &mut States) -> States {
        let position = Position { loops: self.position.loops + 1, ..self.position };
        let mut again = States::new();
        for mut state in self.at(position, |interpreter| interpreter.list(states, list)) {
            let (flow, stays) = match state.flow {
                Flow::Normal | Flow::Continue(..=1) => (Flow::Normal, true),
                Flow::Break(..=1) => (Flow::Normal, false),
                Flow::Break(loops) => (Flow::Break(loops - 1), false),
                Flow::Continue(loops) => (Flow::Continue(loops - 1), false),
                other => (other, false),
            };
            state.flow = flow;
            if stays { &mut again } else { &mut *ends }.push(state);
        }
        *ends = self.merge_branches(std::mem::take(ends));
        self.merge_branches(again)
    }

    fn is_long(&self, turns: usize) -> bool {
        let is_costly =
            self.context.steps_taken() > limits::STEPS / 4 || self.context.trace.steps.len() > limits::EFFECTS / 2;
        turns >= limits::LOOP_TURNS || (turns >= 2 && is_costly)
    }

    /// Whether a long run of turns has changed no file, so that one more with an unknown value can stand for the rest.
    pub(super) fn is_idle(&self, turns: usize, start: &Overlay, states: &States) -> bool {
        self.is_long(turns) && states.iter().all(|state| state.overlay.is(start))
    }

    /// Runs `turn` until the values at its start stand for those of every later turn, and gives the states after it.
    fn any_number_of_turns(&mut self, states: States, mut turn: impl FnMut(&mut Self, State) -> States) -> States {
        let mut after_all = States::new();
        for mut start in states {
            for round in 1..=WIDENING_TURNS {
                let mut after = turn(self, start.clone());
                let mut is_widened = false;
                for state in &after {
                    is_widened |= self.widen(&mut start, state);
                }
                let Some(last) = after.last_mut() else { break };
                if is_widened && round == WIDENING_TURNS {
                    self.note_unseen_work(last);
                }
                (start.overlay, start.stdin) = (last.overlay.clone(), last.stdin.clone());
                (start.status, start.stdout) = (Status::Unknown, last.stdout.clone());
                start.may_have_exited |= last.may_have_exited;
                if !is_widened || round == WIDENING_TURNS {
                    after_all.extend(after);
                    break;
                }
            }
        }
        self.merge_branches(after_all)
    }

    /// Makes the values of `state` stand for those of `other` too, and says whether they did not already.
    fn widen(&mut self, state: &mut State, other: &State) -> bool {
        const VARIABLES_PER_STEP: usize = 16;
        if let Err(limit) = self.context.spend_steps(other.scope.variables.size() / VARIABLES_PER_STEP) {
            self.context.trace.give_up(limit);
            return false;
        }
        state.scope_mut().merge(&other.scope)
    }

    pub(super) fn for_loop(
        &mut self,
        mut state: State,
        names: &[String],
        words: Option<&[Word]>,
        body: &List,
    ) -> Result<States, Limit> {
        let estimates = self.world.estimates_made();
        let mut items = match words {
            Some(words) => self.words(&mut state, words)?,
            None => state.scope.arguments.to_vec(),
        };
        let is_estimate = self.world.estimates_made() != estimates;
        let skipped = state.clone().with_status(Status::Success);
        if items.is_empty() && !is_estimate {
            return Ok(vec![skipped]);
        }
        let may_be_empty = items.is_empty();
        if may_be_empty {
            // An earlier program may have made files for the list, and no existing file is one of them.
            items.push(Value::fresh().listed());
        }
        let (mut states, mut ends) = (vec![state], States::new());
        for (turns, items) in items.chunks(names.len().max(1)).enumerate() {
            self.context.spend_steps(1)?;
            let is_idle = self.is_idle(turns, &skipped.overlay, &states);
            for (index, name) in names.iter().enumerate() {
                let item = if is_idle {
                    Some(self.world.rest_of_listing(&format!("${name}")))
                } else {
                    items.get(index).cloned()
                };
                states.iter_mut().for_each(|state| state.scope_mut().set(name, item.clone().unwrap_or_default()));
            }
            states = if is_idle || !items.iter().all(Value::is_known) {
                self.unknown_turns(states, body, &mut ends)
            } else {
                self.in_loop(states, body, &mut ends)
            };
            if is_idle || states.is_empty() {
                break;
            }
        }
        if may_be_empty || (is_estimate && states.is_empty()) {
            ends.push(skipped);
        }
        ends.extend(states);
        Ok(self.merge_branches(ends))
    }

    /// Runs a body for a value that may stand for no item, or for many.
    fn unknown_turns(&mut self, states: States, body: &List, ends: &mut States) -> States {
        let skipped: States = states.iter().map(|state| state.clone().with_status(Status::Unknown)).collect();
        let mut after =
            self.any_number_of_turns(states, |interpreter, state| interpreter.in_loop(vec![state], body, ends));
        after.extend(skipped);
        self.merge_branches(after)
    }

    pub(super) fn repeat_loop(&mut self, mut state: State, count: &Word, body: &List) -> Result<States, Limit> {
        let count = self.arithmetic(&mut state, count)?;
        let (mut states, mut ends) = (vec![state.with_status(Status::Success)], States::new());
        let mut turns = 0;
        while !states.is_empty() && count.is_none_or(|count| (turns as i64) < count) {
            self.context.spend_steps(1)?;
            if count.is_none() || self.is_long(turns) {
                states = self.unknown_turns(states, body, &mut ends);
                break;
            }
            states = self.in_loop(states, body, &mut ends);
            turns += 1;
        }
        ends.extend(states);
        Ok(self.merge_branches(ends))
    }

    pub(super) fn while_loop(
        &mut self,
        state: State,
        is_until: bool,
        condition: &List,
        body: &List,
        step: &List,
    ) -> States {
        let (is_first, is_undecided) = (Cell::new(true), Cell::new(false));
        let turn = |interpreter: &mut Self, states: States, ends: &mut States| {
            // A loop ends with the status of its last turn.
            let went_well =
                is_first.take() || (step.is_empty() && states.iter().all(|state| state.status == Status::Success));
            let tested = interpreter.as_condition(|interpreter| interpreter.in_loop(states, condition, ends));
            let (taken, others) = split(tested, if is_until { Status::Failure } else { Status::Success });
            is_undecided.set(!taken.is_empty() && !others.is_empty());
            let status = if went_well { Status::Success } else { Status::Unknown };
            ends.extend(others.into_iter().map(|state| state.with_status(status)));
            let after = interpreter.in_loop(taken, body, ends);
            interpreter.as_condition(|interpreter| interpreter.list(after, step))
        };
        let start = state.overlay.clone();
        let (mut states, mut ends) = (vec![state], States::new());
        let mut count = TurnCount::default();
        while !states.is_empty() && !self.context.is_spent() {
            if count.reading > 0 && self.is_idle(count.reading, &start, &states) {
                let rest = Stream::from(self.world.rest_of_listing("$(read)"));
                states.iter_mut().for_each(|state| state.stdin = rest.clone().into());
                count.is_open_ended = true;
            } else if count.without_a_counter >= TURNS_WITHOUT_A_COUNTER {
                // Only the files can end this loop, and what further turns do to them is not followed.
                states.iter_mut().for_each(|state| self.note_unseen_work(state));
                count.is_open_ended = true;
            }
            if count.is_open_ended || count.with_an_exit >= TURNS_WITH_AN_EXIT || self.is_long(count.not_reading) {
                states =
                    self.any_number_of_turns(states, |interpreter, state| turn(interpreter, vec![state], &mut ends));
                break;
            }
            let (before, mut left) = (states.clone(), States::new());
            states = turn(self, states, &mut left);
            let position = |states: &States| states.iter().map(|state| state.stdin.position()).max();
            if position(&states) > position(&before) {
                count.reading += 1;
            } else {
                count.not_reading += 1;
                count.is_open_ended = is_undecided.get();
                count.with_an_exit += usize::from(!left.is_empty());
                let keeps_values =
                    states.iter().all(|state| before.iter().any(|earlier| !self.widen(&mut earlier.clone(), state)));
                let keeps_files =
                    states.iter().all(|state| before.iter().any(|earlier| earlier.overlay.is(&state.overlay)));
                count.without_a_counter += usize::from(keeps_values);
                // The second turn sees the status of the first, and later ones see nothing new.
                if keeps_values && keeps_files && count.not_reading > 1 {
                    ends.extend(left);
                    break;
                }
            }
            ends.extend(left);
            ends = self.merge_branches(ends);
        }
        // A loop with no way out in sight is taken to have one, so that what follows it is still judged.
        if !ends.iter().any(|state| state.flow == Flow::Normal) {
            ends.extend(states.into_iter().map(|state| state.with_status(Status::Unknown)));
        }
        self.merge_branches(ends)
    }
}

/// The turns of a `while` loop so far, by what each did.
#[derive(Default)]
struct TurnCount {
    /// They took input, which is sure to run out.
    reading: usize,
    not_reading: usize,
    with_an_exit: usize,
    without_a_counter: usize,
    /// The number of further turns cannot be told.
    is_open_ended: bool,
}
