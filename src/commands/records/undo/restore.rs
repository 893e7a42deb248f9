//! Restores what was chosen, and says how each part went.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use super::choose::Choice;
use super::list::heading;
use crate::commands::records::here::{Here, caps_of};
use crate::commands::terminal::{self, BAD, CAUTION};
use crate::model::message::{Message, shortened};
use crate::state::backups::{Backup, Item, Part, Restored, STASH, Version};

/// With more backups than this, as of a whole session, only their number is given.
const HEADINGS: usize = 5;

/// `paths` are those that the user named, if any.
pub fn in_place(
    choice: &Choice,
    paths: &[PathBuf],
    all: &[Backup],
    is_confirmed: bool,
    here: &Here,
) -> anyhow::Result<ExitCode> {
    let (mut out, later_work) = (terminal::stdout(), choice.later_work(all));
    if !later_work.is_empty() && !is_confirmed {
        warn(&mut out, &later_work, here)?;
        if !terminal::confirm(&m::replace_it(), here.language)? {
            writeln!(out, "{}", here.say(m::nothing_restored()))?;
            return Ok(ExitCode::FAILURE);
        }
    }
    let Some(first) = choice.items.first() else {
        introduce(&mut out, choice, here)?;
        return finish(&mut out, choice, true, here);
    };
    let ids: Vec<_> = choice.backups.iter().take(HEADINGS).map(|backup| backup.id.as_str()).collect();
    // Before anything more is printed, so that a closed pipe cannot pass for a finished undo.
    let project = &first.backup.project;
    let undone = here.store.backups().restore(
        &choice.items,
        project,
        format!("monban undo {}", ids.join(" ")),
        caps_of(project),
    );
    let is_whole = undone.items.iter().all(|(_, outcome)| outcome.is_ok());
    for backup in choice.backups.iter().filter(|backup| is_whole && backup.reported) {
        // The files are back even if the disk has no room to note it.
        let _ = here.store.backups().mark_undone(backup, paths);
    }
    crate::hook::accept_restored(project, &choice.items);
    introduce(&mut out, choice, here)?;
    if is_confirmed {
        warn(&mut out, &later_work, here)?;
    }
    for (item, outcome) in &undone.items {
        let name = name(item, here);
        let line = match (outcome, item.part) {
            (Err(cause), _) => Err(m::not_restored(name, format!("{cause:#}"))),
            (Ok(Restored::SettingAside(moved)), _) => Ok(m::restored_setting_aside(name, here.world.shown(moved))),
            (Ok(Restored::Named(new)), Part::Ref(saved)) if *new != saved.name => Ok(m::restored_as(name, new)),
            (Ok(_), Part::File(file)) if file.was == Version::Absent => Ok(m::removed(name)),
            (Ok(_), _) => Ok(m::restored(name)),
        };
        print_outcome(&mut out, line, here)?;
    }
    if let Some(id) = &undone.id {
        writeln!(out, "{}", here.say(m::undo_the_undo(id)))?;
    }
    finish(&mut out, choice, is_whole, here)
}

/// Writes the files under `folder`, each at its path from the project's top.
pub fn beside(choice: &Choice, folder: &Path, here: &Here) -> anyhow::Result<ExitCode> {
    let restore = |item: &Item| {
        let file = item.file().ok_or_else(m::only_in_place)?;
        // Under another name, the file would no longer be known as secret.
        if file.secret && crate::clients::agent_marker().is_some() {
            return Err(m::secret_stays());
        }
        let relative = file.path.strip_prefix(&item.backup.project).unwrap_or(&file.path);
        let target =
            folder.join(PathBuf::from_iter(relative.components().filter(|part| matches!(part, Component::Normal(_)))));
        let target = if matches!(item.part, Part::Staged(_)) { target.with_added_extension("staged") } else { target };
        let written = here.store.backups().restore_to(item.backup, file, &target);
        written.map(|()| target).map_err(|cause| Message::quoting(&cause.to_string()))
    };
    let items = choice.items.iter().filter(|item| item.file().is_none_or(|file| file.was != Version::Absent));
    let outcomes: Vec<_> = items.map(|item| (name(item, here), restore(item))).collect();
    let mut out = terminal::stdout();
    introduce(&mut out, choice, here)?;
    for (name, outcome) in &outcomes {
        let line = outcome.as_ref().map(|target| m::restored_as(name, here.world.shown(target)));
        print_outcome(&mut out, line.map_err(|cause| m::not_restored(name, cause)), here)?;
    }
    finish(&mut out, choice, outcomes.iter().all(|(_, outcome)| outcome.is_ok()), here)
}

