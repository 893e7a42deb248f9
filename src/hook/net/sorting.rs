//! Sorts what has changed since the last checkpoint into a call's own doing, and what came about between calls.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use jiff::SignedDuration;

use super::fate::Judge;
use super::repositories::{self, BranchChange, RefChanges};
use super::site::Site;
use super::{by_products, telling};
use crate::model::agent::Agent;
use crate::platform::repository;
use crate::state::backups::checkpoint::{Checkpoint, FileKind, Held, HeldFile};
use crate::state::backups::{Backup, Fate, Item, Origin, SavedFile, SavedRepository, Version, Writer};
use crate::state::running::{Reach, RunningCall};
use crate::state::{Call, ExactPath, Store};

#[derive(Clone, Copy, Default)]
pub struct Occasion<'a> {
    pub agent: Option<&'a Agent>,
    /// The call that has just ended, with the note that was made before it.
    pub after: Option<(&'a Call<'a>, &'a RunningCall)>,
    /// Whether to list the whole project, and not just look where a change is likely.
    pub lists_all: bool,
    /// What an undo has just put back. It has saved what it replaced.
    pub restored: &'a [Item<'a>],
}

pub struct Sorted {
    /// The backup of the call that has ended, if there is a call.
    pub own: Option<Backup>,
    pub between: Backup,
    /// The part of `own` that the agent must be told of.
    pub losses: telling::Losses,
    pub branches: Vec<BranchChange>,
    /// The ids of earlier backups that are now part of `own`.
    pub absorbed: Vec<String>,
}

impl Sorted {
    pub fn new(site: &Site, writer: &mut Writer, occasion: Occasion, last: &Checkpoint, now: &Held) -> Self {
        let mut sorting = Sorting::new(site, occasion, last, now);
        sorting.complete_earlier_backup();
        sorting.sort_files();
        if occasion.restored.is_empty() && last.watch.sees_git_change() {
            sorting.sort_history(writer);
        }
        let absorbed = sorting.answer_for_unexplained();
        let Sorting { own, between, losses, branches, .. } = sorting;
        Self { own, between, losses, branches, absorbed }
    }
}

struct Sorting<'a> {
    site: &'a Site,
    occasion: Occasion<'a>,
    last: &'a Checkpoint,
    now: &'a Held,
    held_before: BTreeMap<&'a Path, &'a HeldFile>,
    held_now: BTreeMap<&'a Path, &'a HeldFile>,
    judge: Judge<'a>,
    own: Option<Backup>,
    between: Backup,
    losses: telling::Losses,
    branches: Vec<BranchChange>,
}

impl<'a> Sorting<'a> {
    fn new(site: &'a Site, occasion: Occasion<'a>, last: &'a Checkpoint, now: &'a Held) -> Self {
        let by_path = |held: &'a Held| held.files.iter().map(|file| (file.path.as_path(), file)).collect();
        let own = occasion.after.map(|(call, note)| {
            let earlier = note.backup.as_ref().and_then(|id| site.store.backup(id));
            let reached_from = note.projects.first().filter(|own| own.0 != site.project).cloned();
            earlier.unwrap_or_else(|| {
                let mut backup = Backup::of_call(&site.project, call);
                backup.reached_from = reached_from;
                backup
            })
        });
        Self {
            site,
            occasion,
            last,
            now,
            held_before: by_path(&last.held),
            held_now: by_path(now),
            judge: Judge::new(site, &last.held, now),
            own,
            between: Backup::new(&site.project, Origin::BetweenCalls, occasion.agent, String::new()),
            losses: telling::Losses::default(),
            branches: Vec::new(),
        }
    }

