//! Loops and `switch`. A loop is followed turn by turn, and one whose end cannot be told is finished with unknown values.

use super::interpreter::{Interpreter, States};
use super::object::Object;
use super::state::{Flow, State};
use super::syntax::{Block, Expr, Label, Loop, Statement, Switch, Variable};
use crate::model::limits::{self, Limit};
use crate::sim::world::Overlay;

/// Turns that are followed as they are while a loop may end at each of them.
const UNDECIDED_TURNS: usize = 2;
/// Turns after that, in which each variable that changes becomes unknown.
const BLURRED_TURNS: usize = 3;

/// Goes through a list, and cuts it short once that has gone on for long without changing a file.
pub struct Turns<'l> {
    items: &'l [Object],
    taken: usize,
    overlay: Overlay,
    /// Whether a turn may not happen at all.
    pub has_doubt: bool,
    /// A turn is so cheap that many more of them are followed.
    is_inert: bool,
}

impl<'l> Turns<'l> {
    pub fn new(items: &'l [Object], state: &State, is_inert: bool) -> Self {
        let has_doubt = items.iter().any(|item| item.is_doubt() || item.is_unknown());
        Self { items, taken: 0, overlay: state.overlay.clone(), has_doubt, is_inert }
    }

    pub fn next(&mut self, shell: &Interpreter, state: &State) -> Option<Object> {
        self.items = &self.items[self.items.iter().take_while(|item| item.is_doubt()).count()..];
        let (first, rest) = self.items.split_first()?;
        let is_affordable = self.is_inert && shell.context.steps_taken() < limits::STEPS / 2;
        if self.taken >= limits::LOOP_TURNS && !is_affordable && state.overlay.is(&self.overlay) {
            self.has_doubt = true;
            return Some(shell.rest_of(std::mem::take(&mut self.items)).into());
        }
        (self.items, self.taken) = (rest, self.taken + 1);
        Some(first.clone())
    }
}

/// Sorts the ways out of a loop's body: those that leave the loop go to `ends`, and the others are given back.
fn after_turn(ways: States, label: &Label, ends: &mut States) -> States {
    let mut going_on = States::new();
    for way in ways {
        match &way.flow {
            Flow::Normal => going_on.push(way),
            Flow::Continue(to) if to.is_none() || to == label => going_on.push(way.with_flow(Flow::Normal)),
            Flow::Break(to) if to.is_none() || to == label => ends.push(way.with_flow(Flow::Normal)),
            _ => ends.push(way),
        }
    }
    going_on
}

impl Interpreter<'_, '_> {
    pub(super) fn repeat(&mut self, state: State, whole: &Loop) -> Result<States, Limit> {
        let (mut ways, mut ends) = (self.block(vec![state], whole.start.as_slice()), States::new());
        let (mut undecided, mut blurred) = (0, 0);
        for turn in 0.. {
            self.context.spend_steps(1)?;
            let (mut entering, mut leaving) = (States::new(), States::new());
            for way in ways {
                match whole.condition.as_ref().filter(|_| turn > 0 || !whole.runs_body_first) {
                    None => entering.push(way),
                    Some(condition) => {
                        let (holds, fails) = self.decide(way, condition)?;
                        let (enters, leaves) = if whole.is_until { (fails, holds) } else { (holds, fails) };
                        entering.extend(enters);
                        leaving.extend(leaves);
                    }
                }
            }
            let before = entering.clone();
            let body = self.block(entering, &whole.body);
            ways = self.block(after_turn(body, &whole.label, &mut leaving), whole.step.as_slice());
            undecided += usize::from(!leaving.is_empty());
            ends = self.merge_branches(ends.into_iter().chain(leaving).collect());
            if ways.is_empty() {
                break;
            } else if undecided >= UNDECIDED_TURNS || turn >= limits::LOOP_TURNS {
                blurred += 1;
                ways = self.joined(ways.into_iter().chain(before).collect(), |one, other| one.flow == other.flow);
            }
            if blurred > BLURRED_TURNS {
                ends.extend(ways);
                break;
            }
        }
        Ok(self.merge_branches(ends))
    }

    pub(super) fn for_each(
        &mut self,
        mut state: State,
        label: &Label,
        variable: &Variable,
        items: &Statement,
        body: &Block,
    ) -> Result<States, Limit> {
        let list = self.value_of(&mut state, items)?;
        let items = if list == Object::Null { &[] } else { list.items() };
        self.each_turn(state, items, label, |shell, mut way, item| {
            shell.set_variable(&mut way, variable, item.clone());
            Ok(shell.block(vec![way], body))
        })
    }

    fn each_turn(
        &mut self,
        state: State,
        items: &[Object],
        label: &Label,
        run: impl Fn(&mut Self, State, &Object) -> Result<States, Limit>,
    ) -> Result<States, Limit> {
        let mut turns = Turns::new(items, &state, false);
        let (mut ways, mut ends) = (vec![state.clone()], States::new());
        while let Some(item) = ways.first().and_then(|way| turns.next(self, way)) {
            self.context.spend_steps(1)?;
            let mut next = States::new();
            for way in ways {
                next.extend(if way.goes_on() { run(self, way, &item)? } else { vec![way] });
            }
            ways = self.merge_branches(after_turn(next, label, &mut ends));
            ends = self.merge_branches(ends);
        }
        ends.extend(ways);
        ends.extend(turns.has_doubt.then_some(state));
        Ok(self.merge_branches(ends))
    }

    pub(super) fn switch(&mut self, mut state: State, switch: &Switch) -> Result<States, Limit> {
        let (subject, outer) = (self.value_of(&mut state, &switch.subject)?, state.find("_").cloned());
        let mut ends =
            self.each_turn(state, subject.items(), &switch.label, |shell, way, item| shell.arms(way, switch, item))?;
        ends.iter_mut().for_each(|end| end.set("_", outer.clone().unwrap_or(Object::Null)));
        Ok(ends)
    }

    /// Every arm that matches runs, and the default runs where none has.
    fn arms(&mut self, mut state: State, switch: &Switch, item: &Object) -> Result<States, Limit> {
        state.set("_", item.clone());
        let (mut unmatched, mut matched) = (vec![state], States::new());
        for (pattern, body) in &switch.arms {
            let mut entering = States::new();
            for ways in [&mut unmatched, &mut matched] {
                for mut way in std::mem::take(ways) {
                    let holds =
                        if way.goes_on() { self.arm_matches(&mut way, switch, pattern, item)? } else { Some(false) };
                    entering.extend((holds != Some(false)).then(|| way.clone()));
                    ways.extend((holds != Some(true)).then_some(way));
                }
            }
            matched.extend(self.block(entering, body));
            matched = self.merge_branches(matched);
        }
        matched.extend(self.block(unmatched, &switch.default));
        Ok(matched)
    }

    fn arm_matches(
        &mut self,
        state: &mut State,
        switch: &Switch,
        pattern: &Expr,
        item: &Object,
    ) -> Result<Option<bool>, Limit> {
        Ok(match self.evaluate(state, pattern)? {
            Object::Block(test) => self.result_for(state, &test, item)?.truth(),
            pattern => self.operate(state, switch.test, &item.text().into(), &pattern)?.truth(),
        })
    }
}
