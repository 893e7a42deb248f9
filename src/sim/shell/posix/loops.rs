//! `for`, `while` and `until`.

use super::control::split;
use super::interpreter::{Interpreter, States};
use super::state::{Flow, State};
use super::syntax::{List, Word};
use crate::model::limits::{self, Limit};
use crate::sim::programs::Status;
use crate::sim::world::{Overlay, Stream};

/// Turns of a loop that may end at any time. The second sees what the first has done.
const UNDECIDED_TURNS: usize = 2;
/// Turns of a loop that goes on for certain and reads no input.
const DECIDED_TURNS: usize = 32;

impl Interpreter<'_, '_> {
    /// Runs the body once. The ways that leave the loop go to `ends`, and the others are given back.
    fn turn(&mut self, states: States, body: &List, ends: &mut States) -> States {
        let mut again = States::new();
        for mut state in self.list(states, body) {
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

    /// Whether a long run of turns has changed no file, so that one more with an unknown value can stand for the rest.
    pub(super) fn is_idle(&self, turns: usize, start: &Overlay, states: &States) -> bool {
        let is_long =
            turns >= limits::LOOP_TURNS || (turns >= UNDECIDED_TURNS && self.context.steps_taken() > limits::STEPS / 4);
        is_long && states.iter().all(|state| state.overlay.is(start))
    }

    pub(super) fn for_loop(
        &mut self,
        mut state: State,
        name: &str,
        words: Option<&[Word]>,
        body: &List,
    ) -> Result<States, Limit> {
        let items = match words {
            Some(words) => self.words(&mut state, words)?,
            None => state.scope.arguments.to_vec(),
        };
        let start = state.overlay.clone();
        let (mut states, mut ends) = (vec![state.with_status(Status::Success)], States::new());
        for (turns, item) in items.into_iter().enumerate() {
            self.context.spend_steps(1)?;
            let is_idle = self.is_idle(turns, &start, &states);
            let item = if is_idle { self.world.rest_of_listing(&format!("${name}")) } else { item };
            states.iter_mut().for_each(|state| state.scope_mut().set(name, item.clone()));
            states = self.turn(states, body, &mut ends);
            if is_idle || states.is_empty() {
                break;
            }
        }
        ends.extend(states);
        Ok(self.merge_branches(ends))
    }

    pub(super) fn while_loop(&mut self, state: State, is_until: bool, condition: &List, body: &List) -> States {
        let start = state.overlay.clone();
        let (mut states, mut ends) = (vec![state], States::new());
        let (mut turns, mut undecided, mut without_input) = (0, 0, 0);
        while !states.is_empty()
            && undecided < UNDECIDED_TURNS
            && without_input < DECIDED_TURNS
            && !self.context.is_spent()
        {
            let is_last = without_input + 1 == DECIDED_TURNS;
            if self.is_idle(turns, &start, &states) {
                let rest = Stream::from(self.world.rest_of_listing("$(read)"));
                states.iter_mut().for_each(|state| state.stdin = rest.clone().into());
                undecided = UNDECIDED_TURNS;
            }
            let before = states.clone();
            let tested = self.as_condition(|interpreter| interpreter.list(states, condition));
            let (taken, others) = split(tested, if is_until { Status::Failure } else { Status::Success });
            let has_read = taken
                .iter()
                .any(|state| before.iter().all(|earlier| state.stdin.position() > earlier.stdin.position()));
            undecided += usize::from(!others.is_empty() && !has_read);
            without_input += usize::from(!has_read);
            turns += 1;
            ends.extend(others.into_iter().map(|state| state.with_status(Status::Success)));
            states = self.turn(taken, body, &mut ends);
            // What the turns that are not followed would change is no longer known.
            for (state, earlier) in states.iter_mut().zip(&before).filter(|_| is_last) {
                self.absorb(state, earlier);
            }
            ends.extend(states.extract_if(.., |state| before.iter().any(|earlier| earlier.is_like(state))));
        }
        ends.extend(states);
        self.merge_branches(ends)
    }
}
