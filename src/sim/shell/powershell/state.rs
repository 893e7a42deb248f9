//! What PowerShell knows at one moment, on one way through the call.

use rpds::{List, RedBlackTreeMap};

use super::object::Object;
use super::syntax::Label;
use crate::model::value::Value;
use crate::sim::context::Start;
use crate::sim::programs::Status;
use crate::sim::world::{Overlay, Stream, World};

#[derive(Clone)]
pub struct State {
    pub overlay: Overlay,
    pub cwd: Value,
    /// What `Push-Location` has left behind.
    pub earlier_folders: List<Value>,
    pub environment: RedBlackTreeMap<String, Option<Value>>,
    /// The outermost comes first.
    pub scopes: Vec<Scope>,
    /// `$?`
    pub status: Status,
    /// How the last native program ended.
    pub exit_status: Status,
    pub flow: Flow,
    /// What has been put out, the latest first. `None` while it goes straight to the screen.
    pub output: Option<List<Object>>,
    /// What has gone to the screen, where another shell reads that.
    pub shown: Stream,
}

/// Functions and aliases are kept as PowerShell's drives name them: `function:name` and `alias:name`.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: RedBlackTreeMap<String, Object>,
    pub is_script: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Flow {
    Normal,
    Break(Label),
    Continue(Label),
    Return,
    Throw,
    Exit,
}

impl State {
    pub fn new(start: &Start) -> Self {
        Self {
            overlay: start.overlay.clone(),
            cwd: start.cwd.clone(),
            earlier_folders: List::new(),
            environment: start.variables.clone(),
            scopes: vec![Scope::default()],
            status: Status::Success,
            exit_status: Status::Unknown,
            flow: Flow::Normal,
            output: None,
            shown: Stream::default(),
        }
    }

    pub fn goes_on(&self) -> bool {
        self.flow == Flow::Normal
    }

    pub fn with_flow(self, flow: Flow) -> Self {
        Self { flow, ..self }
    }

    pub fn find(&self, name: &str) -> Option<&Object> {
        self.scopes.iter().rev().find_map(|scope| scope.variables.get(name))
    }

    /// Sets a variable of the innermost scope.
    pub fn set(&mut self, name: &str, value: Object) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.variables.insert_mut(name.to_owned(), value);
        }
    }

    /// Takes what has been put out, in order, and goes on with `outer`.
    pub fn take_output(&mut self, outer: Option<List<Object>>) -> Vec<Object> {
        let mut objects: Vec<_> = std::mem::replace(&mut self.output, outer).iter().flatten().cloned().collect();
        objects.reverse();
        objects
    }

    /// Whether the two differ in their statuses and their output at most.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Scope, &Scope)| a.variables.ptr_eq(&b.variables) || a.variables == b.variables;
        self.flow == other.flow
            && self.overlay.is(&other.overlay)
            && self.cwd == other.cwd
            && self.earlier_folders.len() == other.earlier_folders.len()
            && (self.environment.ptr_eq(&other.environment) || self.environment == other.environment)
            && self.scopes.iter().zip(&other.scopes).all(is_same)
    }

    pub fn size(&self) -> usize {
        self.environment.size() + self.scopes.iter().map(|scope| scope.variables.size()).sum::<usize>()
    }

    /// Comes to stand for `other` too.
    pub fn merge(&mut self, other: &Self, world: &World) {
        self.overlay.merge(&other.overlay, world);
        self.cwd = self.cwd.either(&other.cwd, "$PWD");
        if self.earlier_folders != other.earlier_folders {
            self.earlier_folders = List::new().push_front(Value::unknown("$PWD"));
        }
        self.status = either_status(self.status, other.status);
        self.exit_status = either_status(self.exit_status, other.exit_status);
        for name in self.environment.clone().keys().chain(other.environment.keys()) {
            let either = match (self.environment.get(name), other.environment.get(name)) {
                (Some(None), Some(None)) => continue,
                (Some(Some(mine)), Some(Some(theirs))) => mine.either(theirs, &format!("$env:{name}")),
                (mine, theirs) => {
                    let marks = mine.into_iter().chain(theirs).flatten().map(Value::marks);
                    marks.fold(Value::unknown(&format!("$env:{name}")), Value::marked)
                }
            };
            self.environment.insert_mut(name.clone(), Some(either));
        }
        for (mine, theirs) in self.scopes.iter_mut().zip(&other.scopes) {
            mine.merge(theirs, world);
        }
        if let Some((mine, theirs)) = self.output.as_mut().zip(other.output.as_ref()) {
            *mine = either_output(mine, theirs);
        }
        if !self.shown.is(&other.shown) {
            self.shown = Value::unknown("$(pwsh …)").marked(self.shown.marks() | other.shown.marks()).into();
        }
    }
}

impl Scope {
    fn merge(&mut self, other: &Self, world: &World) {
        if self.variables.ptr_eq(&other.variables) {
            return;
        }
        let before = self.variables.clone();
        for name in before.keys().chain(other.variables.keys().filter(|name| !before.contains_key(*name))) {
            let either = match (before.get(name), other.variables.get(name)) {
                (Some(mine), Some(theirs)) if mine == theirs && !matches!(mine, Object::Text(_)) => continue,
                (Some(mine), Some(theirs)) => mine.either(theirs, &format!("${name}")),
                (Some(only), None) | (None, Some(only)) => only.clone().estimated(),
                (None, None) => continue,
            };
            // Past the limit on bytes, the next expression is refused and the call is asked about.
            _ = world.spend_bytes(either.bytes());
            self.variables.insert_mut(name.clone(), either);
        }
    }
}

fn either_status(one: Status, other: Status) -> Status {
    match (one, other) {
        _ if one == other => one,
        (Status::Success | Status::Likely, Status::Success | Status::Likely) => Status::Likely,
        _ => Status::Unknown,
    }
}

/// What both put out before they parted stays certain.
fn either_output(one: &List<Object>, other: &List<Object>) -> List<Object> {
    let (mut shared, mut theirs, mut added) = (one.clone(), other.clone(), [Vec::new(), Vec::new()]);
    while shared.first().map(std::ptr::from_ref) != theirs.first().map(std::ptr::from_ref) {
        let (list, added) =
            if shared.len() >= theirs.len() { (&mut shared, &mut added[0]) } else { (&mut theirs, &mut added[1]) };
        added.extend(list.first().cloned());
        list.drop_first_mut();
    }
    let objects = match added.each_ref().map(Vec::as_slice) {
        [[], []] => Vec::new(),
        [[one @ Object::Text(_)], [other @ Object::Text(_)]] => vec![one.either(other, "$(…)")],
        [mine, theirs] if mine == theirs => mine.to_vec(),
        [mine, theirs] => [&[Object::Doubt], theirs, mine].concat(),
    };
    objects.into_iter().rev().fold(shared, |list, object| list.push_front(object))
}

/// Whether an error action makes an error end the script.
pub fn is_stop(action: &str) -> bool {
    action.eq_ignore_ascii_case("stop")
}
