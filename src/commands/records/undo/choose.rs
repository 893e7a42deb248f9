//! Works out which saved files, refs and repositories the user means. Every list of backups is newest first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use crate::model::message::Message;
use crate::state::backups::{Backup, Backups, Fate, Item, Origin, Part, SavedFile, Version};

/// Where no hook looked after a call, a file that was written this much later is taken for later work.
const LONGEST_CALL: SignedDuration = SignedDuration::from_mins(10);

pub struct Choice<'a> {
    pub backups: Vec<&'a Backup>,
    pub items: Vec<Item<'a>>,
    /// The files that were asked for and that these backups lack.
    pub unsaved: Vec<&'a PathBuf>,
}

impl<'a> Choice<'a> {
    /// All that these backups hold. Of a file that several hold, the earliest version counts.
    pub fn of(backups: Vec<&'a Backup>) -> Self {
        let mut seen = BTreeSet::new();
        let is_first = |item: &Item<'a>| {
            item.file().is_none_or(|file| seen.insert((matches!(item.part, Part::File(_)), &file.path)))
        };
        let mut items: Vec<_> = backups.iter().rev().flat_map(|backup| backup.items()).filter(is_first).collect();
        items.sort_by_key(|item| !matches!(item.part, Part::Repository));
        let unsaved = backups.iter().flat_map(|backup| missing_unsaved(backup)).collect();
        Self { backups, items, unsaved }
    }

    fn narrow_to(&mut self, paths: &[PathBuf]) {
        self.items.retain(|item| item.file().is_some_and(|file| is_under(&file.path, paths)));
        self.unsaved.retain(|path| is_under(path, paths));
    }

    /// The files that have changed again since the chosen calls, so that restoring them would replace later work.
    pub fn later_work(&self, all: &[Backup]) -> Vec<&'a PathBuf> {
        let files = self.items.iter().filter(|item| matches!(item.part, Part::File(_))).filter_map(Item::file);
        let is_later = |file: &&SavedFile| {
            let last = self.backups.iter().find_map(|backup| Some((backup.time, saved_at(backup, &file.path)?)));
            last.is_some_and(|(time, last)| has_changed_again(last, time, all))
        };
        files.filter(is_later).map(|file| &file.path).collect()
    }
}

fn has_changed_again(file: &SavedFile, saved: Timestamp, all: &[Backup]) -> bool {
    let Some(now) = Version::of(&file.path).ok().filter(|now| now.size() > 0) else { return false };
    if file.left.as_ref().is_some_and(|left| left.has_content_of(&now)) {
        return false;
    }
    let later = all.iter().rev().filter(|backup| backup.time > saved);
    let (undos, calls): (Vec<_>, Vec<_>) = later
        .filter_map(|backup| Some((backup.origin, saved_at(backup, &file.path)?)))
        .partition(|(origin, _)| *origin == Origin::Undo);
    if undos.iter().any(|(_, undone)| undone.left.as_ref().is_some_and(|restored| restored.has_content_of(&now))) {
        return false;
    }
    let written = file
        .path
        .metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
        .and_then(|time| Timestamp::try_from(time).ok());
    file.left.is_some()
        // The next call found the file as this one had left it.
        || calls.first().is_some_and(|(_, next)| !next.was.has_content_of(&now))
        || written.is_some_and(|written| written.duration_since(saved) > LONGEST_CALL)
}

fn saved_at<'a>(backup: &'a Backup, path: &Path) -> Option<&'a SavedFile> {
    backup.files.iter().find(|file| file.path.as_os_str() == path.as_os_str())
}

/// What the backup lacks and is gone or has been written since.
fn missing_unsaved(backup: &Backup) -> impl Iterator<Item = &PathBuf> {
    let is_untouched = |path: &Path| {
        let written = path.symlink_metadata().and_then(|metadata| metadata.modified()).ok();
        let is_emptied = path.metadata().is_ok_and(|metadata| metadata.len() == 0);
        !is_emptied
            && written.and_then(|time| Timestamp::try_from(time).ok()).is_some_and(|written| written < backup.time)
    };
    backup.unsaved.iter().map(|path| &path.0).filter(move |path| !is_untouched(path))
}

