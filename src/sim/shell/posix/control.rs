//! Lists, pipelines, groups and conditions.

use std::rc::Rc;

use super::interpreter::{Interpreter, Position, States};
use super::scope::Function;
use super::state::{Flow, State};
use super::syntax::{Arm, Chain, Command, Joint, Kind, List, Part, Pipeline, Word, bare};
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::{self, Status};

/// The ways on which a condition holds, and the others.
pub(super) fn split(states: States, wanted: Status) -> (States, States) {
    let (mut taken, mut others) = (States::new(), States::new());
    for state in states {
        match state.status {
            _ if state.flow != Flow::Normal => others.push(state),
            Status::Likely | Status::Unknown => {
                others.push(state.clone().with_status(wanted.negated()));
                taken.push(state.with_status(wanted));
            }
            status if status == wanted => taken.push(state),
            _ => others.push(state),
        }
    }
    (taken, others)
}

impl Interpreter<'_, '_> {
    pub(super) fn list(&mut self, mut states: States, list: &List) -> States {
        for chain in list {
            if self.context.is_spent() {
                break;
            }
            states = self.each(states, |interpreter, state| match chain.is_background {
                true => interpreter
                    .subshell(state, |interpreter, state| interpreter.chain(state, chain))
                    .into_iter()
                    .map(|end| end.with_status(Status::Success))
                    .collect(),
                false => interpreter.chain(state, chain),
            });
        }
        states
    }

    pub(super) fn as_condition(&mut self, run: impl FnOnce(&mut Self) -> States) -> States {
        self.at(Position { conditions: self.position.conditions + 1, ..self.position }, run)
    }

    fn chain(&mut self, state: State, chain: &Chain) -> States {
        let mut states = self.link(vec![state], &chain.first, chain.rest.is_empty());
        for (index, (joint, pipeline)) in chain.rest.iter().enumerate() {
            let is_last = index + 1 == chain.rest.len();
            // What has likely worked goes on without a way for its failure, until an `||` asks for one.
            let (likely, rest): (States, _) =
                states.into_iter().partition(|state| *joint == Joint::And && state.status == Status::Likely);
            let (taken, others) = split(rest, if *joint == Joint::And { Status::Success } else { Status::Failure });
            // A link that is passed over is work too.
            if likely.is_empty()
                && taken.is_empty()
                && let Err(limit) = self.context.spend_steps(1)
            {
                return others.into_iter().flat_map(|state| self.stopped_by(limit, state)).collect();
            }
            let likely: States =
                likely.into_iter().flat_map(|state| self.link_after_likely(state, pipeline, is_last)).collect();
            let all = self.link(taken, pipeline, is_last).into_iter().chain(likely).chain(others).collect();
            states = self.merge_branches(all);
        }
        states
    }

    /// What follows `&&` after a likely success. The way on which that failed is followed apart only if
    /// this one leaves or changes the shell, since part of the call would otherwise be hidden.
    fn link_after_likely(&mut self, state: State, pipeline: &Pipeline, is_last: bool) -> States {
        let failed = state.clone().with_status(Status::Failure);
        let mut states = self.link(vec![state.with_status(Status::Success)], pipeline, is_last);
        let is_visibly_skipped =
            |state: &State| state.flow != Flow::Normal || !state.scope.has_the_same_behaviour(&failed.scope);
        if states.iter().any(is_visibly_skipped) {
            states.push(failed);
            return states;
        }
        states.into_iter().map(|state| state.clone().with_status(state.status.or_failure())).collect()
    }

    /// One pipeline of a chain. Under `set -e`, only the last can end the shell.
    fn link(&mut self, states: States, pipeline: &Pipeline, is_last: bool) -> States {
        let run = |interpreter: &mut Self| {
            interpreter.each(states, |interpreter, state| interpreter.pipeline(state, pipeline))
        };
        if !is_last || pipeline.is_negated {
            return self.as_condition(run);
        }
        let mut states = run(self);
        let can_end_shell = match &*pipeline.commands {
            [only] => matches!(only.kind, Kind::Simple(_) | Kind::Test(_) | Kind::Arithmetic(_) | Kind::Subshell(_)),
            _ => true,
        };
        if !can_end_shell || self.position.conditions > 0 {
            return states;
        }
        for state in states.iter_mut().filter(|state| state.scope.flags.exits_on_error && state.flow == Flow::Normal) {
            match state.status {
                Status::Failure => state.flow = Flow::Exit,
                Status::Likely | Status::Unknown => state.may_have_exited = true,
                Status::Success => {}
            }
        }
        states
    }

