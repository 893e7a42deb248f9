//! `monban undo`.

mod choose;
mod list;
mod preview;
mod restore;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use jiff::Timestamp;

use super::here::{Here, has_branch_at};
use super::since;
use crate::commands::help;
use crate::commands::terminal;
use crate::state::backups::Backup;
use crate::state::log::Noticed;

pub fn examples() -> String {
    help::examples(&[
        ("monban undo", "take back the latest call that changed something", "変更を行った最新の呼び出しを取り消す"),
        ("monban undo --list --since 12h", "show this project's backups", "このプロジェクトのバックアップを一覧する"),
        ("monban undo 3fa2 -n", "show what restoring that one would change", "復元した場合の差分を表示する"),
        (
            "monban undo -- src/app.py",
            "restore one file, from the latest backup that has it",
            "1 つのファイルを最新のバックアップから復元する",
        ),
        (
            "monban undo 3fa2 --to ../old",
            "put the saved files there, and replace nothing",
            "何も置き換えずに、別の場所へ書き出す",
        ),
        (
            "monban undo --session",
            "take back all that the latest session changed",
            "最新のセッションの変更をすべて取り消す",
        ),
    ])
}

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text(
        "A backup's id, or the start of it [default: the latest here that left something changed]",
        "バックアップの ID、またはその先頭部分（既定: 変更が残っている最新のもの）"
    ))]
    id: Option<String>,
    #[arg(help = help::text(
        "Restore only these files or folders, each from the latest backup that has it",
        "指定したファイルやフォルダーだけを、それぞれ最新のバックアップから復元します"
    ))]
    #[arg(last = true, value_name = "PATH", conflicts_with = "purge")]
    paths: Vec<PathBuf>,
    #[arg(help = help::text(
        "Take a whole session, by its id or a part of it [default: the latest here]",
        "ID またはその一部で指定したセッション全体を対象にします（既定: 最新のセッション）"
    ))]
    #[arg(long, value_name = "ID", num_args = 0..=1, default_missing_value = "", conflicts_with = "id")]
    session: Option<String>,
    #[arg(help = help::text(
        "Write the saved files under this folder, and replace nothing",
        "何も置き換えずに、保存したファイルをこのフォルダーに書き出します"
    ))]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["list", "purge", "dry_run"])]
    to: Option<PathBuf>,
    #[arg(help = help::text(
        "Do not ask before replacing work that was done after the call",
        "呼び出しのあとの作業を置き換える場合も、確認を省きます"
    ))]
    #[arg(long, short)]
    yes: bool,
    #[arg(help = help::text("List the backups", "バックアップを一覧します"))]
    #[arg(long, short, conflicts_with_all = ["dry_run", "purge"])]
    list: bool,
    #[arg(long, value_name = "WHEN", value_parser = since::parse, help = since::help())]
    since: Option<Timestamp>,
    #[arg(help = help::text(
        "Show what would be restored, as a diff, and change nothing",
        "何も変更せずに、復元される内容を差分で表示します"
    ))]
    #[arg(long, short = 'n', conflicts_with = "purge")]
    dry_run: bool,
    #[arg(help = help::text("Delete the backups", "バックアップを削除します"))]
    #[arg(long)]
    purge: bool,
    #[arg(help = help::text("Take in every project, not just this one", "すべてのプロジェクトを対象にします"))]
    #[arg(long)]
    all: bool,
    #[arg(help = help::text("List as JSON", "一覧を JSON で出力します"))]
    #[arg(long, requires = "list")]
    json: bool,
}

