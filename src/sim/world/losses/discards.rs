//! What git's own commands destroy: edits, stashes, refs and reflogs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::count::Count;
use super::lost::{Doomed, History, LostRef};
use crate::model::effect::{Discard, Pathspec, Repo};
use crate::model::truth::Cause;
use crate::model::value::Value;
use crate::sim::world::git::stashes::Stash;
use crate::sim::world::git::store::Comparison;

impl Count<'_> {
    pub fn discard(&mut self, repo: &Repo, what: &Discard) -> Result<(), Cause> {
        self.losses.doubt = self.view.checkout(repo).check_form().err();
        match what {
            Discard::Edits { paths, staged, source } => self.edits(repo, paths, *staged, source.as_ref()),
            Discard::Merge => self.merge(repo),
            Discard::Stash(position) => self.stashes(repo, *position, 0),
            Discard::Branch(name) => self.named_refs(repo, "refs/heads/", name),
            Discard::Tag(name) => self.named_refs(repo, "refs/tags/", name),
            Discard::Reflogs => self.reflog(repo),
            Discard::History => {
                let is_missed =
                    self.view.overlay.is_in_place(&repo.git_dir) && !self.view.world.is_disposable(&repo.top);
                if is_missed
                    && !self.view.overlay.has_copy_of(&repo.git_dir)
                    && self.view.tip_of(repo, "HEAD")?.is_some()
                {
                    self.losses.history.push(History::Rewritten(repo.top.clone()));
                }
                Ok(())
            }
        }
    }

    /// A name with an unknown part stands for every ref that it could be.
    fn named_refs(&mut self, repo: &Repo, prefix: &str, name: &Value) -> Result<(), Cause> {
        if name.is_known() {
            return self.reference(repo, &format!("{prefix}{name}"));
        }
        let names = self.view.refs_under(repo, prefix)?.into_iter().filter(|own| name.could_match(own));
        let names: Vec<_> = names.map(|own| format!("{prefix}{own}")).collect();
        // The branch that is checked out stays, and holds what has been merged into it.
        let current = self.view.symbolic_ref(repo, "HEAD");
        let doomed = names.iter().filter(|name| current.as_deref() != Some(name));
        doomed.clone().for_each(|name| self.view.delete_ref(repo, name));
        doomed.into_iter().try_for_each(|name| self.reference(repo, name))
    }

    pub fn reference(&mut self, repo: &Repo, name: &str) -> Result<(), Cause> {
        let Some(tip) = self.view.tip_of(repo, name)? else { return Ok(()) };
        self.losses.refs.push(LostRef { repo: repo.clone(), name: name.to_owned(), commit: tip.to_string() });
        let commits = self.view.commits_only_on(repo, name)?;
        self.losses.history.extend((commits > 0).then(|| History::Ref { name: name.to_owned(), commits }));
        Ok(())
    }

    pub fn reflog(&mut self, repo: &Repo) -> Result<(), Cause> {
        let commits = self.view.commits_only_in_reflog(repo)?;
        self.losses.history.extend((commits > 0).then_some(History::Reflogs { commits }));
        Ok(())
    }

    /// The stash at a position, or all from the position `first` on.
    pub fn stashes(&mut self, repo: &Repo, only: Option<usize>, first: usize) -> Result<(), Cause> {
        let (mut positions, mut all_on_disk) = (Vec::new(), true);
        for stash in self.view.listed_stashes(repo, only)?.into_iter().skip(first) {
            self.note_stash(repo, &stash);
            if !self.view.is_applied(repo, &stash)? {
                positions.push(stash.position);
                all_on_disk &= stash.trees.is_some();
            }
        }
        self.losses.history.extend((!positions.is_empty()).then_some(History::Stashes { positions, all_on_disk }));
        Ok(())
    }

    fn note_stash(&mut self, repo: &Repo, stash: &Stash) {
        let lost = |commit: String| LostRef { repo: repo.clone(), name: "refs/stash".to_owned(), commit };
        self.losses.refs.extend(stash.trees.map(|trees| lost(trees.commit.to_string())));
    }

    pub fn popped_stashes(&mut self, repo: &Repo, goes: &dyn Fn(&Path) -> bool, staged: bool) -> Result<(), Cause> {
        let lost = self.view.popped_stashes_in(repo, goes, staged)?;
        lost.iter().for_each(|stash| self.note_stash(repo, stash));
        let positions: Vec<_> = lost.iter().map(|stash| stash.position).collect();
        self.losses.history.extend((!positions.is_empty()).then_some(History::Popped(positions)));
        Ok(())
    }

    fn edits(&mut self, repo: &Repo, paths: &Pathspec, staged: bool, source: Option<&Value>) -> Result<(), Cause> {
        let mut candidates = self.view.changed_files(repo, paths, staged)?;
        if staged {
            candidates.extend(self.view.newly_tracked(repo)?.into_iter().filter(|relative| paths.selects(relative)));
        }
        let checkout = self.view.checkout(repo);
        let from_source = match source.map(|revision| checkout.tree(revision)).transpose()?.flatten() {
            Some(tree) => checkout.differing_within(Some(tree), paths)?,
            None => BTreeSet::new(),
        };
        // A file that the call has untracked, or that was unstaged before, is overwritten by its committed version.
        let is_written = |relative: &PathBuf| {
            from_source.contains(relative)
                || (staged && source.is_none() && checkout.committed(relative).is_ok_and(|id| id.is_some()))
        };
        for relative in candidates.union(&from_source) {
            // Taking files from another commit is an edit. Moving the whole checkout there is not.
            let is_edit = !paths.included().is_empty() && from_source.contains(relative);
            if self.view.kind(&repo.top.join(relative)).is_some() || staged {
                self.reset_file(repo, relative, staged, is_written(relative), is_edit)?;
            }
        }
        let is_reset = |file: &Path| paths.selects(file) && self.view.tracks(repo, file) != Ok(false);
        let lost = self.view.popped_stashes_in(repo, &is_reset, staged)?;
        if lost.is_empty() { Ok(()) } else { self.popped_stashes(repo, &|file| paths.selects(file), staged) }
    }

    /// Git keeps the edits that are not staged, and refuses to go on where a file has both kinds.
    fn merge(&mut self, repo: &Repo) -> Result<(), Cause> {
        let mut candidates = self.view.changed_files(repo, &Pathspec::default(), true)?;
        candidates.extend(self.view.newly_tracked(repo)?);
        let checkout = self.view.checkout(repo);
        for relative in &candidates {
            let is_in_conflict = checkout.index.named(relative)?.iter().any(|entry| entry.stage != 0);
            if is_in_conflict || self.view.standing(repo, relative)?.holder.is_some() {
                self.reset_file(repo, relative, true, false, false)?;
            }
        }
        Ok(())
    }

    /// `is_written` says that git writes the file even if it is not tracked, and `is_edit` that it is listed even if
    /// git holds it.
    fn reset_file(
        &mut self,
        repo: &Repo,
        relative: &Path,
        staged: bool,
        is_written: bool,
        is_edit: bool,
    ) -> Result<(), Cause> {
        let (path, standing) = (repo.top.join(relative), self.view.standing(repo, relative)?);
        let checkout = self.view.checkout(repo);
        let original = checkout.top.join(relative);
        // In a copy that the call has made, the original stays where it is.
        let is_kept = if original == path {
            self.view.overlay.has_copy_of(&path)
        } else {
            self.view.overlay.is_in_place(&original)
        };
        let is_there = self.view.originals(&path).contains(&original) && !is_kept && !standing.is_put_away;
        if is_there && (standing.is_tracked || is_written) {
            let only_copy =
                if original == path || standing.holder.is_none() { self.only_copy(&original, staged)? } else { None };
            let is_unverified = checkout
                .index
                .named(relative)?
                .first()
                .is_some_and(|entry| checkout.comparison(entry) == Ok(Comparison::Unverified));
            if is_edit || is_unverified || only_copy.is_some() || standing.holder.is_none() {
                self.losses.files.push(Doomed { path: original, only_copy });
            }
        }
        if staged && standing.has_staged_version {
            self.losses.history.push(History::Staged(path));
        }
        Ok(())
    }
}