    fn pipeline(&mut self, mut state: State, pipeline: &Pipeline) -> States {
        let mut states = match pipeline.commands.split_last() {
            None => vec![state],
            Some((only, [])) => self.command(state, only),
            Some((last, earlier)) => {
                let (stdin, mut may_fail) = (state.stdin.clone(), false);
                let (status, code) = (state.status, state.code);
                for command in earlier {
                    state.stdin =
                        self.capture(&mut state, |interpreter, state| interpreter.command(state, command)).into();
                    may_fail |= state.status != Status::Success;
                    (state.status, state.code) = (status, code);
                }
                let ends = self.last_stage(state, last);
                // Under `pipefail` an earlier command may fail the pipeline.
                let status =
                    |end: &State| if may_fail && end.status == Status::Success { Status::Likely } else { end.status };
                ends.into_iter().map(|end| State { stdin: stdin.clone(), status: status(&end), ..end }).collect()
            }
        };
        if pipeline.is_negated {
            for state in &mut states {
                // Shells differ on whether `! exit 1` is negated too.
                let status = if state.flow == Flow::Normal { state.status.negated() } else { Status::Unknown };
                (state.status, state.code) = (status, None);
            }
        }
        states
    }

    fn last_stage(&mut self, state: State, command: &Command) -> States {
        if state.scope.flags.runs_last_stage_here {
            return self.command(state, command);
        }
        self.subshell(state, |interpreter, state| {
            let before = state.clone();
            let states = interpreter.command(state, command);
            if states.iter().any(|end| end.flow != Flow::Normal || !Rc::ptr_eq(&end.scope, &before.scope)) {
                interpreter.note_zsh_differs(&before);
            }
            states
        })
    }

    pub(super) fn command(&mut self, state: State, command: &Command) -> States {
        let before = state.clone();
        let result = self.context.spend_steps(1).and_then(|()| match &command.kind {
            Kind::Simple(simple) => self.simple(state, simple, &command.redirects),
            kind => self.redirected(state, &command.redirects, true, |interpreter, state| {
                Ok(interpreter.nested(state, |interpreter, state| {
                    let before = state.clone();
                    interpreter.compound(state, kind).unwrap_or_else(|limit| interpreter.stopped_by(limit, before))
                }))
            }),
        });
        result.unwrap_or_else(|limit| self.stopped_by(limit, before))
    }

    fn compound(&mut self, mut state: State, kind: &Kind) -> Result<States, Limit> {
        let status = match kind {
            Kind::Simple(simple) => return self.simple(state, simple, &[]),
            Kind::Subshell(list) => {
                return Ok(self.subshell(state, |interpreter, state| interpreter.list(vec![state], list)));
            }
            Kind::Group(list) => return Ok(self.list(vec![state], list)),
            Kind::If { branches, otherwise } => return Ok(self.conditional(state, branches, otherwise)),
            Kind::While { is_until, condition, body, step } => {
                return Ok(self.while_loop(state, *is_until, condition, body, step));
            }
            Kind::For { names, words, body } => return self.for_loop(state, names, words.as_deref(), body),
            Kind::Repeat { count, body } => return self.repeat_loop(state, count, body),
            Kind::Always { body, cleanup } => return Ok(self.always(state, body, cleanup)),
            Kind::AnonymousFunction { body, arguments } => {
                let arguments = self.words(&mut state, arguments)?;
                return Ok(self.call(state, body, &arguments));
            }
            Kind::Case { word, arms } => return self.case(state, word, arms),
            Kind::Function { name, body } => {
                let function = Function { bodies: vec![Rc::clone(body)], may_be_missing: false, is_exported: false };
                state.scope_mut().functions.insert_mut(name.clone(), function);
                Status::Success
            }
            Kind::Test(words) => return self.test(state, words),
            Kind::Arithmetic(word) => self.arithmetic(&mut state, word)?.map(|number| number != 0).into(),
        };
        Ok(vec![state.with_answer(status)])
    }

