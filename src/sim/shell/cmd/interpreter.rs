//! Lines, lists, conditions and redirections. Where a condition cannot be decided, both ways are followed.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::state::{Flow, State};
use super::syntax::{Command, Joint, Kind, List, Redirect, Test, unquoted};
use super::{expand, parse};
use crate::model::effect::Writing;
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::context::Context;
use crate::sim::programs::{Process, Status, Wanted, is_on_absent_drive, is_sink, matching};
use crate::sim::world::{Sink, Stream, World};

pub type States = Vec<State>;

pub struct Interpreter<'c, 'w> {
    pub context: &'c mut Context<'w>,
    pub world: &'w World,
    file: Rc<Lines>,
}

/// The script that is running.
#[derive(Default)]
struct Lines {
    lines: Vec<Value>,
    /// In lower case, each with its line.
    labels: BTreeMap<String, usize>,
}

impl<'c, 'w> Interpreter<'c, 'w> {
    pub fn new(context: &'c mut Context<'w>) -> Self {
        Self { world: context.world, context, file: Rc::default() }
    }

    pub fn script(&mut self, state: State, text: &Value) -> States {
        if let Err(limit) =
            self.world.budget.syntax_nodes.spend(text.lines().count()).and(self.world.spend_bytes(text.len()))
        {
            return self.stopped_by(limit, state);
        }
        let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().map(|line| text.derive(line)).collect();
        let label = |(index, line): (usize, &Value)| {
            Some((line.trim().strip_prefix(':')?.split_whitespace().next()?.to_lowercase(), index))
        };
        let labels = lines.iter().enumerate().rev().filter_map(label).collect();
        let outer = std::mem::replace(&mut self.file, Rc::new(Lines { lines, labels }));
        let ends = self.run_from(state, 0);
        self.file = outer;
        ends
    }

    pub fn line_of(&self, label: &str) -> Option<usize> {
        self.file.labels.get(&label.trim_start_matches(':').to_lowercase()).copied()
    }

    /// The way that is furthest behind goes first, so that ways which have parted meet again.
    pub fn run_from(&mut self, state: State, first: usize) -> States {
        let (mut waiting, mut ends) = (BTreeMap::from([(first, vec![state])]), States::new());
        let mut gone_back = BTreeMap::<usize, State>::new();
        while let Some((index, ways)) = waiting.pop_first() {
            for way in self.merge_branches(ways) {
                if index >= self.file.lines.len() || self.context.is_spent() {
                    ends.push(way);
                    continue;
                }
                let (after, next) = self.line(way, index);
                for way in after {
                    let to = match way.flow {
                        Flow::Normal => next,
                        Flow::Goto(to) => to,
                        Flow::Exit => usize::MAX,
                    };
                    let way = State { flow: Flow::Normal, ..way };
                    // A loop that comes round as it did before does nothing new.
                    let is_repeat =
                        to <= index && gone_back.insert(to, way.clone()).is_some_and(|earlier| earlier.is_like(&way));
                    waiting.entry(if is_repeat { usize::MAX } else { to }).or_default().push(way);
                }
            }
        }
        self.merge_branches(ends)
    }

    /// Also gives the place of the next line.
    fn line(&mut self, state: State, mut index: usize) -> (States, usize) {
        let (file, world) = (self.file.clone(), self.world);
        let mut next_line = || {
            index += 1;
            file.lines.get(index - 1).map(|line| expand::as_read(world, &state, line)).transpose()
        };
        match parse::parse(&mut next_line, &world.budget.syntax_nodes) {
            Ok(list) => (self.list(vec![state], &list), index),
            Err(limit) => (self.stopped_by(limit, state), usize::MAX),
        }
    }

    fn stopped_by(&mut self, limit: Limit, state: State) -> States {
        self.context.trace.give_up(limit);
        vec![State { status: Status::Unknown, ..state }]
    }

