//! Asks whether git has come to hold a content: in a recent commit, a stash or the index.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;

use git2::{Oid, Repository};

use super::repositories;
use crate::platform::repository;
use crate::state::backups::checkpoint::HeldRepository;

/// The latest entries of HEAD's reflog whose commits may hold a file.
const RECENT_COMMITS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    /// A commit or a stash has it under the file's own name.
    AtItsPath,
    /// The index has it, under any name.
    Elsewhere,
    No,
}

/// A repository as the last checkpoint knew it, opened only when it is asked.
pub struct OpenRepository<'a> {
    pub before: &'a HeldRepository,
    repository: OnceCell<Option<Repository>>,
    /// The trees in which work may have been committed or stashed.
    trees: OnceCell<Vec<Oid>>,
    indexed: OnceCell<BTreeSet<Oid>>,
}

impl<'a> OpenRepository<'a> {
    pub fn new(before: &'a HeldRepository) -> Self {
        Self { before, repository: OnceCell::new(), trees: OnceCell::new(), indexed: OnceCell::new() }
    }

    fn open(&self) -> Option<&Repository> {
        self.repository.get_or_init(|| repository::open(&self.before.git_dir)).as_ref()
    }

    pub fn committed_before(&self, relative: &Path) -> Option<Vec<u8>> {
        let repository = self.open()?;
        let tree = repositories::find_commit(repository, self.before.head.as_ref()?)?.tree().ok()?;
        Some(repository.find_blob(tree.get_path(relative).ok()?.id()).ok()?.content().to_vec())
    }

    /// Whether git has ever stored this content, though nothing may lead to it now.
    pub fn has(&self, content: &[u8]) -> bool {
        let Some(opened) = self.open() else { return false };
        repository::blob_id(opened, content).is_some_and(|id| opened.odb().is_ok_and(|database| database.exists(id)))
    }

    /// Whether the index has this content, and not for this file.
    pub fn tracks_only_elsewhere(&self, relative: &Path, content: &[u8]) -> bool {
        let check = || {
            let opened = self.open()?;
            let (id, index) = (repository::blob_id(opened, content)?, opened.index().ok()?);
            Some(index.get_path(relative, 0).is_none_or(|own| own.id != id) && self.indexed(opened).contains(&id))
        };
        self.has(content) && check() == Some(true)
    }

    fn indexed(&self, opened: &Repository) -> &BTreeSet<Oid> {
        self.indexed.get_or_init(|| {
            opened.index().map(|index| index.iter().map(|entry| entry.id).collect()).unwrap_or_default()
        })
    }

    pub fn holding(&self, relative: &Path, content: &[u8], sha256: Option<&str>) -> Holding {
        let Some((repository, id)) =
            self.open().and_then(|opened| Some((opened, repository::blob_id(opened, content)?)))
        else {
            return Holding::No;
        };
        // Git may have stored the file with other line ends, or as an LFS pointer, which names its SHA-256.
        let is_it = |stored: Oid| {
            let is_filtered = |blob: git2::Blob| {
                is_same_text(blob.content(), content)
                    || (blob.size() < 1024
                        && sha256.is_some_and(|sha256| String::from_utf8_lossy(blob.content()).contains(sha256)))
            };
            stored == id || repository.find_blob(stored).is_ok_and(is_filtered)
        };
        let trees = self.trees.get_or_init(|| recent_trees(repository, self.before));
        let at_path =
            trees.iter().filter_map(|&tree| Some(repository.find_tree(tree).ok()?.get_path(relative).ok()?.id()));
        if BTreeSet::from_iter(at_path).into_iter().any(is_it) {
            Holding::AtItsPath
        } else if self.has(content) && self.indexed(repository).contains(&id) {
            Holding::Elsewhere
        } else {
            Holding::No
        }
    }
}

fn recent_trees(repository: &Repository, before: &HeldRepository) -> Vec<Oid> {
    const MOST: usize = 64;
    let known: BTreeSet<Oid> = before.branches.values().filter_map(|id| repository::object_id(id)).collect();
    let moved =
        repositories::tips(repository, |name| !name.starts_with("refs/remotes/") && !name.starts_with("refs/tags/"));
    let moved = moved.into_iter().filter(|tip| !known.contains(tip));
    let recent = repository
        .refname_to_id("HEAD")
        .into_iter()
        .chain(repositories::visited(repository, "HEAD").into_iter().take(RECENT_COMMITS));
    // A stash's second parent is its index, and its third has the untracked files.
    let stashes = repositories::stashes(repository)
        .into_iter()
        .filter_map(|stash| repositories::find_commit(repository, &stash.commit));
    let stashed = stashes.flat_map(|stash| Vec::from_iter([stash.id()].into_iter().chain(stash.parent_ids().skip(1))));
    let commits = recent.chain(stashed.take(MOST)).chain(moved.take(MOST));
    Vec::from_iter(BTreeSet::from_iter(commits.filter_map(|id| Some(repository.find_commit(id).ok()?.tree_id()))))
}

/// Equal but for carriage returns.
pub fn is_same_text(one: &[u8], other: &[u8]) -> bool {
    one.iter().filter(|&&byte| byte != b'\r').eq(other.iter().filter(|&&byte| byte != b'\r'))
}
