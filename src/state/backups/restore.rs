//! Puts back what backups hold. Nothing is replaced that was not saved or set aside first.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::all::Backups;
use super::backup::{Backup, Origin, SavedFile, SavedRef};
use super::caps::Caps;
use super::history;
use super::objects::Objects;
use super::version::Version;
use crate::platform::replace;
use crate::state::record::ExactPath;

/// One thing to bring back, with the backup that holds it.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub backup: &'a Backup,
    pub part: Part<'a>,
}

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Repository,
    File(&'a SavedFile),
    Staged(&'a SavedFile),
    Ref(&'a SavedRef),
}

/// How one item came back.
pub enum Restored {
    InPlace,
    /// What stood in its place could not be saved, and was moved to this path.
    SettingAside(PathBuf),
    /// A ref, under this full name.
    Named(String),
}

pub struct Undone<'a> {
    /// The backup of what the undo replaced, if there is one.
    pub id: Option<String>,
    pub items: Vec<(Item<'a>, anyhow::Result<Restored>)>,
}

impl Backup {
    /// All that it holds, in the order in which it must come back.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let parts = (self.repository.iter().map(|_| Part::Repository))
            .chain(self.files.iter().map(Part::File))
            .chain(self.staged.iter().map(Part::Staged))
            // The oldest stash is listed last, and must be pushed first.
            .chain(self.refs.iter().rev().map(Part::Ref));
        parts.map(|part| Item { backup: self, part })
    }

    /// What no undo has taken from it yet.
    pub fn items_left(&self) -> impl Iterator<Item = Item<'_>> {
        let is_taken = |file: &SavedFile| self.undone_paths.iter().any(|path| file.path.starts_with(&path.0));
        self.items().filter(move |item| !self.undone && !item.file().is_some_and(is_taken))
    }
}

impl<'a> Item<'a> {
    /// The file, unless this is a ref or a repository.
    pub fn file(&self) -> Option<&'a SavedFile> {
        match self.part {
            Part::File(file) | Part::Staged(file) => Some(file),
            Part::Repository | Part::Ref(_) => None,
        }
    }
}

impl Backups {
    /// Whether restoring the item would change anything.
    pub fn is_missing(&self, item: &Item) -> bool {
        match item.part {
            Part::Repository => {
                item.backup.repository.as_ref().is_some_and(|saved| saved.is_missing(&item.backup.project))
            }
            Part::File(file) => file.has_changed(),
            Part::Staged(file) => !history::is_staged(file, &self.objects(item.backup)),
            Part::Ref(saved) => saved.is_missing(),
        }
    }

