//! Whether git holds one file, once what the call has staged, committed and stashed is counted.

use std::cell::LazyCell;
use std::path::Path;

use super::changes::Saving;
use super::opened::Opened;
use super::store::{Comparison, Entry};
use crate::model::effect::{Repo, Stage};
use crate::model::truth::Cause;
use crate::sim::world::view::View;

/// The stashes in which a file's content is looked for.
const STASHES_SEARCHED: usize = 8;

/// Where git has the content that a file has on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Index,
    Commit,
    Stash(usize),
    /// A file into which the call has written `git diff`.
    Patch,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    pub is_tracked: bool,
    pub holder: Option<Holder>,
    /// The index has a version that is neither the commit's nor the disk's.
    pub has_staged_version: bool,
    /// The call has stashed or discarded the file, so the disk's content is no longer in it.
    pub is_put_away: bool,
    /// Git has been told not to look at the file, so it stages and stashes no edit of it.
    is_hidden: bool,
    is_committed: bool,
}

impl Standing {
    fn after(mut self, saving: &Saving, relative: &Path, is_ignored: impl Fn() -> bool) -> Self {
        let takes = |stage: &Stage| {
            let is_seen = self.is_tracked || (stage.untracked && (stage.ignored || !is_ignored()));
            !self.is_hidden && !self.is_put_away && stage.paths.selects(relative) && is_seen
        };
        let unless_indexed = self.holder.filter(|&holder| holder != Holder::Index);
        match saving {
            Saving::Stage(stage) if takes(stage) => Self {
                is_tracked: true,
                holder: self.holder.or(Some(Holder::Index)),
                has_staged_version: false,
                ..self
            },
            Saving::Unstage(paths) if paths.selects(relative) => {
                Self { is_tracked: self.is_committed, holder: unless_indexed, has_staged_version: false, ..self }
            }
            Saving::Untrack(paths) if paths.selects(relative) => {
                Self { is_tracked: false, holder: unless_indexed, ..self }
            }
            Saving::Commit(paths) if paths.selects(relative) => Self {
                holder: self.holder.map(|holder| if holder == Holder::Index { Holder::Commit } else { holder }),
                is_committed: self.is_tracked,
                has_staged_version: false,
                ..self
            },
            Saving::Stash(stage) => {
                let is_taken = takes(stage) && self.holder != Some(Holder::Commit);
                self.has_staged_version &= !is_taken;
                self.is_put_away |= is_taken;
                self.holder = match self.holder {
                    _ if is_taken => Some(Holder::Stash(0)),
                    Some(Holder::Stash(position)) => Some(Holder::Stash(position + 1)),
                    other => other,
                };
                self
            }
            &Saving::ApplyStash(position) if self.holder == Some(Holder::Stash(position)) => {
                Self { is_put_away: false, ..self }
            }
            &Saving::DropStash(dropped) => match self.holder {
                Some(Holder::Stash(position)) if position == dropped => Self { holder: None, ..self },
                Some(Holder::Stash(position)) if position > dropped => {
                    Self { holder: Some(Holder::Stash(position - 1)), ..self }
                }
                _ => self,
            },
            Saving::Discard { paths, staged } if self.is_tracked && paths.selects(relative) => {
                let stays = self.holder == Some(Holder::Commit) || (self.holder == Some(Holder::Index) && !staged);
                Self { is_put_away: self.is_put_away || !stays, ..self }
            }
            Saving::Patch(paths) if self.is_tracked && !self.is_hidden && paths.selects(relative) => {
                Self { holder: unless_indexed.or(Some(Holder::Patch)), ..self }
            }
            _ => self,
        }
    }
}

impl Opened {
    pub(in crate::sim::world) fn comparison(&self, entry: &Entry) -> Result<Comparison, Cause> {
        let relative = entry.path();
        match self.differing.borrow().get(&relative) {
            Some(&known) => Ok(known),
            None if self.compared.borrow().iter().any(|paths| paths.selects(&relative)) => Ok(Comparison::Same),
            None => self.compare_one(entry),
        }
    }

