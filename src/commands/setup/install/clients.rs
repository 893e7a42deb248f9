//! Registering and unregistering monban in one client, at one scope.

use std::path::Path;

use super::report::Report;
use crate::clients::Client;
use crate::clients::registration::interface::{Change, Definition, Scope};
use crate::clients::registration::sources;
use crate::commands::setup::install::shared_messages as shared;
use crate::model::message::Message;
use crate::platform::places::shown;
use crate::state::Store;

pub fn install(
    client: &dyn Client,
    folder: &Path,
    definition: &Definition,
    report: &mut Report,
) -> Result<(), Message> {
    let change = client.registration().install(definition, folder)?;
    let (title, path) = (client.profile().title, shown(&change.path));
    if change.after == change.before {
        report.done(shared::already_registered(title, path));
    } else {
        save(&change, if change.is_update { m::updated(title, path) } else { m::registered(title, path) }, report)?;
        if !report.dry_run {
            remember(&change);
        }
    }
    change.notes.into_iter().for_each(|note| report.note(note));
    Ok(())
}

/// Keeps what `uninstall` needs to give the file back as it was. Without it, only the layout can differ.
fn remember(change: &Change) {
    let (originals, installed) = (Store::locate().originals(), change.after.as_deref().unwrap_or_default());
    let _ = match (&change.before, originals.of(&change.path)) {
        (Some(before), _) if !change.is_update && !change.is_reversible => {
            originals.keep(&change.path, before, installed)
        }
        (Some(before), Some(first)) if change.is_update && first.fits(before) => {
            originals.keep(&change.path, &first.text, installed)
        }
        _ if change.is_update => Ok(()),
        _ => originals.forget(&change.path),
    };
}

pub fn uninstall(client: &dyn Client, scope: Scope, folder: &Path, report: &mut Report) -> Result<bool, Message> {
    let originals = Store::locate().originals();
    let changes = client.registration().uninstall(scope, folder, &|file| Some(originals.of(file)?.text))?;
    let found = !changes.is_empty();
    for mut change in changes {
        if change.after == change.before {
            change.to_do.into_iter().for_each(|step| report.leave_to_user(step));
            continue;
        }
        if let Some(original) =
            originals.of(&change.path).filter(|original| original.fits(change.before.as_deref().unwrap_or_default()))
        {
            change.after = Some(original.text);
        }
        save(&change, shared::unregistered(client.profile().title, shown(&change.path)), report)?;
        if !report.dry_run {
            let _ = originals.forget(&change.path);
            if scope == Scope::Project {
                remove_empty_folders_above(&change.path, sources::project_root(folder));
            }
        }
    }
    Ok(found)
}

/// An empty folder of a client's would make the next `install` think that the project uses it.
fn remove_empty_folders_above(file: &Path, root: &Path) {
    let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != root && folder.starts_with(root));
    let _ = folders.try_for_each(std::fs::remove_dir);
}

fn save(change: &Change, done: Message, report: &mut Report) -> Result<(), Message> {
    let before = change.before.as_deref().unwrap_or_default();
    match &change.after {
        Some(after) => report.write(&change.path, before, after, done)?,
        None => report.remove(&change.path, before, done)?,
    }
    change.to_do.iter().for_each(|step| report.leave_to_user(step.clone()));
    Ok(())
}

mod m {
    crate::messages! {
        registered(client, path) { en: "{client}: registered in {path}", ja: "{client}: {path} に登録しました" }
        updated(client, path) { en: "{client}: updated in {path}", ja: "{client}: {path} の登録を更新しました" }
    }
}
