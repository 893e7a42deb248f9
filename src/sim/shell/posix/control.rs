//! Lists, pipelines, groups and conditions.

use super::interpreter::{Interpreter, States};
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
        self.conditions += 1;
        let states = run(self);
        self.conditions -= 1;
        states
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
            let doubt =
                |state: State| if state.status == Status::Success { state.with_status(Status::Likely) } else { state };
            let likely = self.link(likely, pipeline, is_last).into_iter().map(doubt);
            let all = self.link(taken, pipeline, is_last).into_iter().chain(likely).chain(others).collect();
            states = self.merge_branches(all);
        }
        states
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
        let is_simple = pipeline
            .commands
            .last()
            .is_some_and(|command| matches!(command.kind, Kind::Simple(_) | Kind::Test(_) | Kind::Subshell(_)));
        for state in
            states.iter_mut().filter(|state| is_simple && self.conditions == 0 && state.scope.flags.exits_on_error)
        {
            if state.status == Status::Failure && state.flow == Flow::Normal {
                state.flow = Flow::Exit;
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
                for command in earlier {
                    state.stdin =
                        self.capture(&mut state, |interpreter, state| interpreter.command(state, command)).into();
                    may_fail |= state.status != Status::Success;
                }
                let ends = self.subshell(state, |interpreter, state| interpreter.command(state, last));
                // Under `pipefail` an earlier command may fail the pipeline.
                let status =
                    |end: &State| if may_fail && end.status == Status::Success { Status::Likely } else { end.status };
                ends.into_iter().map(|end| State { stdin: stdin.clone(), status: status(&end), ..end }).collect()
            }
        };
        for state in states.iter_mut().filter(|_| pipeline.is_negated) {
            state.status = state.status.negated();
        }
        states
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
            Kind::While { is_until, condition, body } => return Ok(self.while_loop(state, *is_until, condition, body)),
            Kind::For { name, words, body } => return self.for_loop(state, name, words.as_deref(), body),
            Kind::Case { word, arms } => return self.case(state, word, arms),
            Kind::Function { name, body } => {
                state.scope_mut().functions.insert_mut(name.clone(), (body.clone(), false));
                Status::Success
            }
            Kind::Test(words) => self.test(&mut state, words)?,
            Kind::Arithmetic(word) => self.arithmetic(&mut state, word)?.map(|number| number != 0).into(),
        };
        Ok(vec![state.with_status(status)])
    }

    fn conditional(&mut self, state: State, branches: &[(List, List)], otherwise: &List) -> States {
        let (mut untested, mut ends) = (vec![state], States::new());
        for (condition, body) in branches {
            let (taken, others) =
                split(self.as_condition(|interpreter| interpreter.list(untested, condition)), Status::Success);
            ends.extend(self.list(taken, body));
            (untested, ends) = (others, self.merge_branches(ends));
        }
        let passed_over =
            |state: State| if state.flow == Flow::Normal { state.with_status(Status::Success) } else { state };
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
                let is_sure = subject
                    .exact()
                    .zip(wildcards.exact())
                    .is_some_and(|(subject, wildcards)| pattern::matches(wildcards, subject));
                let is_undecided = subject.exact().is_none() || wildcards.exact().is_none() || wildcards.contains('(');
                may_match |= is_sure
                    || (is_undecided
                        && (subject.is_known() || !wildcards.is_known() || subject.could_match(&wildcards)));
                is_matched |= (is_sure || wildcards == "*") && !arm.goes_on;
            }
            falling.extend(may_match.then(|| state.clone().with_status(Status::Success)));
            falling = self.list(falling, &arm.body);
            ends.extend(if arm.goes_on { falling.clone() } else { std::mem::take(&mut falling) });
            ends = self.merge_branches(ends);
        }
        ends.extend((!is_matched).then(|| state.with_status(Status::Success)));
        Ok(self.merge_branches(ends))
    }

    fn test(&mut self, state: &mut State, words: &[Word]) -> Result<Status, Limit> {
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
        Ok(programs::evaluate_test(&self.view(state), &state.scope.cwd, &texts, true).into())
    }
}
