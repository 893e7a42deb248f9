//! `monban undo --dry-run`.

use std::io::{self, Write};

use super::choose::Choice;
use super::restore;
use crate::commands::records::here::Here;
use crate::commands::terminal::{self, BAD, BOLD, DIM, GOOD};
use crate::model::message::printable;
use crate::model::{credentials, limits};
use crate::platform::files;
use crate::state::backups::{Backup, Part, SavedFile, Version};

pub fn print(choice: &Choice, all: &[Backup], here: &Here) -> anyhow::Result<()> {
    let mut out = terminal::stdout();
    restore::introduce(&mut out, choice, here)?;
    for item in &choice.items {
        writeln!(out, "{BOLD}{}{BOLD:#}", here.say(m::would_restore(restore::name(item, here))))?;
        if let Part::File(file) = item.part {
            diff(&mut out, item.backup, file, here)?;
        }
    }
    restore::warn(&mut out, &choice.later_work(all), here)?;
    Ok(restore::tell_of_unsaved(&mut out, choice, here)?)
}

/// From the file as it is to the file as it was.
fn diff(out: &mut impl Write, backup: &Backup, file: &SavedFile, here: &Here) -> io::Result<()> {
    let text = |bytes: io::Result<Vec<u8>>| {
        let text = String::from_utf8(bytes.ok()?).ok().filter(|text| !text.contains('\0'))?;
        Some(if file.secret { credentials::mask_secret_file(&file.path, &text) } else { credentials::redact(&text) })
    };
    let now = match file.path.symlink_metadata() {
        Ok(metadata) => metadata.is_file().then(|| text(files::read_regular(&file.path, limits::FILE_BYTES))).flatten(),
        Err(_) => Some(String::new()),
    };
    let then = match &file.was {
        Version::File { size, .. } if *size <= limits::FILE_BYTES as u64 => {
            text(here.store.backups().objects(backup).read(&file.was))
        }
        Version::Absent => Some(String::new()),
        _ => None,
    };
    let Some((now, then)) = now.zip(then) else { return writeln!(out, "{DIM}{}{DIM:#}", here.say(m::not_text())) };
    if file.secret {
        writeln!(out, "{DIM}{}{DIM:#}", here.say(m::masked()))?;
    }
    for line in terminal::diff(&now, &then, 3).lines() {
        let style = match line.chars().next() {
            Some('+') => GOOD,
            Some('-') => BAD,
            Some('@') => DIM,
            _ => anstyle::Style::new(),
        };
        writeln!(out, "{style}{}{style:#}", printable(line))?;
    }
    Ok(())
}

mod m {
    crate::messages! {
        would_restore(what) { en: "would restore {what}", ja: "{what} を復元します（未実行）" }
        not_text() { en: "(not shown: a link, a binary file or a very large one)", ja: "（リンク、バイナリ、または非常に大きなファイルのため、差分は表示しません）" }
        masked() { en: "(a secret file: its values are masked)", ja: "（秘密ファイルのため、値はマスクしています）" }
    }
}