    /// Restores items in their places, and keeps what they replace as a backup of `project` named `title`.
    pub fn restore<'a>(&self, items: &[Item<'a>], project: &Path, title: String, caps: Caps) -> Undone<'a> {
        self.shared.remove_draft();
        let store = self.of(project);
        let (mut writer, mut replaced) = (store.writer_at_any_cost(), Backup::new(project, Origin::Undo, None, title));
        for item in items {
            if let Part::File(file) = item.part
                && let Ok(now) = writer.save(&file.path, file.secret)
            {
                let left = Some(file.was.clone());
                replaced.files.push(SavedFile { was: now, in_git: false, left, fate: None, ..file.clone() });
            }
        }
        if !replaced.is_empty() && writer.write(&replaced).is_err() {
            replaced.files.clear();
        }
        let saved: std::collections::BTreeSet<_> = replaced.files.iter().map(|file| &file.path).collect();
        let aside = format!("before-undo-{}", replaced.id);
        let mut unpacked = Vec::new();
        let mut restore = |item: &Item| -> anyhow::Result<Restored> {
            let (objects, project) = (self.objects(item.backup), &item.backup.project);
            match item.part {
                Part::File(file) => {
                    let moved = if file.was == Version::Absent { None } else { clear_the_way(&file.path, &aside)? };
                    let aside = (!saved.contains(&file.path)).then_some(&*aside);
                    let restored = put(&objects, &file.was, &file.path, aside)?;
                    Ok(moved.map_or(restored, Restored::SettingAside))
                }
                Part::Staged(file) => history::stage(file, &objects).map(|()| Restored::InPlace),
                Part::Ref(saved) => saved.restore(&objects, &mut unpacked).map(Restored::Named),
                Part::Repository => {
                    let was_there = project.join(".git").symlink_metadata().is_ok();
                    history::restore_repository(
                        &self.of(project).repositories().path(&item.backup.id)?,
                        project,
                        &aside,
                    )?;
                    Ok(if was_there {
                        Restored::SettingAside(project.join(".git").join(&aside))
                    } else {
                        Restored::InPlace
                    })
                }
            }
        };
        let mut items: Vec<_> = items.iter().map(|item| (*item, restore(item))).collect();
        // The saved files are back first, so that the checkout adds only what git alone can give.
        for (item, outcome) in &mut items {
            if matches!(item.part, Part::Repository)
                && outcome.is_ok()
                && let Err(cause) = history::check_out_missing(&item.backup.project)
            {
                *outcome = Err(cause.context(m::not_checked_out()));
            }
        }
        // The files are back whether or not old backups can be cleared away.
        let _ = writer.account(caps);
        Undone { id: (!replaced.is_empty()).then_some(replaced.id.clone()), items }
    }

    /// Records that an undo has taken these paths from a backup, or with no path, all of it.
    pub fn mark_undone(&self, backup: &Backup, paths: &[PathBuf]) -> io::Result<()> {
        let store = self.of(&backup.project);
        let mut writer = store.writer_at_any_cost();
        // Read again under the lock, since it may have been evicted.
        let Some(mut stored) = store.backup(&backup.id) else { return Ok(()) };
        stored.undone |= paths.is_empty();
        stored.undone_paths.extend(paths.iter().cloned().map(ExactPath));
        writer.write(&stored)
    }

    /// Writes a saved file to another path, at which nothing may stand.
    pub fn restore_to(&self, backup: &Backup, file: &SavedFile, target: &Path) -> io::Result<()> {
        match target.symlink_metadata() {
            Ok(_) if file.was.is_at(target) => Ok(()),
            Ok(_) => Err(io::Error::other(m::exists(target))),
            Err(_) => put(&self.objects(backup), &file.was, target, None).map(drop),
        }
    }
}

/// Sets aside a file that has taken the place of one of the folders above `path`, and gives its new path.
fn clear_the_way(path: &Path, aside: &str) -> io::Result<Option<PathBuf>> {
    let is_file = |folder: &&Path| folder.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
    let Some(file) = path.ancestors().skip(1).find(is_file) else { return Ok(None) };
    if file.ancestors().any(Path::is_symlink) {
        return Ok(None);
    }
    let moved = file.with_added_extension(aside);
    fs::rename(file, &moved).map(|()| Some(moved))
}

/// With `aside`, whatever stands at the path is kept under its name and that ending.
fn put(objects: &Objects, version: &Version, path: &Path, aside: Option<&str>) -> io::Result<Restored> {
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    // The path had no link in it. Through one that has come since, some other file would be replaced.
    if let Some(link) = folder.ancestors().find(|folder| folder.is_symlink()) {
        return Err(io::Error::other(m::link_in_the_way(link)));
    }
    let draft = if *version == Version::Absent {
        None
    } else {
        fs::create_dir_all(folder)?;
        let copy_out = |draft: &Path| {
            let copied = objects.copy_out(version, draft);
            if copied.as_ref().is_err_and(|error| error.kind() != ErrorKind::AlreadyExists) {
                let _ = fs::remove_file(draft);
            }
            copied
        };
        Some(tempfile::Builder::new().make_in(folder, copy_out)?)
    };
    let holds_something = path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file() || metadata.len() > 0);
    let restored = match aside {
        Some(ending) if holds_something => {
            let moved = path.with_added_extension(ending);
            fs::rename(path, &moved)?;
            Restored::SettingAside(moved)
        }
        _ => Restored::InPlace,
    };
    match (draft, &restored) {
        (Some(draft), _) => replace::put_in_place(draft.into_temp_path(), path)?,
        (None, Restored::InPlace) => fs::remove_file(path)?,
        (None, _) => {}
    }
    Ok(restored)
}

mod m {
    crate::messages! {
        link_in_the_way(link) { en: "{link} is now a symbolic link", ja: "{link} がシンボリックリンクに変わっています" }
        exists(path) { en: "{path} exists already", ja: "{path} はすでに存在します" }
        not_checked_out() {
            en: "the repository is back, but its files could not be checked out; `git status` lists them",
            ja: "リポジトリは復元しましたが、ファイルをチェックアウトできませんでした。`git status` で確認してください",
        }
    }
}
