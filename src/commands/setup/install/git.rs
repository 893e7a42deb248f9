//! Putting the pre-push backstop in a repository, and taking it out.

use std::path::Path;

use super::report::Report;
use crate::clients::registration::git_hook::{GitHook, Location, Occupant};
use crate::commands::setup::shown;
use crate::messages::{Message, setup as m};

pub fn install(folder: &Path, program: &Path, report: &mut Report) -> Result<(), Message> {
    let hook = GitHook::find(folder).ok_or_else(m::not_a_repository)?;
    let (path, earlier) = (shown(&hook.path), shown(&hook.earlier));
    if hook.occupant == Occupant::CallsMonban {
        report.done(m::hook_calls_monban(path));
        return Ok(());
    }
    let script = hook.script(program)?;
    if hook.is_current(&script, program) {
        report.done(m::already_registered("git", path));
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
    hook.install(&script, program).map_err(|cause| m::because(m::cannot_write(&hook.path), cause))?;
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

pub fn uninstall(folder: &Path, report: &mut Report) -> Result<(), Message> {
    let hook = GitHook::find(folder).ok_or_else(m::not_a_repository)?;
    let path = shown(&hook.path);
    match hook.occupant {
        Occupant::Nothing | Occupant::Other => report.note(m::nothing_to_unregister("git")),
        Occupant::CallsMonban => return Err(m::own_command_remains(path)),
        Occupant::Monban(_) if report.dry_run => report.note(m::would_remove_hook(path)),
        Occupant::Monban(_) => {
            let restores = hook.has_earlier();
            hook.uninstall().map_err(|cause| m::because(m::cannot_write(&hook.path), cause))?;
            report.done(if restores { m::restored_hook(path) } else { m::unregistered("git", path) });
        }
    }
    Ok(())
}

pub fn is_installed(folder: &Path) -> bool {
    GitHook::find(folder).is_some_and(|hook| matches!(hook.occupant, Occupant::Monban(_)))
}