pub fn run(options: &Options, here: &Here) -> anyhow::Result<ExitCode> {
    let all = here.backups();
    let paths: Vec<_> = options.paths.iter().map(|path| here.resolve(path)).collect();
    let mut chosen: Vec<_> =
        all.iter().filter(|backup| options.since.is_none_or(|since| backup.time >= since)).collect();
    if let Some(id) = &options.id {
        chosen.retain(|backup| backup.id.starts_with(id));
        if chosen.len() != 1 {
            bail!(here.say(m::no_such_backup(id)));
        }
    } else if !options.all {
        chosen.retain(|backup| here.holds(backup) || choose::has_any(backup, &paths));
    }
    let mut whole_id = None;
    if let Some(id) = &options.session {
        let session = choose::session(&chosen, id).map_err(|problem| anyhow::Error::msg(here.say(problem)))?;
        chosen.retain(|backup| backup.agent.as_ref().is_some_and(|agent| agent.session == session));
        whole_id = Some(session);
    }
    if options.list {
        chosen.retain(|backup| paths.is_empty() || choose::has_any(backup, &paths));
        return list::print(&chosen, options.json, here).map(|()| ExitCode::SUCCESS);
    }
    if options.purge {
        return purge(&chosen, options, here).map(|()| ExitCode::SUCCESS);
    }
    let backups = here.store.backups();
    let choice = match (&options.id, &options.session) {
        (_, Some(_)) => choose::whole_session(&chosen, &paths),
        _ if !paths.is_empty() => choose::by_paths(&chosen, &paths, options.id.is_some()),
        (Some(_), _) => Ok(choose::Choice::of(chosen)),
        (None, None) => match choose::latest(&chosen, &backups) {
            Some(choice) => Ok(choice),
            None => bail!(here.say(m::nothing_to_undo(here.world.shown(&here.world.project)))),
        },
    };
    let mut choice = choice.map_err(|path| anyhow::Error::msg(here.say(m::no_backup_has(here.world.shown(path)))))?;
    if options.to.is_none() || paths.is_empty() {
        choice.items.retain(|item| backups.is_missing(item));
    }
    let outcome = match &options.to {
        Some(folder) => restore::beside(&choice, &here.world.real(&here.folder.join(folder)), here),
        None if options.dry_run => preview::print(&choice, &all, here).map(|()| ExitCode::SUCCESS),
        None => restore::in_place(&choice, &paths, &all, options.yes, here),
    }?;
    if let Some(session) = whole_id
        && paths.is_empty()
    {
        tell_of_moved_branches(&session, here)?;
    }
    Ok(outcome)
}

/// An undo never moves a branch, so it says which ones the session has left somewhere else.
fn tell_of_moved_branches(session: &str, here: &Here) -> std::io::Result<()> {
    for line in here.store.log().lines() {
        if let Some(Noticed::Branch { name, was, now: Some(_) }) = line.noticed
            && line.entry.agent.session == session
            && !has_branch_at(&line.entry.project, &was)
        {
            writeln!(terminal::stdout(), "{}", here.say(m::stays_moved(name, was.get(..10).unwrap_or(&was))))?;
        }
    }
    Ok(())
}

fn purge(chosen: &[&Backup], options: &Options, here: &Here) -> anyhow::Result<()> {
    let backups = here.store.backups();
    backups.purge(chosen)?;
    if options.id.is_none() && options.session.is_none() && options.since.is_none() {
        backups.purge_checkpoints((!options.all).then_some(&*here.project))?;
    }
    Ok(writeln!(terminal::stdout(), "{}", here.say(m::purged(chosen.len())))?)
}

mod m {
    crate::messages! {
        nothing_to_undo(project) {
            en: "no saved call in {project} has left a file changed; `monban undo --list --all` shows every backup",
            ja: "{project} には、ファイルを変更した保存済みの呼び出しがありません。`monban undo --list --all` ですべてのバックアップを確認できます",
        }
        no_such_backup(id) {
            en: "not exactly one backup has an id that starts with {id}; `monban undo --list` shows them, and a path goes after `--`",
            ja: "ID が {id} で始まるバックアップを 1 つに特定できません。一覧は `monban undo --list` で確認できます。パスは `--` の後に指定してください",
        }
        no_backup_has(path) {
            en: "no backup has {path}, so nothing was restored; `monban undo --list` shows what is saved",
            ja: "{path} を含むバックアップがないため、何も復元していません。`monban undo --list` で保存内容を確認できます",
        }
        stays_moved(name, was) {
            en: "The session also moved the branch {name}, which an undo does not move back. It was at {was}.",
            ja: "このセッションはブランチ {name} も移動しましたが、undo では元に戻しません。元のコミットは {was} です。",
        }
        purged(count) { en: "Backups deleted: {count}.", ja: "バックアップを {count} 件削除しました。" }
    }
}
