//! The list of stashes at one moment of the call, and where their changes are.

use std::path::{Path, PathBuf};

use super::changes::Saving;
use super::files::Holder;
use super::store::StashTrees;
use crate::model::effect::{Pathspec, Repo};
use crate::model::limits;
use crate::model::truth::{Cause, Truth};
use crate::model::value::Value;
use crate::sim::world::stream::Stream;
use crate::sim::world::view::View;

/// The files of a stash that are followed after it is applied.
const FILES_FOLLOWED: usize = 1000;

#[derive(Clone)]
pub struct Stash {
    /// Where it is now. For one that is dropped, where it was before the call.
    pub position: usize,
    /// `None` for one that the call made.
    pub trees: Option<StashTrees>,
    /// The files of one that the call made.
    paths: Pathspec,
    place: Place,
}

/// Where a stash's changes are, besides in the stash.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Nowhere,
    Files,
    Index,
    /// A commit, or a later stash.
    Kept,
}

#[derive(Default)]
struct Stashes {
    listed: Vec<Stash>,
    /// Those that were on disk, and that the call has applied and dropped.
    popped: Vec<Stash>,
}

impl View<'_> {
    fn stashes(&self, repo: &Repo) -> Result<Stashes, Cause> {
        let checkout = self.checkout(repo);
        let on_disk = checkout.stash_trees()?;
        let new = |position, trees, paths| Stash { position, trees, paths, place: Place::Nowhere };
        let listed = on_disk.iter().enumerate().map(|(at, trees)| new(at, Some(*trees), Pathspec::default())).collect();
        let mut stashes = Stashes { listed, popped: Vec::new() };
        for saving in self.savings(repo) {
            checkout.entries.spend(on_disk.len() + 1)?;
            for stash in stashes.listed.iter_mut().chain(&mut stashes.popped) {
                if matches!(stash.place, Place::Files | Place::Index) {
                    stash.place = self.place_after(repo, stash, saving)?;
                }
            }
            match *saving {
                Saving::Stash(ref stage) => stashes.listed.insert(0, new(0, None, stage.paths.clone())),
                Saving::ApplyStash(position) => {
                    stashes.listed.iter_mut().skip(position).take(1).for_each(|stash| stash.place = Place::Files);
                }
                Saving::DropStash(position) if position < stashes.listed.len() => {
                    let dropped = stashes.listed.remove(position);
                    stashes.popped.extend(dropped.trees.is_some().then_some(dropped));
                }
                _ => {}
            }
        }
        stashes.listed.iter_mut().enumerate().for_each(|(position, stash)| stash.position = position);
        Ok(stashes)
    }

    /// The files that a stash changes. For one that the call made, those that have changes on disk.
    fn files_of(&self, repo: &Repo, stash: &Stash) -> Result<Vec<PathBuf>, Cause> {
        match &stash.trees {
            Some(trees) => {
                let files = self.checkout(repo).stashed_files(trees)?.into_iter();
                Ok(files.filter(|file| file.new.is_some()).map(|file| file.path).collect())
            }
            None => Ok(self.changed_files(repo, &stash.paths, true)?.into_iter().collect()),
        }
    }

    fn place_after(&self, repo: &Repo, stash: &Stash, saving: &Saving) -> Result<Place, Cause> {
        let takes_all = |paths: &Pathspec| {
            Ok::<_, Cause>(paths.selects_all() || self.files_of(repo, stash)?.iter().all(|file| paths.selects(file)))
        };
        let has_untracked = stash.trees.is_some_and(|trees| trees.untracked.is_some());
        Ok(match saving {
            Saving::Stage(stage) if (stage.untracked || !has_untracked) && takes_all(&stage.paths)? => Place::Index,
            Saving::Stash(stage) if (stage.untracked || !has_untracked) && takes_all(&stage.paths)? => Place::Kept,
            Saving::Commit(paths) if stash.place == Place::Index && takes_all(paths)? => Place::Kept,
            Saving::Patch(paths) if takes_all(paths)? => Place::Kept,
            Saving::Unstage(_) => Place::Files,
            Saving::Discard { paths, staged }
                if (*staged || stash.place == Place::Files)
                    && self.files_of(repo, stash)?.iter().any(|file| paths.selects(file)) =>
            {
                Place::Nowhere
            }
            _ => stash.place,
        })
    }

    pub fn stash_count(&self, repo: &Repo) -> usize {
        self.stashes(repo).map_or(0, |stashes| stashes.listed.len())
    }

    /// The stash at a position, or all of them.
    pub(in crate::sim::world) fn listed_stashes(&self, repo: &Repo, only: Option<usize>) -> Result<Vec<Stash>, Cause> {
        let mut listed = self.stashes(repo)?.listed;
        listed.retain(|stash| only.is_none_or(|only| only == stash.position));
        Ok(listed)
    }

    /// Whether every change of a stash is also in the files or in a commit.
    pub(in crate::sim::world) fn is_applied(&self, repo: &Repo, stash: &Stash) -> Result<bool, Cause> {
        let checkout = self.checkout(repo);
        let (Place::Nowhere, Some(trees)) = (stash.place, &stash.trees) else {
            return Ok(stash.place != Place::Nowhere);
        };
        for file in checkout.stashed_files(trees)?.into_iter().filter(|file| file.new.is_some()) {
            let path = checkout.top.join(&file.path);
            let is_in_file = || {
                let standing = self.standing(repo, &file.path)?;
                let stays = !standing.is_put_away || standing.holder != Some(Holder::Stash(stash.position));
                Ok::<_, Cause>(stays && self.overlay.keeps(&path) && checkout.hash(&path) == file.new)
            };
            if checkout.committed(&file.path)? != file.new && !is_in_file()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The stashes that the call has popped, and whose changes would go with the files that `goes` selects.
    /// `staged` says whether the index's versions go too.
    pub(in crate::sim::world) fn popped_stashes_in(
        &self,
        repo: &Repo,
        goes: &dyn Fn(&Path) -> bool,
        staged: bool,
    ) -> Result<Vec<Stash>, Cause> {
        let mut lost = Vec::new();
        if self.savings(repo).any(|saving| matches!(saving, Saving::ApplyStash(_))) {
            for stash in self.stashes(repo)?.popped {
                let is_exposed = stash.place == Place::Files || (staged && stash.place == Place::Index);
                if is_exposed && self.files_of(repo, &stash)?.iter().any(|file| goes(file)) {
                    lost.push(stash);
                }
            }
        }
        Ok(lost)
    }

    /// Whether git would apply a stash. It refuses where that would overwrite an edit or an untracked file.
    pub fn can_apply_stash(&self, repo: &Repo, position: usize) -> Truth {
        let is_in_the_way = |relative: &Path| {
            let path = repo.top.join(relative);
            let standing = self.standing(repo, relative)?;
            let is_unstaged = matches!(standing.holder, None | Some(Holder::Stash(_) | Holder::Patch));
            Ok::<_, Cause>(match self.original(&path) {
                _ if self.kind(&path).is_none() => Truth::No,
                Some(_) => Truth::from(is_unstaged && !standing.is_put_away),
                None => Truth::CannotTell(Cause::EarlierProgram),
            })
        };
        let answer = || {
            let Some(stash) = self.listed_stashes(repo, Some(position))?.pop() else { return Ok(Truth::No) };
            let files = if stash.trees.is_some() { self.files_of(repo, &stash)? } else { Vec::new() };
            files.iter().try_fold(Truth::Yes, |so_far, file| is_in_the_way(file).map(|is| so_far.and(|| !is)))
        };
        match answer().unwrap_or_else(Truth::CannotTell) {
            Truth::No if self.world.has_unseen_changes() => Truth::CannotTell(Cause::EarlierProgram),
            truth => truth,
        }
    }

    /// Brings a stash's changes back to the files.
    pub fn apply_stash(&mut self, repo: &Repo, position: usize) {
        let trees = self.listed_stashes(repo, Some(position)).unwrap_or_default().pop().and_then(|stash| stash.trees);
        let checkout = self.checkout(repo);
        let files = trees.and_then(|trees| checkout.stashed_files(&trees).ok()).unwrap_or_default();
        for file in files.into_iter().take(FILES_FOLLOWED) {
            let (Some(id), path, checkout) = (file.new, repo.top.join(&file.path), checkout.clone()) else { continue };
            let missing: Vec<_> = path.ancestors().skip(1).take_while(|folder| self.kind(folder).is_none()).collect();
            missing.into_iter().rev().for_each(|folder| self.make_folder(folder));
            let content = move |_: &_| {
                let blob = checkout.objects.blob(id, limits::FILE_BYTES);
                Ok(blob.map_or_else(|| Value::unknown("$(git stash …)"), |blob| Value::from_bytes(&blob)))
            };
            self.fill(&path, Stream::deferred(content));
        }
        self.note_saving(repo, Saving::ApplyStash(position));
    }
}
