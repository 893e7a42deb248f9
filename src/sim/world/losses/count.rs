//! Whether a file that a step destroys is an only copy.

use std::path::Path;

use super::lost::{Doomed, Losses, OnlyCopy};
use crate::model::effect::Repo;
use crate::model::truth::Cause;
use crate::sim::world::git::Holder;
use crate::sim::world::overlay::Overlay;
use crate::sim::world::view::View;

/// The other worktrees in which a copy of a file is looked for.
const WORKTREES_SEARCHED: usize = 16;

pub struct Count<'a> {
    /// The world before the step.
    pub view: View<'a>,
    pub after: &'a Overlay,
    /// The step replaces or deletes one named file. That is saved anyway, so no long search for a copy is made.
    pub is_one_file: bool,
    pub losses: Losses,
}

impl Count<'_> {
    /// A guess is not laid over the world, so the file is still there afterwards, and must not count as kept.
    pub fn file(&mut self, path: &Path, is_guess: bool) -> Result<(), Cause> {
        for original in self.view.originals(path) {
            let is_kept = if is_guess { self.after.has_copy_of(&original) } else { self.after.keeps(&original) };
            if !is_kept && !self.view.world.is_disposable(&original) {
                let is_held_anew = path != original && self.view.holder_of_new(path).is_some();
                let only_copy = if is_held_anew { None } else { self.only_copy(&original, false)? };
                self.losses.files.push(Doomed { path: original, only_copy });
            }
        }
        Ok(())
    }

    /// `index_goes` says that the file's entry in the index is reset along with it.
    pub fn only_copy(&mut self, original: &Path, index_goes: bool) -> Result<Option<OnlyCopy>, Cause> {
        let size = original.symlink_metadata().ok().filter(|metadata| metadata.is_file()).map_or(0, |file| file.len());
        if size == 0 {
            return Ok(None);
        }
        let Some((repo, relative)) = self.view.world.repo_of(original) else { return Ok(Some(OnlyCopy::OutsideGit)) };
        match self.only_copy_in(&repo, relative, size, index_goes) {
            Err(cause) if !matches!(cause, Cause::Limit(_)) => {
                self.losses.doubt = Some(cause);
                Ok(Some(OnlyCopy::Unchecked))
            }
            answer => answer,
        }
    }

    fn only_copy_in(
        &self,
        repo: &Repo,
        relative: &Path,
        size: u64,
        index_goes: bool,
    ) -> Result<Option<OnlyCopy>, Cause> {
        let objects_go = !self.after.keeps(&repo.git_dir);
        // A linked worktree's index is of no use once the worktree is gone.
        let loses_index = index_goes || objects_go || !self.after.keeps(&repo.top.join(".git"));
        let standing = if self.is_one_file && !loses_index {
            self.view.standing_in_index(repo, relative)?
        } else {
            self.view.standing(repo, relative)?
        };
        let checkout = self.view.world.checkout(repo);
        let has_twin = || {
            let is_worth_a_search = !self.is_one_file || checkout.index.is_cheap_to_load();
            is_worth_a_search && !index_goes && !objects_go && checkout.has_twin_of(&repo.top.join(relative), size)
        };
        let is_held = match standing.holder {
            Some(holder) => holder != Holder::Index || !loses_index,
            None => has_twin(),
        };
        if is_held || self.is_in_other_worktree(repo, relative, size) {
            return Ok(None);
        }
        Ok(Some(if standing.is_tracked { OnlyCopy::Edited } else { OnlyCopy::Untracked }))
    }

    /// Whether a linked worktree's file is a copy of one that stays at the same place in another worktree.
    fn is_in_other_worktree(&self, repo: &Repo, relative: &Path, size: u64) -> bool {
        let checkout = self.view.world.checkout(repo);
        if checkout.git_dir == checkout.common_dir {
            return false;
        }
        let others = checkout.worktrees().into_iter().take(WORKTREES_SEARCHED).filter(|(_, top)| *top != repo.top);
        others.map(|(_, top)| top.join(relative)).any(|other| {
            other.symlink_metadata().is_ok_and(|file| file.len() == size)
                && self.after.keeps(&other)
                && checkout.hash(&other).is_some_and(|id| checkout.hash(&repo.top.join(relative)) == Some(id))
        })
    }
}
