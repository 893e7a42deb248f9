//! Whether git would run the pre-push backstop.

use std::path::Path;

use crate::clients::git::{GitHook, Occupant};
use crate::commands::setup::doctor::shared_messages as shared_doctor;
use crate::commands::setup::shared_messages as shared_setup;
use crate::model::diagnosis::{Check, Status};
use crate::platform::places::shown;

/// The backstop is optional, so its absence is a fault only where it was `asked_for`.
pub fn examine(folder: &Path, asked_for: bool) -> Vec<Check> {
    let fix = shared_doctor::run_install("git");
    let Some(hook) = GitHook::find(folder) else {
        return Vec::from_iter(asked_for.then(|| Check::failure("no_backstop", shared_setup::not_a_repository(), fix)));
    };
    let path = shown(&hook.path);
    if let Some(manager) = hook.manager.as_ref().filter(|manager| manager.calls_monban()) {
        let script = shown(manager.script());
        return vec![if !manager.is_active(&hook.path) {
            let fix = shared_setup::activate_manager(manager.activation(), manager.name());
            Check::failure("backstop_idle", m::manager_idle(manager.name()), fix)
        } else if hook.finds_monban() {
            Check::ok("backstop", m::backstop_runs(script))
        } else {
            Check::failure("backstop_idle", shared_doctor::not_on_path(script), fix)
        }];
    }
    vec![match hook.occupant {
        Occupant::Other if hook.has_earlier() => Check::failure("backstop_replaced", m::backstop_replaced(path), fix),
        Occupant::Nothing | Occupant::Other => {
            Check::new(if asked_for { Status::Failure } else { Status::Note }, "no_backstop", m::no_backstop(), fix)
        }
        _ if !hook.is_executable() => Check::failure("backstop_idle", m::not_executable(path), m::make_executable()),
        _ if !hook.finds_monban() => Check::failure("backstop_idle", shared_doctor::not_on_path(path), fix),
        Occupant::Monban(_) | Occupant::CallsMonban => Check::ok("backstop", m::backstop_runs(path)),
    }]
}

mod m {
    crate::messages! {
        no_backstop() {
            en: "No pre-push backstop here, so a push from inside a compiled program is not seen.",
            ja: "pre-push フックがないため、コンパイル済みのプログラムからの push は検出できません。",
        }
        backstop_runs(path) { en: "{path} checks agents' pushes.", ja: "{path} がエージェントの push を検査します。" }
        manager_idle(manager) { en: "git does not run {manager} before a push.", ja: "git が push の前に {manager} を呼び出していません。" }
        backstop_replaced(path) { en: "Something wrote over monban's {path}.", ja: "monban の {path} が別のもので上書きされています。" }
        not_executable(path) { en: "git ignores {path}, which is not executable.", ja: "{path} に実行権限がないため、git に無視されます。" }
        make_executable() { en: "Run `chmod +x` on it.", ja: "`chmod +x` で実行権限を付けてください。" }
    }
}
