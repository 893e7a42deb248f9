//! Lists of a checkout's files: tracked, changed and untracked. All are paths from the top of the checkout.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::changes::Saving;
use super::opened::{Opened, UntrackedQuestion};
use super::store::{Entry as IndexEntry, Listing, Untracked};
use crate::model::effect::{Pathspec, Repo, Stage};
use crate::model::truth::Cause;
use crate::platform::names;
use crate::sim::world::kind::Kind;
use crate::sim::world::overlay::Node;
use crate::sim::world::stream::Stream;
use crate::sim::world::view::{Entry, View};

/// Whether a walk must visit what git ignores. If not, it may still visit some.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IgnoredFiles {
    Wanted,
    Needless,
}

impl Opened {
    /// Hands `use_entries` the entries that `paths` selects. Only their part of the index is read.
    fn with_selected<T>(&self, paths: &Pathspec, use_entries: impl FnOnce(&[&IndexEntry]) -> T) -> Result<T, Cause> {
        let mut parts = Vec::new();
        for root in paths.roots() {
            let file = if root.as_os_str().is_empty() { Default::default() } else { self.index.named(&root)? };
            parts.push(if file.is_empty() { self.index.inside(&root)? } else { file });
        }
        let mut selected: Vec<_> = parts.iter().flat_map(|part| part.iter()).collect();
        if !paths.selects_all() {
            self.entries.spend(selected.len())?;
            selected.retain(|entry| paths.selects(&entry.path()));
        }
        Ok(use_entries(&selected))
    }

    /// The selected files that are not as the index has them.
    pub(super) fn edited(&self, paths: &Pathspec) -> Result<BTreeSet<PathBuf>, Cause> {
        const REMEMBERED: usize = 16;
        if !self.compared.borrow().iter().any(|known| known.selects_all() || known == paths) {
            let differing = self.with_selected(paths, |entries| self.compare(entries))??;
            self.differing.borrow_mut().extend(differing);
            let mut compared = self.compared.borrow_mut();
            compared.insert(0, paths.clone());
            compared.truncate(REMEMBERED);
        }
        let differing = self.differing.borrow();
        self.entries.spend(differing.len())?;
        Ok(differing.keys().filter(|relative| paths.selects(relative)).cloned().collect())
    }

    /// The selected files at which the index and a tree differ.
    pub(in crate::sim::world) fn differing_within(
        &self,
        tree: Option<git2::Oid>,
        paths: &Pathspec,
    ) -> Result<BTreeSet<PathBuf>, Cause> {
        const FEW: usize = 8;
        let roots = paths.roots();
        // A few files are looked up one by one, so that the index need not be loaded.
        let few = roots.iter().take(FEW).map(|root| self.index.named(root)).collect::<Result<Vec<_>, _>>()?;
        let mut found = BTreeSet::new();
        if roots.len() <= FEW && few.iter().all(|entries| !entries.is_empty()) {
            for entry in few.iter().flat_map(|entries| entries.iter()).filter(|entry| !entry.is_submodule()) {
                if entry.stage != 0 || self.objects.at(tree, &entry.path())? != Some(entry.id) {
                    found.insert(entry.path());
                }
            }
        } else if tree == self.head_tree()? {
            found.extend(self.staged()?.iter().cloned());
        } else {
            found.extend(self.differing_from(tree)?);
        }
        self.entries.spend(found.len())?;
        found.retain(|relative| paths.selects(relative));
        Ok(found)
    }
}

