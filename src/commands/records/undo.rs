//! `monban undo`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::{Here, age, brief};
use crate::commands::terminal::{self, BAD, BOLD, DIM, GOOD};
use crate::model::credentials::redact;
use crate::model::limits;
use crate::model::message::{Argument, printable};
use crate::platform::files;
use crate::state::backups::{Backup, SavedFile, Version};

pub const EXAMPLES: &str = "Examples:
  monban undo              take back the latest call that changed something
  monban undo --list       show this project's backups
  monban undo 3fa2 -n      show what restoring that one would change";

#[derive(clap::Args)]
pub struct Options {
    /// A backup's id, or the start of it [default: the latest here that left a file changed]
    id: Option<String>,
    /// List the backups
    #[arg(long, short, conflicts_with_all = ["dry_run", "purge"])]
    list: bool,
    /// Show what would be restored, as a diff, and change nothing
    #[arg(long, short = 'n', conflicts_with = "purge")]
    dry_run: bool,
    /// Delete the backups
    #[arg(long)]
    purge: bool,
    /// Take in every project, not just this one
    #[arg(long)]
    all: bool,
    /// List as JSON
    #[arg(long, requires = "list")]
    json: bool,
}

pub fn run(options: &Options, here: &Here) -> anyhow::Result<ExitCode> {
    let mut chosen = here.store.backups().list();
    chosen.retain(|backup| {
        options.id.as_ref().map_or_else(|| options.all || belongs(backup, here), |id| backup.id.starts_with(id))
    });
    if let Some(id) = options.id.as_ref().filter(|_| chosen.len() != 1) {
        bail!(here.say(m::no_such_backup(id)));
    }
    let mut out = terminal::stdout();
    if options.json {
        terminal::print_json(&chosen)?;
    } else if options.list {
        chosen.iter().try_for_each(|backup| list(&mut out, backup, here))?;
        chosen.is_empty().then(|| writeln!(out, "{}", here.say(m::no_backups()))).transpose()?;
    } else if options.purge {
        here.store.backups().purge(&chosen)?;
        writeln!(out, "{}", here.say(m::purged(chosen.len())))?;
    } else {
        let backup = chosen.iter().find(|backup| options.id.is_some() || backup.changed().next().is_some());
        let backup = backup.with_context(|| here.say(m::nothing_to_undo(here.world.shown(&here.world.project))))?;
        return undo(&mut out, backup, options.dry_run, here);
    }
    Ok(ExitCode::SUCCESS)
}

/// A project that was deleted is undone from the folder that held it.
fn belongs(backup: &Backup, here: &Here) -> bool {
    let own = &here.world.project;
    here.is_in(&backup.project)
        || (backup.project.starts_with(own) && !backup.project.join(".git").exists())
        || (own.join(".git").exists()
            && backup.files.iter().any(|file| file.path.starts_with(own) && !backup.project.starts_with(own)))
}

fn heading(out: &mut impl Write, backup: &Backup, here: &Here) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}  {}", backup.id, here.say(age(backup.time)), brief(&backup.call))
}

fn list(out: &mut impl Write, backup: &Backup, here: &Here) -> io::Result<()> {
    heading(out, backup, here)?;
    let counts = m::saved_and_changed(backup.files.len(), backup.changed().count());
    writeln!(
        out,
        "    {}  {DIM}({}){DIM:#}",
        here.say(here.world.listed(backup.files.iter().map(|file| &file.path))),
        here.say(counts)
    )
}

