//! Exit statuses that rest on an estimate. Only a certain answer may keep a command from being followed.

use super::interpreter::{Interpreter, States};
use super::state::State;
use crate::model::value::Value;
use crate::sim::programs::Status;
use crate::sim::world::Links;

/// The programs that a call runs to ask whether a file is there.
const FILE_TESTS: [&str; 4] = ["test", "[", "ls", "stat"];

impl Interpreter<'_, '_> {
    /// The ways on after a program has ended in `state`. `is_estimate` says that it looked at files or
    /// values that the running call may find otherwise.
    pub(super) fn with_doubts(&mut self, state: State, name: &str, args: &[Value], is_estimate: bool) -> States {
        let is_test = matches!(name, "test" | "[");
        let status = state.status;
        let state = if is_test || name == "false" { state.with_answer(status) } else { state };
        if is_estimate && FILE_TESTS.contains(&name) {
            self.either_answer(state, args)
        } else if is_estimate || (status == Status::Failure && !is_test && !args.iter().all(Value::is_known)) {
            vec![state.with_status(status.doubted())]
        } else {
            vec![state]
        }
    }

    /// A test of files may come out the other way too, but only if those files are gone by then. So
    /// `make; [ -f .env ] || cp .env.example .env` is followed both ways, and overwrites nothing on either.
    pub(super) fn either_answer(&mut self, state: State, words: &[Value]) -> States {
        const MOST_FILES: usize = 8;
        if self.position.conditions == 0 || !matches!(state.status, Status::Success | Status::Failure) {
            return vec![state.with_status(Status::Unknown)];
        }
        let (view, cwd) = (self.view(&state), &state.scope.cwd);
        let here = view.target(cwd, &".".into(), Links::Follow).path;
        let mut other = state.clone().with_status(state.status.negated());
        for word in words.iter().take(MOST_FILES) {
            let path = view.target(cwd, word, Links::Keep).path;
            if view.is_estimate() && view.kind(&path).is_some() && !here.starts_with(&path) && !path.ends_with(".git") {
                other.overlay.suppose_gone(&path);
            }
        }
        vec![state, other]
    }
}
