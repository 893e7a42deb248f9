//! Whether git would run the pre-push backstop.

use std::path::Path;

use super::check::{Check, Status};
use crate::clients::registration::git_hook::{GitHook, Occupant};
use crate::commands::setup::shown;
use crate::messages::setup::{doctor as m, not_a_repository};

/// The backstop is optional, so its absence is a fault only where it was `asked_for`.
pub fn examine(folder: &Path, asked_for: bool) -> Vec<Check> {
    let fix = m::run_install("git");
    let Some(hook) = GitHook::find(folder) else {
        return Vec::from_iter(asked_for.then(|| Check::failure("no_backstop", not_a_repository(), fix)));
    };
    let path = shown(&hook.path);
    vec![match hook.occupant {
        Occupant::Other if hook.has_earlier() => Check::failure("backstop_replaced", m::backstop_replaced(path), fix),
        Occupant::Nothing | Occupant::Other => {
            Check::new(if asked_for { Status::Failure } else { Status::Note }, "no_backstop", m::no_backstop(), fix)
        }
        _ if !hook.is_executable() => Check::failure("backstop_idle", m::not_executable(path), m::make_executable()),
        _ if !hook.finds_monban() => Check::failure("backstop_idle", m::not_on_path(path), fix),
        Occupant::Monban(_) | Occupant::CallsMonban => Check::ok("backstop", m::backstop_runs(path)),
    }]
}
