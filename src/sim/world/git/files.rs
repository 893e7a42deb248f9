//! Whether git holds one file, once what the call has staged, committed and stashed is counted.

use std::cell::LazyCell;
use std::path::Path;

use super::Saving;
use crate::model::effect::{Repo, Stage};
use crate::model::pattern::PathRules;
use crate::sim::world::View;

/// Where git has the content that a file has on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Index,
    Commit,
    Stash(usize),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    pub is_tracked: bool,
    pub holder: Option<Holder>,
    /// The index has a version that is neither the commit's nor the disk's.
    pub has_staged_version: bool,
    is_committed: bool,
}

impl Standing {
    fn after(mut self, saving: &Saving, relative: &Path, is_ignored: impl Fn() -> bool) -> Self {
        let takes = |stage: &Stage| {
            stage.paths.selects(relative) && (self.is_tracked || (stage.untracked && (stage.ignored || !is_ignored())))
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
                let is_taken = takes(stage);
                self.has_staged_version &= !is_taken;
                self.holder = match self.holder {
                    Some(Holder::Stash(position)) => Some(Holder::Stash(position + 1)),
                    None | Some(Holder::Index) if is_taken => Some(Holder::Stash(0)),
                    other => other,
                };
                self
            }
            &Saving::DropStash(dropped) => match self.holder {
                Some(Holder::Stash(position)) if position == dropped => Self { holder: None, ..self },
                Some(Holder::Stash(position)) if position > dropped => {
                    Self { holder: Some(Holder::Stash(position - 1)), ..self }
                }
                _ => self,
            },
            _ => self,
        }
    }
}

impl View<'_> {
    /// The repository that holds a path at this moment, and the path from its top.
    pub fn repo_of<'a>(&self, path: &'a Path) -> Option<(Repo, &'a Path)> {
        let repo = path.ancestors().skip(1).find_map(|folder| self.repo_at(folder))?;
        let relative = path.strip_prefix(&repo.top).ok()?;
        Some((repo, relative))
    }

    pub fn is_tracked(&self, path: &Path) -> bool {
        self.repo_of(path).is_some_and(|(repo, relative)| self.tracks(&repo, relative))
    }

    pub(super) fn tracks(&self, repo: &Repo, relative: &Path) -> bool {
        let is_tracked = self.checkout(repo).is_some_and(|checkout| checkout.entry(relative).is_some());
        self.replayed(repo, relative, Standing { is_tracked, is_committed: is_tracked, ..Standing::default() })
            .is_tracked
    }

    /// Like [`World::is_ignored`](crate::sim::world::World), with the lines that the call has added to a `.gitignore`.
    pub fn is_ignored(&self, path: &Path) -> bool {
        let by_the_call = path.ancestors().skip(1).find_map(|folder| {
            let file = folder.join(".gitignore");
            let text = self.original(&file).is_none().then(|| self.read(&file))??;
            let is_covered = PathRules::new(text.lines()).covers(path.strip_prefix(folder).ok()?, self.is_folder(path));
            is_covered.then_some(true)
        });
        by_the_call.unwrap_or_else(|| self.world.is_ignored(path))
    }

    /// How the content that the disk has at a path stands with git.
    pub(in crate::sim::world) fn standing(&self, repo: &Repo, relative: &Path) -> Standing {
        let on_disk = self.checkout(repo).and_then(|checkout| {
            let (entry, committed) = (checkout.entry(relative)?, checkout.committed(relative));
            let (is_edited, is_staged) = (checkout.is_edited(&repo.top, &entry), committed != Some(entry.id));
            // `git add -N` and a conflict leave entries that are nobody's work.
            let is_work = entry.file_size > 0;
            Some(Standing {
                is_tracked: true,
                holder: (!is_edited).then_some(if is_staged && is_work { Holder::Index } else { Holder::Commit }),
                has_staged_version: is_staged
                    && is_work
                    && (is_edited || self.world.kind(&repo.top.join(relative)).is_none()),
                is_committed: committed.is_some(),
            })
        });
        self.replayed(repo, relative, on_disk.unwrap_or_default())
    }

    /// Where git holds what the call has itself put at a path.
    pub(in crate::sim::world) fn holder_of_new(&self, path: &Path) -> Option<Holder> {
        let (repo, relative) = self.repo_of(path)?;
        self.replayed(&repo, relative, Standing::default()).holder
    }

    /// Whether some tracked file has the very content of this one.
    pub(in crate::sim::world) fn has_tracked_twin(&self, repo: &Repo, path: &Path, size: u64) -> bool {
        self.checkout(repo).is_some_and(|checkout| checkout.has_twin_of(path, size))
    }

    fn replayed(&self, repo: &Repo, relative: &Path, start: Standing) -> Standing {
        let is_ignored = LazyCell::new(|| self.is_ignored(&repo.top.join(relative)));
        let savings = self.overlay.repos.get(&repo.git_dir).into_iter().flat_map(|changes| &changes.savings);
        savings.fold(start, |standing, saving| standing.after(saving, relative, || *is_ignored))
    }
}