fn is_under(path: &Path, paths: &[PathBuf]) -> bool {
    paths.iter().any(|wanted| path.starts_with(wanted))
}

pub fn has_any(backup: &Backup, paths: &[PathBuf]) -> bool {
    let files = backup.files.iter().chain(&backup.staged).map(|file| &file.path);
    files.chain(backup.unsaved.iter().map(|path| &path.0)).any(|path| is_under(path, paths))
}

/// What a bare `monban undo` takes back: the latest call that left something changed. A reported loss comes before
/// the harmless changes that followed it, and what was lost between calls does not hide what a call destroyed.
pub fn latest<'a>(chosen: &[&'a Backup], backups: &Backups) -> Option<Choice<'a>> {
    let is_missing = |backup: &Backup| {
        backup.items().any(|item| backups.is_missing(&item)) || missing_unsaved(backup).next().is_some()
    };
    let mut candidates = chosen
        .iter()
        .copied()
        .filter(|backup| (backup.origin != Origin::BetweenCalls || backup.holds_a_loss()) && is_missing(backup));
    let first = candidates.next()?;
    let session = |backup: &'a Backup| backup.agent.as_ref().map(|agent| &agent.session);
    let is_harmless = |backup: &Backup| {
        let is_rewrite =
            |file: &SavedFile| file.left.is_some() && file.fate.map_or_else(|| !file.is_gone(), |fate| !fate.is_loss());
        backup.origin == Origin::Call && !backup.holds_a_loss() && backup.files.iter().all(is_rewrite)
    };
    let earlier = if first.origin == Origin::BetweenCalls && !first.reported {
        let has_destroyed = |backup: &&Backup| {
            backup.origin == Origin::Call && (backup.holds_a_loss() || backup.files.iter().any(SavedFile::is_gone))
        };
        candidates.find(|backup| backup.origin != Origin::BetweenCalls).filter(has_destroyed)
    } else if first.origin == Origin::Undo {
        // Each of several losses was told with the same advice, so a second undo goes on to the next.
        candidates.find(|backup| backup.reported && has_loss_left(backup, backups))
    } else if is_harmless(first) {
        candidates
            .find(|backup| !is_harmless(backup))
            .filter(|backup| backup.reported && session(backup) == session(first))
    } else {
        None
    };
    let backup = earlier.unwrap_or(first);
    let mut choice = Choice::of(vec![backup]);
    // What an undo of one path has restored may have been edited since.
    if has_loss_left(backup, backups) {
        choice.items = backup.items_left().collect();
    }
    Some(choice)
}

/// Whether something that the call destroyed is missing, and no undo has restored it yet. `undo -- PATH` restores only a part.
fn has_loss_left(backup: &Backup, backups: &Backups) -> bool {
    let is_loss = |item: &Item| match item.part {
        Part::File(file) => file.fate.map_or_else(|| file.is_gone(), Fate::is_loss),
        Part::Staged(_) | Part::Ref(_) | Part::Repository => true,
    };
    backup.items_left().any(|item| is_loss(&item) && backups.is_missing(&item))
}

