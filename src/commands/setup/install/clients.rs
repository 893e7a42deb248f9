//! Registering and unregistering monban in one client, at one scope.

use std::path::{Path, PathBuf};

use super::report::Report;
use crate::clients::registration::Scope;
use crate::clients::registration::client::Client;
use crate::clients::registration::definition::Definition;
use crate::clients::registration::launch::{Form, same_file};
use crate::clients::registration::settings::Settings;
use crate::clients::registration::sources::{file_names, settings_folder};
use crate::commands::setup::install::shared_messages as shared;
use crate::commands::setup::shown;
use crate::model::message::Message;

pub fn install(
    client: Client,
    scope: Scope,
    folder: &Path,
    definition: &Definition,
    report: &mut Report,
) -> Result<(), Message> {
    let mut files = files(client, scope, folder)?.into_iter().map(|path| Settings::read(client, &path));
    let usual = files.next().ok_or_else(shared::no_home)?;
    // Codex runs the hooks of both its files, so a registration in the other one is mended where it is.
    let other = files.flatten().find(|other| client == Client::Codex && is_registered(other));
    let before = match other {
        Some(other) if !usual.as_ref().is_ok_and(is_registered) => other,
        _ => usual.map_err(shared::left_untouched)?,
    };
    let after = before.with(&with_registered_spelling(definition, &before))?;
    let (title, path) = (client.title(), shown(&before.path));
    if after.text == before.text {
        report.done(shared::already_registered(title, path));
        return Ok(());
    }
    let done = if is_registered(&before) { m::updated(title, path) } else { m::registered(title, path) };
    save(&before, &after, done, report)
}

pub fn uninstall(client: Client, scope: Scope, folder: &Path, report: &mut Report) -> Result<(), Message> {
    let mut found = false;
    for path in files(client, scope, folder)? {
        let before = Settings::read(client, &path).map_err(shared::left_untouched)?;
        let after = before.without_monban()?;
        if after.text != before.text {
            save(&before, &after, shared::unregistered(client.title(), shown(&path)), report)?;
        }
        if after.monban_hooks().next().is_some() {
            report.leave_to_user(shared::own_command_remains(shown(&path)));
        }
        found |= before.monban_hooks().next().is_some();
    }
    if !found {
        report.note(shared::nothing_to_unregister(client.title()));
    }
    Ok(())
}

fn files(client: Client, scope: Scope, folder: &Path) -> Result<Vec<PathBuf>, Message> {
    let settings = settings_folder(client, scope, folder).ok_or_else(shared::no_home)?;
    let own = settings_folder(client, Scope::User, folder);
    if scope == Scope::Project && own.is_some_and(|own| same_file(&own, &settings)) {
        return Err(m::not_a_project(shown(&settings)));
    }
    Ok(file_names(client, scope).iter().map(|name| settings.join(name)).collect())
}

fn is_registered(settings: &Settings) -> bool {
    settings.monban_hooks().any(|(_, launch)| launch.is_managed())
}

/// Another path to the same binary is no reason to change the hook, and so lose Codex's trust.
fn with_registered_spelling(definition: &Definition, settings: &Settings) -> Definition {
    let mut definition = definition.clone();
    if let Definition::Personal { program, .. } = &mut definition {
        let mut registered = settings.monban_hooks().filter_map(|(_, launch)| match launch.form {
            Form::Direct { program } => Some(PathBuf::from(program)),
            Form::Portable | Form::Custom => None,
        });
        if let Some(same) = registered.find(|path| path.is_absolute() && same_file(path, program)) {
            *program = same;
        }
    }
    definition
}

fn save(before: &Settings, after: &Settings, done: Message, report: &mut Report) -> Result<(), Message> {
    report.write(&before.path, &before.text, &after.text, done)?;
    let theirs = |settings: &Settings| -> Vec<_> {
        let ours: Vec<_> = settings.monban_hooks().map(|(hook, _)| hook).collect();
        settings.hooks().filter(|hook| !ours.contains(hook)).map(|hook| (hook.group_index, hook.index)).collect()
    };
    if before.client == Client::Codex && theirs(before) != theirs(after) {
        report.leave_to_user(m::other_hooks_moved(shown(&before.path)));
    }
    Ok(())
}

mod m {
    crate::messages! {
        not_a_project(path) {
            en: "{path} holds your own settings. Use --project inside a project.",
            ja: "{path} はユーザー自身の設定フォルダーです。--project はプロジェクトの中で使ってください。",
        }
        registered(client, path) { en: "{client}: registered in {path}", ja: "{client}: {path} に登録しました" }
        updated(client, path) { en: "{client}: updated in {path}", ja: "{client}: {path} の登録を更新しました" }
        other_hooks_moved(path) {
            en: "Other hooks in {path} have moved up, and Codex trusts a hook by its position. Start `codex` and trust them again.",
            ja: "{path} のほかのフックの位置が変わりました。Codex はフックを位置で識別するため、`codex` を起動して信頼し直してください。",
        }
    }
}