    pub fn merge_branches(&mut self, states: States) -> States {
        let mut kept = States::new();
        for state in states {
            let is_full = kept.len() >= limits::PATHS;
            match kept.iter_mut().find(|other| other.is_like(&state) || (is_full && other.flow == state.flow)) {
                Some(twin) => {
                    match self.context.spend_steps((state.start.overlay.size() + state.start.variables.size()) / 8) {
                        Ok(()) => twin.merge(&state, self.world),
                        Err(limit) => self.context.trace.give_up(limit),
                    }
                }
                None => kept.push(state),
            }
        }
        kept
    }

    pub fn list(&mut self, mut states: States, list: &List) -> States {
        for stages in list.chunk_by(|_, (joint, _)| *joint == Joint::Pipe) {
            let wanted = match stages[0].0 {
                _ if self.context.is_spent() => break,
                Joint::And => Some(Status::Success),
                Joint::Or => Some(Status::Failure),
                Joint::Then | Joint::Pipe => None,
            };
            let mut next = States::new();
            for state in states {
                if state.flow != Flow::Normal || wanted.is_some_and(|wanted| state.status == wanted.negated()) {
                    next.push(state);
                    continue;
                }
                let skipped = wanted.filter(|wanted| state.status != *wanted);
                next.extend(skipped.map(|wanted| State { status: wanted.negated(), ..state.clone() }));
                next.extend(self.pipeline(state, stages));
            }
            states = self.merge_branches(next);
        }
        states
    }

    fn pipeline(&mut self, mut state: State, stages: &[(Joint, Command)]) -> States {
        let Some(((_, last), earlier)) = stages.split_last() else { return vec![state] };
        let stdin = state.start.stdin.clone();
        for (_, command) in earlier {
            state.start.stdin = self.capture(&mut state, |shell, inner| shell.command(inner, command));
        }
        let mut ends = self.command(state, last);
        ends.iter_mut().for_each(|end| end.start.stdin = stdin.clone());
        ends
    }

    /// Runs something in a shell of its own, and gives what it prints.
    pub fn capture(&mut self, state: &mut State, run: impl FnOnce(&mut Self, State) -> States) -> Stream {
        let mut inner = State { stdout: Stream::default(), ..state.clone() };
        inner.start.is_output_read = true;
        let Some(end) = run(self, inner).into_iter().reduce(|mut all, end| {
            all.merge(&end, self.world);
            all
        }) else {
            return Stream::default();
        };
        state.start.overlay = end.start.overlay;
        end.stdout
    }

    fn command(&mut self, state: State, command: &Command) -> States {
        let before = state.clone();
        let result = self.context.spend_steps(1).and_then(|()| self.nested(|shell| shell.redirected(state, command)));
        result.unwrap_or_else(|limit| self.stopped_by(limit, before))
    }

    pub fn nested(&mut self, run: impl FnOnce(&mut Self) -> Result<States, Limit>) -> Result<States, Limit> {
        self.context.descend()?;
        let result = run(self);
        self.context.ascend();
        result
    }

    fn redirected(&mut self, mut state: State, command: &Command) -> Result<States, Limit> {
        let (outer, mut output) = (state.clone(), None);
        for redirect in &command.redirects {
            let (Redirect::Input(file) | Redirect::Output { file, .. }) = redirect;
            let path = self.path(&state, file)?;
            match *redirect {
                Redirect::Input(_) => state.start.stdin = self.act(&mut state, "cmd", |process| process.read(&path)),
                Redirect::Output { takes_output, appends, .. } => {
                    let how = if appends { Writing::Append } else { Writing::Whole };
                    if takes_output {
                        (output, state.stdout, state.start.is_output_read) =
                            (Some((path, how)), Stream::default(), true);
                    } else {
                        self.act(&mut state, "cmd", |process| process.write(&path, how));
                    }
                }
            }
        }
        let mut ends = self.follow(state, &command.kind)?;
        for end in ends.iter_mut().filter(|_| !command.redirects.is_empty()) {
            (end.start.stdin, end.start.is_output_read) = (outer.start.stdin.clone(), outer.start.is_output_read);
            let Some((path, how)) = &output else { continue };
            let printed = std::mem::replace(&mut end.stdout, outer.stdout.clone());
            // The file was opened before the command could change the folder.
            let path = outer.start.cwd.descend(path);
            self.act(end, "cmd", |process| {
                process.trace.arrive(
                    &printed,
                    if is_sink(&path) { Sink::Nowhere } else { Sink::File(process.target(&path).path) },
                );
                process.write_stream(&path, how.clone(), &printed)
            })?;
        }
        Ok(ends)
    }

