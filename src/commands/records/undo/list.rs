//! `monban undo --list`, and the line that names a backup.

use std::io::{self, Write};

use crate::commands::records::here::{Here, age, brief};
use crate::commands::records::{json, since};
use crate::commands::terminal::{self, BOLD, DIM};
use crate::model::message::Message;
use crate::state::backups::Backup;

pub fn print(backups: &[&Backup], as_json: bool, here: &Here) -> anyhow::Result<()> {
    if as_json {
        let records = backups.iter().map(|backup| json::with_agent(backup, backup.agent.as_ref()));
        return terminal::print_json(&records.collect::<Result<Vec<_>, _>>()?);
    }
    let mut out = terminal::stdout();
    if backups.is_empty() {
        writeln!(out, "{}", here.say(m::no_backups()))?;
    }
    for backup in backups {
        heading(&mut out, backup, here)?;
        let files = backup.files.iter().chain(&backup.staged).map(|file| &file.path);
        let files = (!backup.files.is_empty() || !backup.staged.is_empty()).then(|| here.world.listed(files));
        let refs = backup.refs.iter().take(4).map(|saved| saved.describe());
        let held = Message::clauses(backup.repository.iter().map(|_| m::repository()).chain(files).chain(refs));
        let counts = m::saved_and_changed(backup.files.len(), backup.changed().count());
        let unsaved = (!backup.unsaved.is_empty()).then(|| m::unsaved(backup.unsaved.len()));
        writeln!(
            out,
            "    {}  {DIM}({}){DIM:#}",
            here.say(held),
            here.say(Message::list([counts].into_iter().chain(unsaved)))
        )?;
    }
    Ok(())
}

pub fn heading(out: &mut impl Write, backup: &Backup, here: &Here) -> io::Result<()> {
    let when = format!("{} ({})", since::clock(backup.time, "%Y-%m-%d %H:%M:%S"), here.say(age(backup.time)));
    let who = backup.agent.as_ref().map(|agent| format!("  {}", here.say(agent.describe()))).unwrap_or_default();
    writeln!(out, "{BOLD}{}{BOLD:#}  {DIM}{when}{who}{DIM:#}  {}", backup.id, brief(&here.call_of(backup)))
}

mod m {
    crate::messages! {
        no_backups() { en: "There are no backups here.", ja: "ここにはバックアップがありません。" }
        repository() { en: "the repository", ja: "リポジトリ" }
        saved_and_changed(saved, changed) { en: "saved: {saved}, changed since: {changed}", ja: "保存 {saved} 件、その後の変更 {changed} 件" }
        unsaved(count) { en: "not saved: {count}", ja: "未保存 {count} 件" }
    }
}
