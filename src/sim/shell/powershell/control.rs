//! Blocks, conditions and the handling of errors.

use rpds::List;

use super::interpreter::{Interpreter, States};
use super::object::Object;
use super::state::{Flow, State};
use super::syntax::{Block, Joint, Leaving, Pipeline, Statement};
use crate::model::limits::Limit;
use crate::sim::programs::Status;

impl Interpreter<'_, '_> {
    pub(super) fn block(&mut self, mut states: States, block: &[Statement]) -> States {
        let traps: Vec<_> =
            block.iter().filter_map(|own| if let Statement::Trap(trap) = own { Some(trap) } else { None }).collect();
        self.handlers += traps.len();
        for statement in block {
            if self.context.is_spent() {
                break;
            }
            let mut next = States::new();
            for state in states {
                next.extend(if state.goes_on() { self.statement(state, statement) } else { vec![state] });
            }
            states = self.merge_branches(next);
            if !traps.is_empty() {
                states = self.trapped(states, &traps);
            }
        }
        self.handlers -= traps.len();
        states
    }

    pub(super) fn statement(&mut self, state: State, statement: &Statement) -> States {
        let (before, left, risks) = (state.clone(), self.left.len(), self.risks);
        let followed = self.context.spend_steps(1).and_then(|()| self.nested(|shell| shell.follow(state, statement)));
        let mut ways = followed.unwrap_or_else(|limit| self.stopped_by(limit, before.clone()));
        // An error that cannot be foreseen is followed only where something would handle it.
        if self.handlers > 0 && self.risks != risks {
            let thrown: States = ways.iter().filter(|way| way.goes_on()).cloned().collect();
            ways.extend(thrown.into_iter().map(|way| way.with_flow(Flow::Throw)));
        }
        ways.extend(self.left.drain(left..).map(|way| State { output: before.output.clone(), ..way }));
        ways
    }

    fn follow(&mut self, mut state: State, statement: &Statement) -> Result<States, Limit> {
        match statement {
            Statement::Chain(first, rest) => return self.chain(state, first, rest),
            Statement::Assign { target, operator, value } => {
                let mut ways = States::new();
                for (mut way, value) in self.values(state, value)? {
                    if way.goes_on() {
                        self.assign_with(&mut way, target, *operator, value)?;
                    }
                    ways.push(way);
                }
                return Ok(ways);
            }
            Statement::If { branches, otherwise } => return self.conditional(state, branches, otherwise),
            Statement::Loop(whole) => return self.repeat(state, whole),
            Statement::ForEach { label, variable, items, body } => {
                return self.for_each(state, label, variable, items, body);
            }
            Statement::Switch(switch) => return self.switch(state, switch),
            Statement::Try { body, catches, finally } => return Ok(self.attempt(state, body, catches, finally)),
            Statement::Function { name, body } => {
                self.define(&mut state, name, "function", Object::Block(body.clone()))
            }
            Statement::Break(label) => state.flow = Flow::Break(label.clone()),
            Statement::Continue(label) => state.flow = Flow::Continue(label.clone()),
            Statement::Leave(how, value) => return self.leave(state, *how, value.as_deref()),
            Statement::Trap(_) | Statement::Class => {}
        }
        Ok(vec![state])
    }

    /// Each way through a statement, with the value that it gives there.
    fn values(&mut self, mut state: State, statement: &Statement) -> Result<Vec<(State, Object)>, Limit> {
        if let Statement::If { branches, otherwise } = statement {
            // Each branch is kept apart with its own value.
            let mut values = Vec::new();
            for (mut way, body) in self.branches(state, branches, otherwise)? {
                let outer = way.output.replace(List::new());
                for mut end in self.block(vec![way], body) {
                    let objects = self.spread(end.take_output(outer.clone()))?;
                    values.push((end, Object::of_output(objects)));
                }
            }
            return Ok(values);
        }
        let value = self.value_of(&mut state, statement)?;
        Ok(vec![(state, value)])
    }

    fn chain(&mut self, mut state: State, first: &Pipeline, rest: &[(Joint, Pipeline)]) -> Result<States, Limit> {
        self.pipeline(&mut state, first)?;
        let mut ways = vec![state];
        for (joint, pipeline) in rest {
            let wanted = if *joint == Joint::And { Status::Success } else { Status::Failure };
            let mut next = States::new();
            for mut way in ways {
                self.context.spend_steps(1)?;
                if way.goes_on() && way.status != wanted.negated() {
                    if way.status != wanted {
                        next.push(State { status: wanted.negated(), ..way.clone() });
                    }
                    self.pipeline(&mut way, pipeline)?;
                }
                next.push(way);
            }
            ways = self.merge_branches(next);
        }
        Ok(ways)
    }