fn undo(out: &mut impl Write, backup: &Backup, is_dry: bool, here: &Here) -> anyhow::Result<ExitCode> {
    if backup.changed().next().is_none() {
        heading(out, backup, here)?;
        writeln!(out, "{}", here.say(m::as_they_were()))?;
        return Ok(ExitCode::SUCCESS);
    } else if is_dry {
        heading(out, backup, here)?;
        backup.changed().try_for_each(|file| diff(out, file, here))?;
        return Ok(ExitCode::SUCCESS);
    }
    // Before anything is printed, so that a closed pipe cannot pass for a finished undo.
    let undone = here.store.backups().undo(backup, here.caps)?;
    heading(out, backup, here)?;
    for (path, result) in &undone.files {
        match result {
            Ok(()) => writeln!(out, "  {}", here.say(m::restored(here.world.shown(path))))?,
            Err(cause) => writeln!(out, "  {BAD}{}{BAD:#}", here.say(m::not_restored(here.world.shown(path), cause)))?,
        }
    }
    writeln!(out, "{}", here.say(m::undo_the_undo(&undone.id)))?;
    Ok(ExitCode::from(u8::from(undone.files.iter().any(|(_, result)| result.is_err()))))
}

/// From the file as it is to the file as it was.
fn diff(out: &mut impl Write, file: &SavedFile, here: &Here) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", m::would_restore(here.world.shown(&file.path)).render(here.language))?;
    let text = |bytes: io::Result<Vec<u8>>| {
        String::from_utf8(bytes.ok()?).ok().filter(|text| !text.contains('\0')).map(|text| redact(&text))
    };
    let now = match file.path.symlink_metadata() {
        Ok(metadata) => metadata.is_file().then(|| text(files::read_regular(&file.path, limits::FILE_BYTES))).flatten(),
        Err(_) => Some(String::new()),
    };
    let then = match &file.was {
        Version::File { sha256, size, .. } if *size <= limits::FILE_BYTES as u64 => {
            text(here.store.backups().content(sha256))
        }
        Version::Absent => Some(String::new()),
        _ => None,
    };
    let Some((now, then)) = now.zip(then) else { return writeln!(out, "{DIM}{}{DIM:#}", here.say(m::not_text())) };
    for line in terminal::diff(&now, &then, 3).lines() {
        let style = [('+', GOOD), ('-', BAD), ('@', DIM)]
            .into_iter()
            .find(|(sign, _)| line.starts_with(*sign))
            .map(|(_, style)| style)
            .unwrap_or_default();
        writeln!(out, "{style}{}{style:#}", printable(line))?;
    }
    Ok(())
}

mod m {
    crate::messages! {
        nothing_to_undo(project) {
            en: "no saved call in {project} has left a file changed; `monban undo --list --all` shows every backup",
            ja: "{project} には、ファイルを変更した保存済みの呼び出しがありません。`monban undo --list --all` ですべてのバックアップを確認できます",
        }
        no_backups() { en: "There are no backups here.", ja: "ここにはバックアップがありません。" }
        no_such_backup(id) {
            en: "not exactly one backup has an id that starts with {id}; `monban undo --list` shows them",
            ja: "ID が {id} で始まるバックアップを 1 つに特定できません。`monban undo --list` で一覧を確認できます",
        }
        as_they_were() { en: "Every file is still as it was saved.", ja: "どのファイルも保存したときのままです。" }
        saved_and_changed(saved, changed) { en: "saved: {saved}, changed since: {changed}", ja: "保存 {saved} 件、その後の変更 {changed} 件" }
        restored(file) { en: "restored {file}", ja: "{file} を復元しました" }
        not_restored(file, cause) { en: "could not restore {file}: {cause}", ja: "{file} を復元できませんでした: {cause}" }
        undo_the_undo(id) { en: "`monban undo {id}` takes this back.", ja: "この操作は `monban undo {id}` で取り消せます。" }
        would_restore(file) { en: "would restore {file}", ja: "{file} を復元します（未実行）" }
        not_text() { en: "(not shown: a link, a binary file or a very large one)", ja: "（リンク、バイナリ、または非常に大きなファイルのため、差分は表示しません）" }
        purged(count) { en: "Backups deleted: {count}.", ja: "バックアップを {count} 件削除しました。" }
    }
}
