//! Putting the pre-push backstop in a repository, and taking it out.

use std::path::Path;

use super::report::Report;
use crate::clients::git::{Edit, GitHook, HookManager, Location, Occupant};
use crate::commands::setup::install::shared_messages as shared_install;
use crate::commands::setup::shared_messages as shared_setup;
use crate::model::message::Message;
use crate::platform::places::shown;

pub fn install(folder: &Path, program: &Path, report: &mut Report) -> Result<(), Message> {
    let hook = GitHook::find(folder).ok_or_else(shared_setup::not_a_repository)?;
    let (path, earlier) = (shown(&hook.path), shown(&hook.earlier));
    if let Some(manager) = &hook.manager {
        return install_into(manager, &hook, program, report);
    }
    if hook.occupant == Occupant::CallsMonban {
        report.done(m::hook_calls_monban(path));
        return Ok(());
    }
    let script = hook.script(program)?;
    if hook.is_current(&script, program) {
        report.done(shared_install::already_registered("git", path));
        return Ok(());
    }
    if report.dry_run {
        if hook.occupant == Occupant::Other {
            report.note(m::would_keep_hook(earlier));
        }
        let before = if let Occupant::Monban(text) = &hook.occupant { text } else { "" };
        report.preview(&hook.path, before, &script);
        return Ok(());
    }
    hook.install(&script, program)
        .map_err(|cause| shared_install::because(shared_setup::cannot_write(&hook.path), cause))?;
    report.done(m::backstop_installed(&path));
    if hook.has_earlier() {
        report.note(m::kept_hook(earlier));
    }
    match hook.location {
        Location::GitFolder => {}
        Location::Tracked => report.leave_to_user(m::hooks_folder_is_tracked()),
        Location::Generated => report.leave_to_user(m::hooks_folder_is_generated()),
        Location::Outside => report.note(m::hooks_folder_is_shared()),
    }
    Ok(())
}

fn install_into(manager: &HookManager, hook: &GitHook, program: &Path, report: &mut Report) -> Result<(), Message> {
    let script = shown(manager.script());
    let is_home_made = manager.calls_monban() && !manager.has_block();
    let edits = if is_home_made { Vec::new() } else { manager.to_install()? };
    if !report.dry_run {
        let failed = |cause| shared_install::because(shared_setup::cannot_write(&hook.path), cause);
        // A script of monban's own in git's folder would judge each push a second time, until the manager wrote over it.
        if matches!(hook.occupant, Occupant::Monban(_)) && hook.has_earlier() && hook.path != manager.script() {
            hook.uninstall().map_err(failed)?;
        }
        hook.record_program(program).map_err(failed)?;
    }
    apply(&edits, report)?;
    if edits.is_empty() {
        report.done(shared_install::already_registered(manager.name(), script));
    } else if !report.dry_run {
        report.done(m::backstop_installed(script));
        report.leave_to_user(m::commit_files(Message::list(edits.iter().map(|edit| shown(&edit.path)))));
    }
    if !manager.is_active(&hook.path) {
        report.leave_to_user(shared_setup::activate_manager(manager.activation(), manager.name()));
    }
    Ok(())
}

fn apply(edits: &[Edit], report: &mut Report) -> Result<(), Message> {
    for edit in edits {
        if report.dry_run {
            report.preview(&edit.path, &edit.before, &edit.after);
        } else {
            edit.apply().map_err(|cause| shared_install::because(shared_setup::cannot_write(&edit.path), cause))?;
        }
    }
    Ok(())
}

pub fn uninstall(folder: &Path, report: &mut Report) -> Result<(), Message> {
    let hook = GitHook::find(folder).ok_or_else(shared_setup::not_a_repository)?;
    let path = shown(&hook.path);
    if let Some(manager) = hook.manager.as_ref().filter(|manager| manager.has_block()) {
        apply(&manager.to_uninstall()?, report)?;
        if !report.dry_run {
            hook.forget_program();
            report.done(shared_install::unregistered(manager.name(), shown(manager.script())));
        }
        if !matches!(hook.occupant, Occupant::Monban(_)) {
            return Ok(());
        }
    }
    match hook.occupant {
        Occupant::Nothing | Occupant::Other => report.note(shared_install::nothing_to_unregister("git")),
        Occupant::CallsMonban => return Err(shared_install::own_command_remains(path)),
        Occupant::Monban(_) if report.dry_run => report.note(m::would_remove_hook(path)),
        Occupant::Monban(_) => {
            let restores = hook.has_earlier();
            hook.uninstall().map_err(|cause| shared_install::because(shared_setup::cannot_write(&hook.path), cause))?;
            report.done(if restores { m::restored_hook(path) } else { shared_install::unregistered("git", path) });
        }
    }
    Ok(())
}

pub fn is_installed(folder: &Path) -> bool {
    GitHook::find(folder).is_some_and(|hook| {
        matches!(hook.occupant, Occupant::Monban(_)) || hook.manager.is_some_and(|manager| manager.has_block())
    })
}

mod m {
    crate::messages! {
        hook_calls_monban(path) { en: "git: {path} runs `monban pre-push` already", ja: "git: {path} はすでに `monban pre-push` を実行しています" }
        backstop_installed(path) {
            en: "git: {path} now applies git_push to every push by an agent. People's pushes pass.",
            ja: "git: {path} が、エージェントのすべての push に git_push を適用します。人による push はそのまま通ります。",
        }
        commit_files(files) {
            en: "Commit {files}. The change holds no personal path, and works without monban.",
            ja: "{files} をコミットしてください。個人のパスは含まれず、monban がない環境でも動きます。",
        }
        kept_hook(path) { en: "The hook that was there still runs, from {path}.", ja: "元からあったフックは {path} に移し、引き続き実行されます。" }
        would_keep_hook(path) {
            en: "Would move the hook that is there to {path}, and run it from there.",
            ja: "既存のフックを {path} に移し、そこから実行するようにします（未実行）。",
        }
        would_remove_hook(path) {
            en: "Would remove {path}, and put back any hook that was there before.",
            ja: "{path} を削除し、元のフックがあれば戻します（未実行）。",
        }
        restored_hook(path) { en: "git: {path} is the earlier hook again", ja: "git: {path} を元のフックに戻しました" }
        hooks_folder_is_tracked() {
            en: "The hooks folder is in your working tree. Commit the change: it holds no personal path, and works without monban.",
            ja: "フックのフォルダーは作業ツリーの中にあります。この変更をコミットしてください。個人のパスは含まれず、monban がない環境でも動きます。",
        }
        hooks_folder_is_generated() {
            en: "A hook manager seems to write this folder. Whenever it has, run `monban install git` again; `monban doctor` tells.",
            ja: "このフォルダーはフック管理ツールが生成しているようです。再生成されたら `monban install git` をやり直してください（`monban doctor` で分かります）。",
        }
        hooks_folder_is_shared() {
            en: "That is core.hooksPath, so it holds for every repository that uses this folder.",
            ja: "core.hooksPath のフォルダーなので、これを使うすべてのリポジトリに適用されます。",
        }
    }
}