    fn conditional(
        &mut self,
        state: State,
        branches: &[(Statement, Block)],
        otherwise: &Block,
    ) -> Result<States, Limit> {
        let mut ends = States::new();
        for (way, body) in self.branches(state, branches, otherwise)? {
            ends.extend(self.block(vec![way], body));
        }
        Ok(self.merge_branches(ends))
    }

    /// The bodies that may run, each with the state that it starts in.
    fn branches<'b>(
        &mut self,
        mut state: State,
        branches: &'b [(Statement, Block)],
        otherwise: &'b Block,
    ) -> Result<Vec<(State, &'b Block)>, Limit> {
        let mut taken = Vec::new();
        for (condition, body) in branches {
            let (holds, fails) = self.decide(state, condition)?;
            taken.extend(holds.map(|way| (way, body)));
            let Some(next) = fails else { return Ok(taken) };
            state = next;
        }
        taken.push((state, otherwise));
        Ok(taken)
    }

    /// The way on which a condition holds, and the way on which it does not.
    pub(super) fn decide(
        &mut self,
        mut state: State,
        condition: &Statement,
    ) -> Result<(Option<State>, Option<State>), Limit> {
        self.presumed = None;
        let value = self.value_of(&mut state, condition)?;
        self.only_examine(&value)?;
        let truth = value.truth();
        let (mut holds, mut fails) = (state.clone(), state);
        // A file that is there now can fail `Test-Path` later only if it is gone by then.
        if let Some(path) = self.presumed.take()
            && let Some(is_asked_for) = super::pipeline::file_test_in(condition)
        {
            if is_asked_for { &mut fails } else { &mut holds }.overlay.suppose_gone(&path);
        }
        Ok(((truth != Some(false)).then_some(holds), (truth != Some(true)).then_some(fails)))
    }

    fn leave(&mut self, mut state: State, how: Leaving, value: Option<&Statement>) -> Result<States, Limit> {
        let value = value.map(|value| self.value_of(&mut state, value)).transpose()?;
        if !state.goes_on() {
            return Ok(vec![state]);
        }
        match how {
            Leaving::Return => {
                value.iter().try_for_each(|value| self.emit(&mut state, value))?;
                state.flow = Flow::Return;
            }
            Leaving::Throw => {
                self.show(&mut state, value.as_slice())?;
                let preference = state.find("erroractionpreference").map(|action| action.text().to_lowercase());
                if self.handlers > 0 || preference.is_none_or(|action| matches!(&*action, "stop" | "continue")) {
                    state.flow = Flow::Throw;
                }
            }
            Leaving::Exit => {
                state.status = value.map_or(Some(0), |code| code.number()).map(|code| code == 0).into();
                (state.exit_status, state.flow) = (state.status, Flow::Exit);
            }
        }
        Ok(vec![state])
    }

    fn attempt(&mut self, state: State, body: &Block, catches: &[Block], finally: &Block) -> States {
        // With no `catch`, an error that is only possible hides nothing, since `finally` runs either way.
        let handlers = usize::from(!catches.is_empty());
        self.handlers += handlers;
        let (thrown, mut ways): (States, States) =
            self.block(vec![state], body).into_iter().partition(|way| way.flow == Flow::Throw && handlers > 0);
        self.handlers -= handlers;
        for catch in catches {
            ways.extend(self.block(thrown.iter().cloned().map(caught).collect(), catch));
        }
        let mut ends = States::new();
        for way in self.merge_branches(ways) {
            let flow = way.flow.clone();
            let cleaned = self.block(vec![way.with_flow(Flow::Normal)], finally);
            ends.extend(cleaned.into_iter().map(|end| if end.goes_on() { end.with_flow(flow.clone()) } else { end }));
        }
        self.merge_branches(ends)
    }

    /// After a trap, the script goes on with the next statement, unless the trap says `break`.
    fn trapped(&mut self, states: States, traps: &[&Block]) -> States {
        let (thrown, mut ways): (States, States) = states.into_iter().partition(|way| way.flow == Flow::Throw);
        for trap in if thrown.is_empty() { &[] } else { traps } {
            let ends = self.block(thrown.iter().cloned().map(caught).collect(), trap);
            ways.extend(ends.into_iter().map(|end| match end.flow {
                Flow::Continue(_) | Flow::Return => end.with_flow(Flow::Normal),
                Flow::Break(_) => end.with_flow(Flow::Throw),
                _ => end,
            }));
        }
        self.merge_branches(ways)
    }
}

fn caught(mut state: State) -> State {
    state.set("_", Object::unknown("$_"));
    state.with_flow(Flow::Normal)
}
