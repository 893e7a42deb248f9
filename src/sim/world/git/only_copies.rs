//! All that a repository holds and no commit does, found at about the cost of `git status`.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::listing::IgnoredFiles;
use super::store::Comparison;
use crate::model::effect::{Pathspec, Repo};
use crate::model::limits::{self, Limit};
use crate::model::message::Message;
use crate::model::truth::Cause;
use crate::sim::world::disk::World;
use crate::sim::world::kind::Kind;

/// Submodules and nested repositories beyond this many are not looked into.
const MOST_REPOSITORIES: usize = 500;

#[derive(Default)]
pub struct OnlyCopies {
    pub files: Vec<LoneFile>,
    pub staged: Vec<StagedVersion>,
    /// Each stash's commit, the latest first.
    pub stashes: Vec<(Repo, String)>,
    /// The repository itself, its submodules, and the repositories inside it.
    pub repos: Vec<Repo>,
    /// Why the lists may not be whole.
    pub gaps: Vec<Message>,
}

/// A file whose content is in no commit.
pub struct LoneFile {
    pub path: PathBuf,
    pub kind: Lone,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lone {
    /// Whether the edit is staged or not.
    Edited,
    Untracked,
    Ignored,
}

/// A version of a file that only the index has.
pub struct StagedVersion {
    pub repo: Repo,
    pub path: PathBuf,
    /// For [`World::blob`].
    pub id: String,
}

impl OnlyCopies {
    fn add(&mut self, path: PathBuf, kind: Lone, largest: u64) {
        if let Some(file) =
            path.symlink_metadata().ok().filter(|file| (file.is_file() || file.is_symlink()) && file.len() <= largest)
        {
            self.files.push(LoneFile { path, kind, size: file.len() });
        }
    }
}

impl World {
    /// Build output is left out, and so are ignored files of more than `largest_ignored` bytes.
    pub fn only_copies(&self, repo: &Repo, largest_ignored: u64) -> OnlyCopies {
        let (mut found, mut pending) = (OnlyCopies::default(), VecDeque::from([repo.clone()]));
        while found.repos.len() < MOST_REPOSITORIES
            && let Some(repo) = pending.pop_front()
        {
            pending.extend(self.untouched().submodules(&repo).into_iter().map(|(_, inner)| inner));
            let causes = [
                self.checkout(&repo).check_form(),
                self.add_tracked(&repo, &mut found),
                self.add_untracked(&repo, largest_ignored, &mut found, &mut pending),
                self.add_stashes(&repo, &mut found),
            ];
            let mut causes: Vec<_> = causes.into_iter().filter_map(Result::err).collect();
            causes.dedup();
            found.gaps.extend(causes.iter().map(|cause| cause.describe(|path| self.shown(path))));
            found.repos.push(repo);
        }
        found
            .gaps
            .extend(pending.front().map(|repo| Cause::Repository(repo.top.clone()).describe(|path| self.shown(path))));
        found
    }

    fn add_tracked(&self, repo: &Repo, found: &mut OnlyCopies) -> Result<(), Cause> {
        let checkout = self.checkout(repo);
        let edited = checkout.edited(&Pathspec::default())?;
        edited.iter().for_each(|relative| found.add(repo.top.join(relative), Lone::Edited, u64::MAX));
        for relative in checkout.staged()? {
            let entries = checkout.index.named(relative)?;
            let Some(entry) = entries.first().filter(|entry| entry.stage == 0 && !entry.is_intent) else { continue };
            let path = repo.top.join(relative);
            match checkout.comparison(entry)? {
                _ if checkout.is_from_merge(relative, entry.id) => {}
                Comparison::Same => found.add(path, Lone::Edited, u64::MAX),
                _ => found.staged.push(StagedVersion { repo: repo.clone(), path, id: entry.id.to_string() }),
            }
        }
        Ok(())
    }

    fn add_untracked(
        &self,
        repo: &Repo,
        largest_ignored: u64,
        found: &mut OnlyCopies,
        nested: &mut VecDeque<Repo>,
    ) -> Result<(), Cause> {
        // Git never looks into ignored folders, which may be vast, so only their nearest entries are listed.
        let (view, mut ignored_entries) = (self.untouched(), 0);
        view.walk_untracked(repo, &Pathspec::default(), IgnoredFiles::Wanted, |entry, is_ignored| {
            ignored_entries += usize::from(is_ignored);
            match entry.kind {
                _ if is_ignored && ignored_entries > limits::TREE_ENTRIES => {}
                Kind::Folder if self.is_build_output(&entry.path) => {}
                Kind::Folder => match view.repo_at(&entry.path) {
                    Some(inner) => nested.push_back(inner),
                    None => return true,
                },
                _ if self.is_generated_file(&entry.path) => {}
                _ if is_ignored => found.add(entry.path.clone(), Lone::Ignored, largest_ignored),
                _ => found.add(entry.path.clone(), Lone::Untracked, u64::MAX),
            }
            false
        })?;
        if ignored_entries > limits::TREE_ENTRIES { Err(Limit::TreeEntries.into()) } else { Ok(()) }
    }

    fn add_stashes(&self, repo: &Repo, found: &mut OnlyCopies) -> Result<(), Cause> {
        let log = self.checkout(repo).refs.log("refs/stash")?;
        found.stashes.extend(log.into_iter().map(|(commit, _)| (repo.clone(), commit.to_string())));
        Ok(())
    }

    /// The content of a blob of up to 256 MB.
    pub fn blob(&self, repo: &Repo, id: &str) -> Option<Vec<u8>> {
        let objects = &self.checkout(repo).objects;
        objects.blob(objects.id(id.as_bytes())?, 1 << 28)
    }
}