    fn note(&self) -> Option<&'a RunningCall> {
        self.occasion.after.map(|(_, note)| note)
    }

    /// Whether the call could have changed anything, and so answers for all that has changed.
    fn answers_for_all(&self) -> bool {
        self.note().is_some_and(|note| note.reach > Reach::Listed)
    }

    fn version_now(&self, path: &Path) -> Option<Version> {
        self.held_now.get(path).and_then(|file| file.saved.clone()).or_else(|| Version::of(path).ok())
    }

    /// Adds what became of the files that were saved before the call.
    fn complete_earlier_backup(&mut self) {
        let Some(mut own) = self.own.take() else { return };
        for file in &mut own.files {
            file.left = self.version_now(&file.path);
            let held = self.held_before.get(file.path.as_path()).copied();
            file.fate = match &file.left {
                Some(left) if left.has_content_of(&file.was) => None,
                Some(Version::Absent) if file.in_git => Some(Fate::Deleted),
                _ if file.in_git => Some(Fate::Rewritten),
                _ => Some(self.judge.fate(file, held.map(|held| held.inode), self.answers_for_all())),
            };
            self.weigh(file, held);
        }
        self.own = Some(own);
    }

    fn sort_files(&mut self) {
        let saved_before =
            self.own.iter().flat_map(|own| &own.files).chain(self.occasion.restored.iter().filter_map(Item::file));
        let saved_before: BTreeSet<_> = saved_before.map(|file| file.path.clone()).collect();
        let changed = self.last.watch.only_copies.changed().filter(|path| !saved_before.contains(*path));
        let changed: Vec<_> = changed.filter_map(|path| self.held_before.get(path.as_path()).copied()).collect();
        let saved_by_others = LazyCell::new({
            let (site, note) = (self.site, self.note());
            move || saved_by_other_calls(site, note)
        });
        for held in changed {
            let is_own = self.answers_for_all() || self.note().is_some_and(|note| note.was_seen_to_change(&held.path));
            let Some(was) = held.saved.clone() else {
                self.sort_unsaved(held, is_own);
                continue;
            };
            let left = self.version_now(&held.path);
            let is_unchanged = left.as_ref().is_some_and(|left| left.has_content_of(&was));
            if is_unchanged || saved_by_others.get(&held.path).is_some_and(|theirs| theirs.contains(&was)) {
                continue;
            }
            let ignored = held.kind == FileKind::Ignored;
            let mut file = SavedFile { ignored, secret: held.secret, left, ..SavedFile::new(held.path.clone(), was) };
            file.fate = Some(self.judge.fate(&file, Some(held.inode), self.answers_for_all() || !is_own));
            // A server that runs in the background writes its log and its database all the time.
            let is_routine = ignored && !held.secret && (!is_own || by_products::is_log(&held.path));
            if file.fate == Some(Fate::Kept) || (is_routine && file.fate == Some(Fate::Rewritten)) {
                continue;
            }
            if is_own {
                self.weigh(&mut file, Some(held));
            }
            self.backup_for(is_own).files.push(file);
        }
    }

    /// Of a file that was too large to save, only its going can be told.
    fn sort_unsaved(&mut self, held: &HeldFile, is_own: bool) {
        let is_gone = !held.path.symlink_metadata().is_ok_and(|metadata| metadata.len() > 0);
        let is_moved = || {
            self.now.files.iter().any(|file| file.inode == held.inode && file.path != held.path && file.saved.is_none())
        };
        let is_listed = self.own.iter().flat_map(|own| &own.unsaved).any(|path| path.0 == held.path);
        if is_own && is_gone && !is_listed && !is_moved() {
            if self.occasion.after.is_some_and(|(_, note)| telling::is_missed(self.site, held, Fate::Deleted, note)) {
                self.losses.unsaved.push(held.path.clone());
            }
            self.backup_for(true).unsaved.push(ExactPath(held.path.clone()));
        }
    }

    fn backup_for(&mut self, is_own: bool) -> &mut Backup {
        match &mut self.own {
            Some(own) if is_own => own,
            _ => &mut self.between,
        }
    }

    /// Adds a file to the losses if it is one that the agent must be told of.
    fn weigh(&mut self, file: &mut SavedFile, held: Option<&HeldFile>) {
        let (Some((_, note)), Some(held), Some(fate)) = (self.occasion.after, held, file.fate) else { return };
        let is_written_anew = matches!(fate, Fate::Replaced | Fate::Reverted) && !note.discards;
        if is_written_anew && held.maker.is_some() && note.was_seen_to_change(&file.path) {
            // An agent that writes its own file anew loses nothing.
            file.fate = Some(Fate::Rewritten);
        } else if file.is_lost()
            && telling::is_missed(self.site, held, fate, note)
            && telling::held_work(self.site, file, held)
        {
            self.losses.files.push((fate, file.path.clone()));
        }
    }

    fn sort_history(&mut self, writer: &mut Writer) {
        let (is_own, site) = (self.answers_for_all(), self.site);
        let is_surprise = self.note().is_some_and(|note| note.reach == Reach::Unseen);
        let is_expected = |path: &Path| {
            self.occasion.after.is_some_and(|(_, note)| note.is_approved && note.was_seen_to_change(path))
        };
        let mut found = Backup::new(&site.project, Origin::Call, None, String::new());
        let mirror = LazyCell::new(|| repository::open(&site.store.mirror().ok()?));
        for before in &self.last.held.repositories {
            if repositories::is_destroyed(before) {
                if self
                    .judge
                    .find_nearby(before.inode)
                    .is_some_and(|moved| *moved != before.git_dir && moved.join("HEAD").is_file())
                {
                    continue;
                }
                let is_mirrored = before.top == site.project && self.last.held.mirrored.is_some();
                // A worktree or a submodule keeps its commits elsewhere.
                let holds_own_work =
                    before.git_dir.starts_with(&before.top) && (!before.is_pushed || !before.stashes.is_empty());
                match before.head.clone() {
                    Some(commit) if is_mirrored => found.repository = Some(SavedRepository { commit }),
                    _ if holds_own_work => found.unsaved.push(ExactPath(before.git_dir.clone())),
                    _ => continue,
                }
                if is_surprise && !is_expected(&before.git_dir) {
                    self.losses.repository |= is_mirrored;
                    self.losses.unsaved.extend((!is_mirrored).then(|| before.git_dir.clone()));
                }
                continue;
            }
            let Some(now) = self.now.repositories.iter().find(|now| now.git_dir == before.git_dir) else { continue };
            let changes = RefChanges::between(before, now, &mirror, site, writer);
            self.branches.extend(changes.branches);
            for (saved, is_lost) in changes.deleted {
                if is_lost && is_surprise && !is_expected(&saved.git_dir.join(&saved.name)) {
                    self.losses.refs.push(saved.clone());
                }
                found.refs.push(saved);
            }
            for staged in before.staged.iter().filter(|staged| now.staged.iter().all(|kept| kept.blob != staged.blob)) {
                let file =
                    SavedFile { secret: staged.secret, ..SavedFile::new(staged.path.clone(), staged.saved.clone()) };
                let fate = self.judge.fate_of_staged(&file);
                if fate.is_loss() && is_surprise && !is_expected(&file.path) {
                    self.losses.staged.push(file.path.clone());
                }
                found.staged.extend((fate != Fate::Kept).then_some(SavedFile { fate: Some(fate), ..file }));
            }
        }
        if !found.refs.is_empty() {
            let theirs: Vec<_> = backups_of_other_calls(site, self.note()).flat_map(|backup| backup.refs).collect();
            let is_ours = |commit: &String, name: &String| {
                theirs.iter().all(|saved| (&saved.commit, &saved.name) != (commit, name))
            };
            found.refs.retain(|saved| is_ours(&saved.commit, &saved.name));
            self.losses.refs.retain(|saved| is_ours(&saved.commit, &saved.name));
        }
        self.backup_for(is_own).take_in(found);
    }

    /// A hook for another call may have come upon this call's losses first. Gives the ids of their backups.
    fn answer_for_unexplained(&mut self) -> Vec<String> {
        let Some(note) = self.note().filter(|note| note.reach == Reach::Unseen) else { return Vec::new() };
        let meanwhile = self.last.watch.unexplained.iter().filter(|(time, _)| *time > note.started);
        let backups: Vec<_> = meanwhile.filter_map(|(_, id)| self.site.store.backup(id)).collect();
        let mut absorbed = Vec::new();
        for backup in backups {
            let is_missed = |file: &&SavedFile| {
                let kind = if file.ignored { FileKind::Ignored } else { FileKind::Untracked };
                file.is_lost()
                    && file.was.size() > 0
                    && !by_products::is_not_missed(&file.path, kind)
                    && !note.was_seen_to_change(&file.path)
            };
            self.losses
                .files
                .extend(backup.files.iter().filter(is_missed).filter_map(|file| Some((file.fate?, file.path.clone()))));
            self.losses.refs.extend(backup.refs.iter().filter(|saved| saved.pack.is_some()).cloned());
            self.losses.repository |= backup.repository.is_some();
            // A destroyed repository is kept under its backup's id, which must therefore stay.
            if backup.repository.is_none() {
                absorbed.push(backup.id.clone());
                self.backup_for(true).take_in(backup);
            }
        }
        absorbed
    }
}

/// The backups made before calls that have not finished. With `own`, a call of the same agent that began earlier
/// does not count: the user may have refused it, and then it never finishes.
fn backups_of_other_calls(site: &Site, own: Option<&RunningCall>) -> impl Iterator<Item = Backup> {
    const LONGEST_WAIT: SignedDuration = SignedDuration::from_mins(10);
    let counts = move |other: &RunningCall| {
        own.is_none_or(|own| {
            other.started > own.started
                || (other.agent != own.agent && own.started.duration_since(other.started) < LONGEST_WAIT)
        })
    };
    Store::locate().running().latest().into_iter().filter(counts).filter_map(|other| site.store.backup(&other.backup?))
}

fn saved_by_other_calls(site: &Site, own: Option<&RunningCall>) -> BTreeMap<PathBuf, Vec<Version>> {
    let mut saved = BTreeMap::<_, Vec<_>>::new();
    for file in backups_of_other_calls(site, own).flat_map(|backup| backup.files) {
        saved.entry(file.path).or_default().push(file.was);
    }
    saved
}