impl View<'_> {
    pub fn tracked_files(&self, repo: &Repo, paths: &Pathspec) -> Result<Vec<PathBuf>, Cause> {
        let list = |entries: &[&IndexEntry]| entries.iter().map(|entry| entry.path()).collect::<Vec<_>>();
        let mut selected = self.checkout(repo).with_selected(paths, list)?;
        selected.dedup();
        self.world.spend_entries(selected.len())?;
        Ok(selected)
    }

    /// The tracked files that differ from the index on disk, or, if `staged` too, from the last commit.
    /// Those that git has been told to leave alone are not among them.
    pub fn changed_files(&self, repo: &Repo, paths: &Pathspec, staged: bool) -> Result<BTreeSet<PathBuf>, Cause> {
        let checkout = self.checkout(repo);
        let mut changed = checkout.edited(paths)?;
        let has_unskipped = self.repo_changes(repo).has_unskipped;
        changed.retain(|file| {
            has_unskipped
                || !checkout.index.named(file).is_ok_and(|found| found.iter().any(|entry| checkout.skips(entry)))
        });
        if staged {
            changed.append(&mut checkout.differing_within(checkout.head_tree()?, paths)?);
        }
        Ok(changed)
    }

    /// Visits what git does not track, saying whether it is ignored. `visit` says whether to go into a folder.
    pub fn walk_untracked(
        &self,
        repo: &Repo,
        paths: &Pathspec,
        ignored: IgnoredFiles,
        mut visit: impl FnMut(&Entry, bool) -> bool,
    ) -> Result<(), Cause> {
        let checkout = self.checkout(repo);
        let has_savings = self.savings(repo).next().is_some();
        let mut offer = |found: &Untracked| {
            let entry =
                Entry { path: repo.top.join(&found.relative), relative: found.relative.clone(), kind: found.kind };
            match (found.kind, paths.selects(&found.relative)) {
                (Kind::Folder, false) if !found.is_ignored => self.kind(&entry.path.join(".git")).is_none(),
                (Kind::Folder, _) => visit(&entry, found.is_ignored),
                (_, is_selected) => {
                    is_selected
                        && !(has_savings && self.tracks(repo, &found.relative) == Ok(true))
                        && visit(&entry, found.is_ignored)
                }
            }
        };
        let as_untracked = |relative: &Path, kind| Untracked {
            relative: relative.to_owned(),
            kind,
            is_ignored: self.ignores(repo, relative, kind == Kind::Folder),
        };
        for root in paths.roots() {
            let mut ignores = self.ignores_in(repo, root.parent());
            if root.parent().is_some() {
                let path = repo.top.join(&root);
                let is_here = self
                    .repo_of(&path)
                    .is_none_or(|(nearest, _)| nearest.top.as_os_str().len() <= repo.top.as_os_str().len());
                let (Some(kind), true) = (self.kind(&path), is_here && checkout.index.named(&root)?.is_empty()) else {
                    continue;
                };
                let is_untracked = kind != Kind::Folder || checkout.index.inside(&root)?.is_empty();
                if (is_untracked && !offer(&as_untracked(&root, kind))) || kind != Kind::Folder {
                    continue;
                }
                ignores = ignores.entering(&names::to_bytes(&root));
            }
            let may_use_cache =
                ignored == IgnoredFiles::Needless && root.parent().is_none() && self.overlay.size() == 0;
            let cached = if may_use_cache { checkout.cached_listings()? } else { Default::default() };
            let known = |folder: &Path| match cached.get(folder) {
                Some(listing) => Ok(Some(listing.clone())),
                None => self.changed_listing(repo, &checkout, folder),
            };
            checkout.walk_untracked(&root, ignores, &known, &mut offer)?;
        }
        for relative in self.untracked_by_call(repo)? {
            if let Some(kind @ (Kind::File | Kind::Link)) = self.kind(&repo.top.join(&relative)) {
                offer(&as_untracked(&relative, kind));
            }
        }
        Ok(())
    }

    /// A folder's children, if the call has changed anything in it.
    fn changed_listing(&self, repo: &Repo, checkout: &Opened, folder: &Path) -> Result<Option<Listing>, Cause> {
        if self.overlay.size() == 0 {
            return Ok(None);
        }
        let whole = |top: &Path| top.join(folder).components().collect::<PathBuf>();
        let path = whole(&repo.top);
        if self.original(&path) == Some(whole(&checkout.top)) && self.overlay.below(&path).next().is_none() {
            return Ok(None);
        }
        let children = self.some_children(&path, checkout.entries.left() + 1);
        Ok(Some(Listing { children, ignore_file: self.ignore_file(&path.join(".gitignore")) }))
    }

    /// The files that the index on disk has, and that the call has taken out of it.
    fn untracked_by_call(&self, repo: &Repo) -> Result<BTreeSet<PathBuf>, Cause> {
        let (checkout, mut found) = (self.checkout(repo), BTreeSet::new());
        for saving in self.savings(repo) {
            match saving {
                Saving::Untrack(paths) => {
                    checkout.with_selected(paths, |entries| found.extend(entries.iter().map(|entry| entry.path())))?
                }
                Saving::Unstage(paths) => found.append(&mut checkout.differing_within(checkout.head_tree()?, paths)?),
                _ => {}
            }
        }
        let is_indexed = |relative: &Path| checkout.index.named(relative).is_ok_and(|entries| !entries.is_empty());
        found.retain(|relative| is_indexed(relative) && self.tracks(repo, relative) == Ok(false));
        Ok(found)
    }

    /// The untracked files that staging would add.
    pub fn untracked_files(&self, stage: &Stage) -> Result<Vec<PathBuf>, Cause> {
        let mut found = self.unindexed_files(stage)?.to_vec();
        if self.savings(&stage.repo).next().is_some() {
            found.retain(|relative| self.tracks(&stage.repo, relative) != Ok(true));
            let is_taken = |relative: &PathBuf| {
                stage.paths.selects(relative) && (stage.ignored || !self.ignores(&stage.repo, relative, false))
            };
            found.extend(self.untracked_by_call(&stage.repo)?.into_iter().filter(is_taken));
        }
        Ok(found)
    }

    /// The same by the index on disk, whatever the call has staged. A commit after `git add` asks this again.
    pub(super) fn unindexed_files(&self, stage: &Stage) -> Result<Rc<Vec<PathBuf>>, Cause> {
        let (repo, checkout) = (&stage.repo, self.checkout(&stage.repo));
        let changes: Vec<_> =
            self.overlay.below(&repo.top).map(|(rest, _)| (rest.clone(), self.kind(&repo.top.join(rest)))).collect();
        checkout.entries.spend(changes.len())?;
        let has_new_rules =
            changes.iter().any(|(rest, _)| rest.ends_with(".gitignore") || rest.ends_with("info/exclude"));
        let question = UntrackedQuestion { paths: stage.paths.clone(), takes_ignored: stage.ignored, changes };
        if let Some((last, answer)) = &*checkout.last_untracked.borrow()
            && *last == question
            && !has_new_rules
        {
            return Ok(answer.clone());
        }
        let (mut view, mut found) = (self.clone(), Vec::new());
        view.change_repo(repo, |changes| changes.savings = Default::default());
        let ignored = if stage.ignored { IgnoredFiles::Wanted } else { IgnoredFiles::Needless };
        view.walk_untracked(repo, &stage.paths, ignored, |entry, is_ignored| {
            let is_taken = stage.ignored || !is_ignored;
            if entry.kind == Kind::Folder {
                return is_taken && self.kind(&entry.path.join(".git")).is_none();
            }
            found.extend(is_taken.then(|| entry.relative.clone()));
            false
        })?;
        let found = Rc::new(found);
        checkout.last_untracked.replace(Some((question, found.clone())));
        Ok(found)
    }

    /// Whether the call has written a file that holds some output.
    pub fn has_saved(&self, output: &Stream) -> bool {
        self.overlay
            .below(Path::new("/"))
            .any(|(_, node)| matches!(node, Node::File(content) if content.contains(output)))
    }

    /// The outermost folder above a path that is ignored and has no tracked file in it.
    pub fn ignored_folder_around(&self, repo: &Repo, relative: &Path) -> Result<Option<PathBuf>, Cause> {
        let folders: Vec<_> = relative.ancestors().skip(1).filter(|folder| folder.parent().is_some()).collect();
        for folder in folders.into_iter().rev() {
            if self.ignores(repo, folder, true) && self.checkout(repo).index.inside(folder)?.is_empty() {
                return Ok(Some(folder.to_owned()));
            }
        }
        Ok(None)
    }
}
