//! What staging and committing would add to a repository.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::changes::Saving;
use super::store::Comparison;
use crate::model::effect::{Pathspec, Repo, Stage};
use crate::model::limits;
use crate::model::truth::Cause;
use crate::platform::files;
use crate::sim::world::kind::Kind;
use crate::sim::world::overlay::Node;
use crate::sim::world::view::View;

/// A file that a commit adds or changes.
pub struct Addition {
    pub path: PathBuf,
    /// It was staged before the call, so its content is the index's and not the disk's.
    pub is_staged: bool,
}

impl View<'_> {
    /// The files of which staging would put a new version into the index.
    pub fn staged_by(&self, stage: &Stage) -> Result<Vec<PathBuf>, Cause> {
        let mut files = self.edited_files(stage)?;
        if stage.untracked {
            files.extend(self.untracked_files(stage)?);
        }
        Ok(files.into_iter().map(|relative| stage.repo.top.join(relative)).collect())
    }

    /// The tracked files whose content is new: edited on disk, or written by the call.
    fn edited_files(&self, Stage { repo, paths, .. }: &Stage) -> Result<BTreeSet<PathBuf>, Cause> {
        let (checkout, mut files) = (self.checkout(repo), BTreeSet::new());
        let may_be_put_away =
            self.savings(repo).any(|saving| matches!(saving, Saving::Stash(_) | Saving::Discard { .. }));
        for relative in self.changed_files(repo, paths, false)? {
            let is_edited = checkout.differing.borrow().get(&relative) != Some(&Comparison::Missing)
                && !checkout.index.named(&relative)?.iter().any(|entry| entry.assumes_unchanged);
            if is_edited && !(may_be_put_away && self.standing(repo, &relative)?.is_put_away) {
                files.insert(relative);
            }
        }
        for (relative, _) in self.overlay.below(&repo.top) {
            checkout.entries.spend(1)?;
            if paths.selects(&relative) && self.tracks(repo, &relative)? {
                files.insert(relative);
            }
        }
        files.retain(|relative| matches!(self.kind(&repo.top.join(relative)), Some(Kind::File | Kind::Link)));
        Ok(files)
    }

    fn uncommitted_stages(&self, repo: &Repo) -> Vec<&Stage> {
        let mut stages = Vec::new();
        for saving in self.savings(repo) {
            match saving {
                Saving::Stage(stage) if !stages.contains(&stage) => stages.push(stage),
                Saving::Commit(paths) | Saving::Unstage(paths) if paths.selects_all() => stages.clear(),
                _ => {}
            }
        }
        stages
    }

    /// The files that were untracked until the call staged them.
    pub(in crate::sim::world) fn newly_tracked(&self, repo: &Repo) -> Result<Vec<PathBuf>, Cause> {
        let mut found = Vec::new();
        for stage in self.uncommitted_stages(repo).into_iter().filter(|stage| stage.untracked) {
            for relative in self.unindexed_files(stage)?.iter() {
                found.extend(self.tracks(repo, relative)?.then(|| relative.clone()));
            }
        }
        Ok(found)
    }

    /// Every file that a commit would now add or change. No content is read.
    pub fn commit_additions(&self, repo: &Repo, paths: &Pathspec) -> Result<Vec<Addition>, Cause> {
        let checkout = self.checkout(repo);
        let mut from_disk = BTreeSet::from_iter(self.newly_tracked(repo)?);
        for stage in self.uncommitted_stages(repo) {
            from_disk.append(&mut self.edited_files(stage)?);
        }
        let mut additions = Vec::new();
        for relative in &from_disk {
            // The last command that names a file decides whether it is staged.
            let verdicts = self.savings(repo).filter_map(|saving| match saving {
                Saving::Stage(stage) => stage.paths.selects(relative).then_some(true),
                Saving::Stash(_) => None,
                other => other.unstages(relative).then_some(false),
            });
            if paths.selects(relative) && verdicts.last() != Some(false) {
                additions.push(Addition { path: repo.top.join(relative), is_staged: false });
            }
        }
        for relative in checkout.differing_within(checkout.head_tree()?, paths)?.difference(&from_disk) {
            let is_restaged =
                |stage: &&Stage| stage.paths.selects(relative) && self.kind(&repo.top.join(relative)).is_none();
            let is_gone = self.savings(repo).any(|saving| saving.unstages(relative))
                || self.uncommitted_stages(repo).iter().any(is_restaged);
            // What a merge brings in is in the history already.
            let entries = checkout.index.named(relative)?;
            if !is_gone && entries.iter().any(|entry| entry.stage == 0 && !checkout.is_from_merge(relative, entry.id)) {
                additions.push(Addition { path: repo.top.join(relative), is_staged: true });
            }
        }
        Ok(additions)
    }

    /// Hands `read` the content that a commit would get, at any size. A link has none.
    pub fn read_addition<T>(
        &self,
        repo: &Repo,
        addition: &Addition,
        read: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> Result<Option<T>, Cause> {
        let checkout = self.checkout(repo);
        let spend = |bytes: u64| checkout.hashed_bytes.spend(usize::try_from(bytes).unwrap_or(usize::MAX));
        let result = match self.overlay.node(&addition.path) {
            _ if addition.is_staged => {
                let entries = checkout.index.named(addition.path.strip_prefix(&repo.top).unwrap_or(&addition.path))?;
                let Some(entry) = entries.first().filter(|entry| !entry.is_intent) else { return Ok(None) };
                checkout.objects.with_blob(entry.id, &checkout.hashed_bytes, |mut bytes| read(&mut bytes))?
            }
            Node::File(content) => read(&mut content.read(self.world)?.as_bytes()),
            Node::Disk(original) if self.world.kind(&original) == Some(Kind::File) => {
                let file = files::open_regular(&original);
                spend(file.as_ref().ok().and_then(|file| file.metadata().ok()).map_or(0, |file| file.len()))?;
                file.and_then(|mut file| read(&mut file))
            }
            _ => return Ok(None),
        };
        result.map(Some).map_err(|_| Cause::Unreadable(addition.path.clone()))
    }

    /// Hands `read` a file's content in the last commit, at any size.
    pub fn read_committed<T>(
        &self,
        repo: &Repo,
        path: &Path,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<Option<T>, Cause> {
        let checkout = self.checkout(repo);
        let id = checkout.committed(path.strip_prefix(&repo.top).unwrap_or(path))?;
        id.map(|id| checkout.objects.with_blob(id, &checkout.hashed_bytes, read)).transpose()
    }

    /// A file's content in the last commit.
    pub fn committed_content(&self, path: &Path) -> Option<Vec<u8>> {
        let (repo, relative) = self.repo_of(path)?;
        let checkout = self.checkout(&repo);
        checkout.objects.blob(checkout.committed(relative).ok()??, limits::FILE_BYTES)
    }
}
