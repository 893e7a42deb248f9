//! What a shell knows at one moment, on one way through the call.

use std::rc::Rc;

use super::scope::{Scope, Variable};
use crate::model::value::{Value, WILDCARD};
use crate::sim::context::{End, Start};
use crate::sim::programs::Status;
use crate::sim::world::{Overlay, Stream, World};

#[derive(Clone)]
pub struct State {
    pub overlay: Overlay,
    pub scope: Rc<Scope>,
    pub status: Status,
    /// The exit code of a failure, where that is known.
    pub code: Option<u8>,
    /// `set -e` may have ended this shell already. That way is not followed, since it runs nothing more.
    pub may_have_exited: bool,
    pub flow: Flow,
    pub stdin: Input,
    /// `None` while nothing will read it.
    pub stdout: Option<Stream>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Normal,
    /// Leaves this many loops.
    Break(usize),
    Continue(usize),
    Return,
    Exit,
}

/// A standard input, of which `read` may have taken the start.
#[derive(Clone, Default)]
pub struct Input {
    stream: Stream,
    opened: Option<(Rc<Value>, usize)>,
}

impl From<Stream> for Input {
    fn from(stream: Stream) -> Self {
        Self { stream, opened: None }
    }
}

impl Input {
    pub fn position(&self) -> usize {
        self.opened.as_ref().map_or(0, |(_, position)| *position)
    }

    pub fn rest(&self) -> Stream {
        let Some((text, position)) = self.opened.clone() else { return self.stream.clone() };
        let mut rest = Stream::deferred(move |_| Ok(text.derive(text.get(position..).unwrap_or_default())));
        rest.mark(self.stream.marks());
        rest
    }

    /// The next line, and whether it has its end.
    pub fn read_line(&mut self, world: &World, end: char) -> (Value, bool) {
        let (text, position) = self.opened.get_or_insert_with(|| {
            (Rc::new(self.stream.read(world).unwrap_or_else(|_| world.rest_of_listing("$(read)"))), 0)
        });
        let rest = text.get(*position..).unwrap_or_default();
        let line = rest.split_inclusive(end).next().unwrap_or_default();
        if text.is_empty() && world.has_unseen_changes() && !self.stream.is_spelled_out() {
            // What is empty now may by then name files that do not exist yet.
            return (Value::fresh().listed().estimated(), false);
        }
        // An unknown end may be any number of lines, so it is never used up.
        if line.len() < rest.len() || !line.trim_end_matches(end).ends_with(WILDCARD) {
            *position += line.len();
        }
        (text.derive(line.strip_suffix(end).unwrap_or(line)), line.ends_with(end))
    }
}

impl From<Start> for State {
    fn from(start: Start) -> Self {
        let exported = |value: &Option<Value>| Variable::plain(value.clone(), true);
        let variables = start.variables.iter().map(|(name, value)| (name.clone(), exported(value))).collect();
        Self {
            overlay: start.overlay,
            scope: Rc::new(Scope { cwd: start.cwd, variables, elsewhere: start.elsewhere, ..Scope::default() }),
            status: Status::Success,
            code: None,
            may_have_exited: false,
            flow: Flow::Normal,
            stdin: start.stdin.into(),
            stdout: start.is_output_read.then(Stream::default),
        }
    }
}

impl From<State> for End {
    fn from(state: State) -> Self {
        Self { overlay: state.overlay, status: state.status, stdout: state.stdout.unwrap_or_default() }
    }
}

impl State {
    /// What a shell of another dialect begins with, if this one starts it.
    pub fn to_start(&self) -> Start {
        let inherited = self.scope.inherited();
        let variables =
            inherited.variables.iter().map(|(name, variable)| (name.clone(), variable.items.first().cloned()));
        Start {
            overlay: self.overlay.clone(),
            variables: variables.collect(),
            cwd: inherited.cwd,
            stdin: self.stdin.rest(),
            elsewhere: inherited.elsewhere,
            is_output_read: self.stdout.is_some(),
        }
    }

    pub fn scope_mut(&mut self) -> &mut Scope {
        Rc::make_mut(&mut self.scope)
    }

    pub fn with_status(self, status: Status) -> Self {
        Self { status, code: None, ..self }
    }

    /// For a condition, which fails with the code 1.
    pub fn with_answer(self, status: Status) -> Self {
        Self { status, code: Some(1), ..self }
    }

    /// Whether the two differ in their exit status at most.
    pub fn is_like(&self, other: &Self) -> bool {
        let prints_alike = match (&self.stdout, &other.stdout) {
            (Some(mine), Some(theirs)) => mine.is(theirs),
            (mine, theirs) => mine.is_none() && theirs.is_none(),
        };
        self.flow == other.flow
            && Rc::ptr_eq(&self.scope, &other.scope)
            && self.overlay.is(&other.overlay)
            && self.stdin.position() == other.stdin.position()
            && prints_alike
    }

    /// Comes to stand for `other` too, and says how many things had to be compared.
    pub fn merge(&mut self, other: &Self, world: &World) -> usize {
        let mut compared = 0;
        self.may_have_exited |= other.may_have_exited;
        if self.code != other.code {
            self.code = None;
        }
        if self.status != other.status {
            let may_fail =
                [self.status, other.status].iter().any(|status| matches!(status, Status::Failure | Status::Unknown));
            self.status = if may_fail { Status::Unknown } else { Status::Likely };
        }
        if !self.overlay.is(&other.overlay) {
            compared += self.overlay.size() + other.overlay.size();
            self.overlay.merge(&other.overlay, world);
        }
        if !Rc::ptr_eq(&self.scope, &other.scope) {
            compared += self.scope.variables.size() + other.scope.variables.size() + other.scope.functions.size();
            self.may_have_exited |= self.scope.flags.exits_on_error != other.scope.flags.exits_on_error;
            self.scope_mut().merge(&other.scope);
        }
        if let Some((mine, theirs)) = self.stdout.as_mut().zip(other.stdout.as_ref()) {
            let marks = mine.marks() | theirs.marks();
            if !mine.is(theirs) {
                *mine = either_output(mine, theirs, world);
            }
            mine.mark(marks);
        }
        if other.stdin.position() > self.stdin.position() {
            self.stdin = other.stdin.clone();
        }
        compared
    }
}

/// Two lines keep what they share, as in `dir=$(test -d a && echo dist/a || echo dist/b)`.
fn either_output(one: &Stream, other: &Stream, world: &World) -> Stream {
    let line = |stream: &Stream| {
        let text = if stream.is_spelled_out() { stream.short_and_certain(world)? } else { return None };
        (!text.trim_end().contains(char::is_whitespace)).then_some(text)
    };
    if let Some((one, other)) = line(one).zip(line(other)) {
        return one.either(&other, "$(…)").into();
    }
    // Text that may be secret stays in the stream, so that a filter further on is still seen to show it.
    let mut either = Stream::from(Value::unknown("$(…)").followed_by("\n"));
    let marked: Vec<_> = [one, other].into_iter().filter(|stream| !stream.marks().is_empty()).collect();
    for stream in &marked {
        // Past the limit on bytes, the next expansion is refused and the call is asked about.
        _ = either.append(world, stream);
    }
    if marked.is_empty() { Stream::unknown("…") } else { either }
}