/// Each path from the latest backup in which something at it changed. A folder also gets back the files that earlier
/// calls destroyed in it. Fails with a path that no backup has.
pub fn by_paths<'a, 'p>(
    chosen: &[&'a Backup],
    paths: &'p [PathBuf],
    is_named: bool,
) -> Result<Choice<'a>, &'p PathBuf> {
    let mut all = Choice { backups: Vec::new(), items: Vec::new(), unsaved: Vec::new() };
    let mut settled = BTreeSet::new();
    for path in paths {
        let wanted = std::slice::from_ref(path);
        // What an undo replaced is restored only when it is asked for by its id.
        let holders =
            chosen.iter().filter(|backup| (is_named || backup.origin != Origin::Undo) && has_any(backup, wanted));
        // A mere edit between calls is the user's own, and must not hide what a call did before it.
        let counts = |backup: &Backup, file: &SavedFile| {
            was_changed(file, chosen) && (backup.origin != Origin::BetweenCalls || file.fate.is_some_and(Fate::is_loss))
        };
        let has_changed_it = |backup: &&&Backup| {
            let mut files = backup.files.iter().filter(|file| file.path.starts_with(path)).peekable();
            files.peek().is_none() || files.any(|file| counts(backup, file))
        };
        let latest = *holders.clone().find(has_changed_it).or_else(|| holders.clone().next()).ok_or(path)?;
        let mut choice = Choice::of(vec![latest]);
        choice.narrow_to(wanted);
        let is_new = |item: &Item<'a>| {
            item.file().is_some_and(|file| settled.insert((matches!(item.part, Part::File(_)), &file.path)))
        };
        all.items.extend(choice.items.into_iter().filter(is_new));
        all.unsaved.extend(choice.unsaved);
        all.backups.push(latest);
        for &backup in holders.filter(|backup| backup.time < latest.time) {
            for file in backup.files.iter().filter(|file| file.path.starts_with(path) && counts(backup, file)) {
                let is_destroyed = file.fate.map_or_else(|| file.is_gone(), Fate::is_loss);
                if settled.insert((true, &file.path)) && is_destroyed && file.has_changed() {
                    all.items.push(Item { backup, part: Part::File(file) });
                    all.backups.push(backup);
                }
            }
        }
    }
    all.backups.sort_by_key(|backup| (std::cmp::Reverse(backup.time), &backup.id));
    all.backups.dedup_by_key(|backup| &backup.id);
    Ok(all)
}

/// Whether the call changed the file. Where no hook looked after it, the call may have been refused.
fn was_changed(file: &SavedFile, all: &[&Backup]) -> bool {
    let undos = all.iter().filter(|backup| backup.origin == Origin::Undo);
    let mut restored = undos.filter_map(|undo| saved_at(undo, &file.path)?.left.as_ref());
    match &file.left {
        Some(left) => *left != file.was,
        None => file.has_changed() || restored.any(|version| *version == file.was),
    }
}

/// What stood before a session's calls first changed it.
pub fn whole_session<'a, 'p>(chosen: &[&'a Backup], paths: &'p [PathBuf]) -> Result<Choice<'a>, &'p PathBuf> {
    let mut choice = Choice::of(chosen.iter().copied().filter(|backup| backup.origin == Origin::Call).collect());
    if !paths.is_empty() {
        let is_saved =
            |path: &&PathBuf| choice.backups.iter().any(|backup| has_any(backup, std::slice::from_ref(path)));
        paths.iter().find(|path| !is_saved(path)).map_or(Ok(()), Err)?;
        choice.narrow_to(paths);
    }
    Ok(choice)
}

/// The whole id of the session that has `part` in its id, or with no part, of the latest.
pub fn session(chosen: &[&Backup], part: &str) -> Result<String, Message> {
    let calls = chosen.iter().filter(|backup| backup.origin == Origin::Call);
    let mut ids = calls.filter_map(|backup| Some(backup.agent.as_ref()?.session.as_str()));
    if part.is_empty() {
        return ids.next().map(str::to_owned).ok_or_else(m::no_session);
    }
    let matching: BTreeSet<_> = ids.filter(|id| id.contains(part)).collect();
    match matching.first() {
        _ if matching.contains(part) => Ok(part.to_owned()),
        Some(id) if matching.len() == 1 => Ok((*id).to_owned()),
        _ => Err(m::no_such_session(part)),
    }
}

mod m {
    crate::messages! {
        no_session() { en: "no session has a backup here", ja: "ここにはセッションのバックアップがありません" }
        no_such_session(part) {
            en: "not exactly one session with a backup here has {part} in its id; `monban undo --list` shows them",
            ja: "ID に {part} を含むセッションを 1 つに特定できません。`monban undo --list` で一覧を確認できます",
        }
    }
}