fn print_outcome(out: &mut impl Write, line: Result<Message, Message>, here: &Here) -> io::Result<()> {
    match line {
        Ok(done) => writeln!(out, "  {}", here.say(done)),
        Err(failure) => writeln!(out, "  {BAD}{}{BAD:#}", here.say(failure)),
    }
}

fn finish(out: &mut impl Write, choice: &Choice, is_whole: bool, here: &Here) -> anyhow::Result<ExitCode> {
    tell_of_unsaved(out, choice, here)?;
    Ok(if is_whole && choice.unsaved.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub fn introduce(out: &mut impl Write, choice: &Choice, here: &Here) -> io::Result<()> {
    if choice.backups.len() > HEADINGS {
        writeln!(out, "{}", here.say(m::from_backups(choice.backups.len())))?;
    } else {
        choice.backups.iter().try_for_each(|backup| heading(out, backup, here))?;
    }
    if choice.items.is_empty() && choice.unsaved.is_empty() {
        writeln!(out, "{}", here.say(m::as_they_were()))?;
    }
    Ok(())
}

pub fn warn(out: &mut impl Write, later_work: &[&PathBuf], here: &Here) -> io::Result<()> {
    if later_work.is_empty() {
        return Ok(());
    }
    let files = Message::list(later_work.iter().map(|path| here.world.shown(path)));
    writeln!(out, "{CAUTION}{}{CAUTION:#}", here.say(m::later_work(files)))
}

pub fn tell_of_unsaved(out: &mut impl Write, choice: &Choice, here: &Here) -> io::Result<()> {
    choice.unsaved.iter().try_for_each(|path| print_outcome(out, Err(m::unsaved(here.world.shown(path))), here))
}

pub fn name(item: &Item, here: &Here) -> Message {
    match item.part {
        Part::Repository => m::repository(here.world.shown(&item.backup.project)),
        Part::File(file) => Message::list([here.world.shown(&file.path)]),
        Part::Staged(file) => m::staged(here.world.shown(&file.path)),
        Part::Ref(saved) if saved.name == STASH => m::stash(shortened(&saved.message, 60)),
        Part::Ref(saved) if saved.name.starts_with("refs/heads/") => {
            m::branch(saved.short_name(), saved.commit.get(..10).unwrap_or_default())
        }
        Part::Ref(saved) => Message::list([&saved.name]),
    }
}

mod m {
    crate::messages! {
        repository(project) { en: "the repository of {project}, with its tracked files", ja: "{project} のリポジトリと追跡ファイル" }
        staged(file) { en: "the staged version of {file}", ja: "ステージ済みの {file}" }
        stash(title) { en: "the stash \"{title}\"", ja: "stash \"{title}\"" }
        branch(name, commit) { en: "the branch {name} at {commit}", ja: "ブランチ {name} ({commit})" }
        from_backups(count) { en: "From {count} backups:", ja: "{count} 件のバックアップから:" }
        as_they_were() { en: "Every file is still as it was saved.", ja: "どのファイルも保存したときのままです。" }
        later_work(files) {
            en: "Warning: work was done after that call on {files}. An undo replaces it, and keeps it as a backup. `--to DIR` restores beside it instead.",
            ja: "警告: その呼び出しの後に {files} が変更されています。復元すると上書きされます（上書き前の内容はバックアップします）。`--to DIR` を使うと別の場所に復元できます。",
        }
        replace_it() { en: "Replace it?", ja: "上書きしますか？" }
        nothing_restored() { en: "Nothing was restored.", ja: "何も復元しませんでした。" }
        restored(what) { en: "restored {what}", ja: "{what} を復元しました" }
        removed(file) { en: "removed {file}", ja: "{file} を削除しました" }
        restored_as(what, name) { en: "restored {what} as {name}", ja: "{what} を {name} に復元しました" }
        restored_setting_aside(what, moved) {
            en: "restored {what}; what stood in its place is now {moved}",
            ja: "{what} を復元しました。その場所にあったものは {moved} に移しました",
        }
        not_restored(what, cause) { en: "could not restore {what}: {cause}", ja: "{what} を復元できませんでした: {cause}" }
        unsaved(file) {
            en: "could not restore {file}: it is not in the backup, because of a `[backup]` cap or a failed save",
            ja: "{file} を復元できませんでした: `[backup]` の上限または保存の失敗により、バックアップに含まれていません",
        }
        only_in_place() { en: "it comes back only in its place, without `--to`", ja: "`--to` を付けずに、元の場所に復元してください" }
        secret_stays() {
            en: "an agent may restore a secret file only in its place",
            ja: "エージェントは秘密ファイルを元の場所にしか復元できません",
        }
        undo_the_undo(id) { en: "`monban undo {id}` takes this back.", ja: "この操作は `monban undo {id}` で取り消せます。" }
    }
}
