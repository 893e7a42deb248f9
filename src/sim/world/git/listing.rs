//! Lists of a checkout's files: tracked, untracked, changed, and about to be committed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Holder, Saving, index};
use crate::model::effect::{Pathspec, Repo, Stage};
use crate::model::limits::{self, Limit};
use crate::platform::{files, names};
use crate::sim::world::overlay::Node;
use crate::sim::world::{Entry, Kind, View};

/// The new content of one file in a commit.
pub struct Addition {
    pub path: PathBuf,
    pub content: Vec<u8>,
    /// The index, for a file that was staged before the call.
    pub holder: Option<Holder>,
}

impl View<'_> {
    /// Whether comparing every file would hold up each commit noticeably.
    pub fn is_large(&self, repo: &Repo) -> bool {
        index::count_tracked(&repo.git_dir) > limits::COMMIT_SCAN_FILES
    }

    /// The tracked files that `paths` selects, from the top of the checkout.
    pub fn tracked_files(&self, repo: &Repo, paths: &Pathspec) -> Result<Vec<PathBuf>, Limit> {
        let Some(checkout) = self.checkout(repo) else { return Ok(Vec::new()) };
        let all = checkout.tracked().map(|entry| names::from_bytes(&entry.path));
        let mut selected: Vec<_> = all.filter(|relative| paths.selects(relative)).collect();
        selected.dedup();
        self.world.spend_entries(selected.len())?;
        Ok(selected)
    }

    /// Visits what git does not track, saying whether it is ignored. `visit` says whether to go into a folder.
    pub fn walk_untracked(
        &self,
        repo: &Repo,
        paths: &Pathspec,
        mut visit: impl FnMut(&Entry, bool) -> bool,
    ) -> Result<(), Limit> {
        let checkout = self.checkout(repo);
        self.walk(&repo.top, |entry| match entry.kind {
            _ if entry.relative.ends_with(".git") => false,
            Kind::Folder if !paths.reaches_into(&entry.relative) => false,
            Kind::Folder if checkout.as_ref().is_some_and(|checkout| checkout.tracks_inside(&entry.relative)) => true,
            Kind::Folder if checkout.as_ref().is_some_and(|checkout| checkout.entry(&entry.relative).is_some()) => {
                false
            }
            Kind::Folder if !paths.selects(&entry.relative) && !self.is_ignored(&entry.path) => true,
            Kind::Folder => visit(entry, self.is_ignored(&entry.path)),
            _ => {
                paths.selects(&entry.relative)
                    && !self.tracks(repo, &entry.relative)
                    && visit(entry, self.is_ignored(&entry.path))
            }
        })
    }

    /// The untracked files that staging would add, from the top of the checkout.
    pub fn untracked_files(&self, stage: &Stage) -> Result<Vec<PathBuf>, Limit> {
        let mut found = Vec::new();
        self.walk_untracked(&stage.repo, &stage.paths, |entry, is_ignored| {
            let is_taken = stage.ignored || !is_ignored;
            found.extend((is_taken && entry.kind != Kind::Folder).then(|| entry.relative.clone()));
            is_taken && self.kind(&entry.path.join(".git")).is_none()
        })?;
        Ok(found)
    }

    /// The tracked files that differ from the index on disk, or, if `staged` too, from the last commit.
    pub fn changed_files(&self, repo: &Repo, paths: &Pathspec, staged: bool) -> BTreeSet<PathBuf> {
        let Some(checkout) = self.checkout(repo) else { return BTreeSet::new() };
        let mut changed = checkout.edited(&repo.top, paths);
        if staged {
            changed.extend(checkout.staged().iter().filter(|relative| paths.selects(relative)).cloned());
        }
        changed
    }

    /// The paths at which a commit differs from the index.
    pub(in crate::sim::world) fn differing_from(&self, repo: &Repo, revision: &str) -> BTreeSet<PathBuf> {
        let checkout = self.checkout(repo).filter(|checkout| checkout.tree(revision).is_some());
        checkout.map(|checkout| checkout.differing_from(revision)).unwrap_or_default()
    }

    /// The files that were untracked until the call staged them.
    pub(in crate::sim::world) fn newly_tracked(&self, repo: &Repo) -> Result<Vec<PathBuf>, Limit> {
        let mut found = Vec::new();
        for stage in self.uncommitted_stages(repo).iter().filter(|stage| stage.untracked) {
            found.extend(self.world.untouched().untracked_files(stage)?);
        }
        Ok(found)
    }

    /// Whether staging would put a new version of this file into the index.
    pub fn would_stage(&self, stage: &Stage, path: &Path) -> bool {
        let Ok(relative) = path.strip_prefix(&stage.repo.top) else { return false };
        let is_changed = || !self.overlay.is_in_place(path) || self.standing(&stage.repo, relative).holder.is_none();
        stage.paths.selects(relative)
            && match self.tracks(&stage.repo, relative) {
                true => is_changed(),
                false => stage.untracked && (stage.ignored || !self.is_ignored(path)),
            }
    }

    fn uncommitted_stages(&self, repo: &Repo) -> Vec<Stage> {
        let mut stages = Vec::new();
        for saving in &self.repo_changes(repo).savings {
            match saving {
                Saving::Stage(stage) => stages.push(stage.clone()),
                Saving::Commit(paths) | Saving::Unstage(paths) if *paths == Pathspec::default() => stages.clear(),
                _ => {}
            }
        }
        stages
    }

    /// Gives `look` each file that a commit would now add or change. In a large repository, those
    /// are only the files that the call names or writes.
    pub fn commit_additions(&self, repo: &Repo, paths: &Pathspec, mut look: impl FnMut(Addition)) -> Result<(), Limit> {
        let (is_large, stages) = (self.is_large(repo), self.uncommitted_stages(repo));
        let written = self.overlay.below(&repo.top).filter(|(_, node)| matches!(node, Node::File(_) | Node::Disk(_)));
        let mut from_disk: BTreeSet<_> = written.map(|(relative, _)| relative).collect();
        self.world.spend_entries(from_disk.len())?;
        from_disk
            .retain(|relative| stages.iter().any(|stage| stage.paths.selects(relative)) && self.tracks(repo, relative));
        for stage in &stages {
            if is_large {
                from_disk.extend(stage.paths.literal_paths());
            } else {
                from_disk.extend(self.changed_files(repo, &stage.paths, false));
            }
        }
        if !is_large {
            from_disk.extend(self.newly_tracked(repo)?);
        }
        for relative in from_disk.iter().filter(|relative| paths.selects(relative)) {
            let path = repo.top.join(relative);
            let content = match self.overlay.node(&path) {
                Node::File(content) => content.read(self.world).ok().map(|text| text.as_bytes().to_vec()),
                Node::Disk(original) if self.kind(&path) == Some(Kind::File) => {
                    files::read_regular(&original, limits::FILE_BYTES).ok()
                }
                _ => None,
            };
            self.world.spend_bytes(content.as_ref().map_or(0, Vec::len))?;
            content.into_iter().for_each(|content| look(Addition { path: path.clone(), content, holder: None }));
        }
        let Some(checkout) = (!is_large).then(|| self.checkout(repo)).flatten() else { return Ok(()) };
        for relative in checkout.staged().difference(&from_disk).filter(|relative| paths.selects(relative)) {
            let is_unstaged = || self.repo_changes(repo).savings.iter().any(|saving| saving.unstages(relative));
            if let Some(content) =
                checkout.entry(relative).filter(|_| !is_unstaged()).and_then(|entry| checkout.blob(entry.id))
            {
                self.world.spend_bytes(content.len())?;
                look(Addition { path: repo.top.join(relative), content, holder: Some(Holder::Index) });
            }
        }
        Ok(())
    }

    /// A file's content in the last commit.
    pub fn committed_content(&self, path: &Path) -> Option<Vec<u8>> {
        let (repo, relative) = self.repo_of(path)?;
        let checkout = self.checkout(&repo)?;
        checkout.blob(checkout.committed(relative)?)
    }
}