    fn follow(&mut self, mut state: State, kind: &Kind) -> Result<States, Limit> {
        match kind {
            Kind::Simple(text) => {
                let text = expand::as_run(self.world, &state, text)?;
                self.simple(state, &text)
            }
            Kind::Group(list) => Ok(self.list(vec![state], list)),
            Kind::For(whole) => self.repeat(state, whole),
            Kind::If { is_negated, test, then, otherwise } => {
                let holds = self.holds(&mut state, test)?.map(|holds| holds != *is_negated);
                let taken = [(true, then), (false, otherwise)].into_iter().filter(|(when, _)| holds != Some(!when));
                Ok(taken.flat_map(|(_, list)| self.list(vec![state.clone()], list)).collect())
            }
        }
    }

    /// `None` where that cannot be told.
    fn holds(&mut self, state: &mut State, test: &Test) -> Result<Option<bool>, Limit> {
        Ok(match test {
            Test::Exists(word) => {
                let path = self.path(state, word)?;
                let path = path
                    .strip_suffix("/nul")
                    .or(path.strip_suffix("/NUL"))
                    .map_or(path.clone(), |folder| path.derive(folder));
                self.act(state, "if", |process| {
                    let found = matching(process, &path, Wanted::Both, false);
                    let exists = found.first().map_or(Some(false), |path| process.view.exists(&process.entry(path)));
                    let is_absent = is_on_absent_drive(process.view, &process.cwd, &path);
                    exists.filter(|_| !process.view.is_estimate() && !path.is_estimate() && !is_absent)
                })
            }
            Test::IsDefined(name) => state.variable(name).filter(Value::is_known).map(|_| true),
            Test::FailedWith(level) => (*level == "1" && state.status == Status::Success).then_some(false),
            Test::Compares { left, operator, right, ignores_case } => {
                let (left, right) =
                    (expand::as_run(self.world, state, left)?, expand::as_run(self.world, state, right)?);
                left.certain()
                    .zip(right.certain())
                    .and_then(|(left, right)| compare(left, operator, right, *ignores_case))
            }
        })
    }

    /// A word as a path in normal form.
    pub fn path(&self, state: &State, word: &Value) -> Result<Value, Limit> {
        Ok(unquoted(&expand::as_run(self.world, state, word)?).normal_path(Notation::Windows, &state.start.cwd))
    }

    pub fn act<T>(&mut self, state: &mut State, name: &str, act: impl FnOnce(&mut Process) -> T) -> T {
        self.context.trace.set_actor(name.into(), state.start.cwd.clone());
        self.context.with_process(name, &mut state.start, act)
    }

    pub fn print(&mut self, state: &mut State, text: &Stream) -> Result<(), Limit> {
        if state.start.is_output_read {
            return state.stdout.append(self.world, text);
        }
        self.context.trace.arrive(text, Sink::Model);
        Ok(())
    }
}

fn compare(left: &str, operator: &str, right: &str, ignores_case: bool) -> Option<bool> {
    let order = left.parse::<i64>().ok().zip(right.parse().ok()).map(|(left, right)| left.cmp(&right));
    let is_equal = if ignores_case { left.eq_ignore_ascii_case(right) } else { left == right };
    match operator {
        "equ" | "neq" if is_equal != order.map_or(is_equal, |order| order.is_eq()) => None,
        "equ" => Some(is_equal),
        "neq" => Some(!is_equal),
        "lss" => Some(order?.is_lt()),
        "leq" => Some(order?.is_le()),
        "gtr" => Some(order?.is_gt()),
        "geq" => Some(order?.is_ge()),
        _ => None,
    }
}