    /// The position of a stash that has a file just as it is on disk.
    fn stash_with(&self, relative: &Path) -> Result<Option<usize>, Cause> {
        let content = LazyCell::new(|| self.hash(&self.top.join(relative)));
        for (position, trees) in self.stash_trees()?.iter().take(STASHES_SEARCHED).enumerate() {
            for tree in [trees.saved, trees.untracked] {
                if self.objects.at(tree, relative)?.is_some_and(|id| Some(id) == *content) {
                    return Ok(Some(position));
                }
            }
        }
        Ok(None)
    }
}

impl View<'_> {
    /// Whether git is known to track a file.
    pub fn is_tracked(&self, path: &Path) -> bool {
        self.repo_of(path).is_some_and(|(repo, relative)| self.tracks(&repo, relative) == Ok(true))
    }

    pub(in crate::sim::world) fn tracks(&self, repo: &Repo, relative: &Path) -> Result<bool, Cause> {
        let checkout = self.checkout(repo);
        let is_tracked = !checkout.index.named(relative)?.is_empty();
        let may_unstage = self.savings(repo).any(|saving| matches!(saving, Saving::Unstage(_)));
        let is_committed = may_unstage && checkout.committed(relative)?.is_some();
        Ok(self.replayed(repo, relative, Standing { is_tracked, is_committed, ..Standing::default() }).is_tracked)
    }

    /// How the content that the disk has at a path stands with git.
    pub(in crate::sim::world) fn standing(&self, repo: &Repo, relative: &Path) -> Result<Standing, Cause> {
        let (checkout, mut standing) = (self.checkout(repo), Standing::default());
        if let Some(entry) = checkout.index.named(relative)?.first() {
            let (comparison, committed) = (checkout.comparison(entry)?, checkout.committed(relative)?);
            // `git add -N` and a merge leave entries that are nobody's work.
            let is_staged = committed != Some(entry.id)
                && entry.stage == 0
                && !entry.is_intent
                && !checkout.is_from_merge(relative, entry.id);
            standing = Standing {
                is_tracked: true,
                holder: (comparison != Comparison::Edited).then_some(if is_staged {
                    Holder::Index
                } else {
                    Holder::Commit
                }),
                has_staged_version: is_staged && matches!(comparison, Comparison::Edited | Comparison::Missing),
                is_hidden: entry.assumes_unchanged || checkout.skips(entry),
                is_committed: committed.is_some(),
                is_put_away: false,
            };
        }
        if standing.holder != Some(Holder::Commit) {
            standing.holder = checkout.stash_with(relative)?.map(Holder::Stash).or(standing.holder);
        }
        Ok(self.replayed(repo, relative, standing))
    }

    /// The same from the index alone, which cannot tell a staged file from a committed one, and reads no object.
    pub(in crate::sim::world) fn standing_in_index(&self, repo: &Repo, relative: &Path) -> Result<Standing, Cause> {
        if self.savings(repo).next().is_some() {
            return self.standing(repo, relative);
        }
        let checkout = self.checkout(repo);
        let Some(entry) = checkout.index.named(relative)?.first().cloned() else { return Ok(Standing::default()) };
        let holder = (checkout.comparison(&entry)? != Comparison::Edited).then_some(Holder::Index);
        Ok(Standing { is_tracked: true, holder, ..Standing::default() })
    }

    /// Where git holds what the call has itself put at a path.
    pub(in crate::sim::world) fn holder_of_new(&self, path: &Path) -> Option<Holder> {
        let (repo, relative) = self.repo_of(path)?;
        self.replayed(&repo, relative, Standing::default()).holder
    }

    fn replayed(&self, repo: &Repo, relative: &Path, start: Standing) -> Standing {
        let is_ignored = LazyCell::new(|| self.is_ignored(&repo.top.join(relative)));
        self.savings(repo).fold(start, |standing, saving| standing.after(saving, relative, || *is_ignored))
    }
}