    /// The cleanup runs however the body is left, and the body's status stands.
    fn always(&mut self, state: State, body: &List, cleanup: &List) -> States {
        let mut ends = States::new();
        for tried in self.list(vec![state], body) {
            let (flow, status, code) = (tried.flow, tried.status, tried.code);
            let cleaned = self.list(vec![State { flow: Flow::Normal, ..tried }], cleanup);
            let resumed = |end: State| if end.flow == Flow::Normal { State { flow, status, code, ..end } } else { end };
            ends.extend(cleaned.into_iter().map(resumed));
        }
        self.merge_branches(ends)
    }

    fn conditional(&mut self, state: State, branches: &[(List, List)], otherwise: &List) -> States {
        let (mut untested, mut ends) = (vec![state], States::new());
        for (condition, body) in branches {
            let (taken, others) =
                split(self.as_condition(|interpreter| interpreter.list(untested, condition)), Status::Success);
            ends.extend(self.list(taken, body));
            (untested, ends) = (others, self.merge_branches(ends));
        }
        let passed_over = |state: State| {
            if state.flow == Flow::Normal && otherwise.is_empty() { state.with_status(Status::Success) } else { state }
        };
        ends.extend(self.list(untested.into_iter().map(passed_over).collect(), otherwise));
        self.merge_branches(ends)
    }

    fn case(&mut self, mut state: State, word: &Word, arms: &[Arm]) -> Result<States, Limit> {
        let subject = self.one_text(&mut state, word)?;
        let (mut ends, mut falling, mut is_matched) = (States::new(), States::new(), false);
        for arm in arms {
            let mut may_match = false;
            for word in if is_matched { &[] } else { &*arm.patterns } {
                self.context.spend_steps(1)?;
                let wildcards = self.one_pattern(&mut state, word)?;
                let matches = arm_matches(&subject, &wildcards);
                may_match |= matches != Some(false);
                is_matched |= matches == Some(true) && !arm.goes_on;
            }
            if may_match {
                falling.push(if arm.body.is_empty() {
                    state.clone().with_status(Status::Success)
                } else {
                    state.clone()
                });
            }
            falling = self.list(falling, &arm.body);
            ends.extend(if arm.goes_on { falling.clone() } else { std::mem::take(&mut falling) });
            ends = self.merge_branches(ends);
        }
        ends.extend((!is_matched).then(|| state.with_status(Status::Success)));
        Ok(self.merge_branches(ends))
    }

    fn test(&mut self, mut tested: State, words: &[Word]) -> Result<States, Limit> {
        let (state, estimates) = (&mut tested, self.world.estimates_made());
        let (mut texts, mut previous) = (Vec::<Value>::new(), None);
        for word in words {
            // Quotes make part of a regular expression literal, which is not followed.
            let is_quoted = word.iter().any(|part| matches!(part, Part::Quoted(_) | Part::DoubleQuoted(_)));
            texts.push(if previous == Some("=~") && is_quoted {
                Value::unknown("=~")
            } else if matches!(previous, Some("=" | "==" | "!=")) {
                self.one_pattern(state, word)?
            } else {
                self.one_text(state, word)?
            });
            previous = bare(word);
        }
        let status = programs::evaluate_test(&self.view(state), &state.scope.cwd, &texts, true).into();
        let tested = tested.with_answer(status);
        Ok(if self.world.estimates_made() == estimates { vec![tested] } else { self.either_answer(tested, &texts) })
    }
}

/// `None` where that cannot be told.
fn arm_matches(subject: &Value, wildcards: &Value) -> Option<bool> {
    if *wildcards == "*" {
        return Some(true);
    } else if subject.is_estimate() || wildcards.is_estimate() || wildcards.contains(['(', '<']) {
        return None;
    }
    match (subject.exact(), wildcards.exact()?) {
        (Some(subject), wildcards) => Some(pattern::matches(wildcards, subject)),
        (None, wildcards) if !subject.is_known() && !subject.could_match(wildcards) => Some(false),
        (None, _) => None,
    }
}
