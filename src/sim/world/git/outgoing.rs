//! The exact files that a commit records or a push sends, which need not be those of the work tree.

use std::collections::BTreeSet;
use std::path::PathBuf;

use git2::{ObjectType, Oid};

use super::store::Checkout;
use crate::model::effect::{Pathspec, Repo, Stage};
use crate::platform::places::PROJECT_POLICY;
use crate::sim::world::disk::World;

/// A commit that the call itself makes, with what it stages before.
#[derive(Clone, Debug, PartialEq)]
pub struct NewCommit {
    pub stages: Vec<Stage>,
    pub paths: Pathspec,
}

/// A commit, with the changes that the call commits on top of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outgoing {
    /// `None` before a repository's first commit.
    pub commit: Option<Oid>,
    pub changes: Vec<(PathBuf, Committed)>,
    /// `None` where the work tree holds exactly these files.
    pub mismatch: Option<Mismatch>,
}

/// Which version of a file a new commit takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Committed {
    OnDisk,
    Staged(Oid),
    Deleted,
}

/// Why the work tree cannot stand for what is sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    OtherCommit,
    Uncommitted(PathBuf),
}

impl World {
    /// `None` where it cannot be worked out. `new_commits` go on top of `HEAD`.
    pub fn outgoing(&self, repo: &Repo, revision: &str, new_commits: &[NewCommit]) -> Option<Outgoing> {
        let (checkout, disk, all) = (self.checkout(repo), self.untouched(), Pathspec::default());
        let commit = commit_named(&checkout, revision);
        if commit.is_none() && new_commits.is_empty() {
            return None;
        }
        let mut outgoing = Outgoing { commit, changes: Vec::new(), mismatch: None };
        if checkout.tree(revision).ok()? != checkout.head_tree().ok()? {
            return new_commits.is_empty().then_some(Outgoing { mismatch: Some(Mismatch::OtherCommit), ..outgoing });
        }
        let everything = Stage { repo: repo.clone(), paths: all.clone(), untracked: true, ignored: false };
        let untracked = BTreeSet::from_iter(disk.untracked_files(&everything).ok()?);
        let edited = disk.changed_files(repo, &all, false).ok()?;
        let staged = BTreeSet::from_iter(checkout.staged().ok()?.iter().cloned());
        for path in BTreeSet::from_iter(untracked.iter().chain(&edited).chain(&staged)) {
            let (is_new, is_staged) = (untracked.contains(path), staged.contains(path));
            let differs_from_index = is_new || edited.contains(path);
            let stages = |stage: &Stage| stage.paths.selects(path) && (stage.untracked || !is_new);
            let mut commits = new_commits.iter().filter(|commit| commit.paths.selects(path)).peekable();
            let is_selected = commits.peek().is_some();
            let version = if commits.any(|commit| !differs_from_index || commit.stages.iter().any(stages)) {
                Some(Committed::OnDisk)
            } else if is_selected && is_staged {
                let entries = checkout.index.named(path).ok()?;
                Some(entries.first().map_or(Committed::Deleted, |entry| Committed::Staged(entry.id)))
            } else {
                None
            };
            if version != Some(Committed::OnDisk) {
                outgoing.mismatch.get_or_insert_with(|| Mismatch::Uncommitted(repo.top.join(path)));
            }
            outgoing.changes.extend(version.map(|version| (path.clone(), version)));
        }
        Some(outgoing)
    }

    /// The paths, from the top of the checkout, that a push of `revision` changes in `reference` of `remote`.
    /// `None` where that cannot be told, or is too much to list.
    pub fn paths_pushed(
        &self,
        repo: &Repo,
        revision: &str,
        remote: &str,
        reference: &str,
    ) -> Option<BTreeSet<PathBuf>> {
        const MOST_BASES: usize = 16;
        let (checkout, prefix) = (self.checkout(repo), format!("refs/remotes/{remote}/"));
        let tip = commit_named(&checkout, revision)?;
        let there =
            reference.strip_prefix("refs/heads/").and_then(|name| commit_named(&checkout, &format!("{prefix}{name}")));
        // A new ref brings whatever the remote has on none of its branches.
        let bases = match there {
            Some(there) => vec![there],
            None => {
                checkout.unheld(&[tip], &checkout.tips(|name| name.starts_with(&prefix)).ok()?).ok()?.behind(&[tip]).1
            }
        };
        if !(1..=MOST_BASES).contains(&bases.len()) {
            return None;
        }
        let (tree_of, mut paths) = (|commit| checkout.objects.peel(commit, ObjectType::Tree).ok(), BTreeSet::new());
        for base in bases {
            let differences = checkout.objects.differences(tree_of(base)?, tree_of(tip)?).ok()?;
            paths.extend(differences.into_iter().map(|difference| difference.path));
        }
        Some(paths)
    }

    /// The subfolders of a checkout whose policy file git tracks.
    pub fn folders_with_policy(&self, repo: &Repo) -> Vec<PathBuf> {
        let checkout = self.checkout(repo);
        let find = || checkout.index.ending_with(format!("/{PROJECT_POLICY}").as_bytes()).unwrap_or_default();
        checkout.policy_files.get_or_init(find).iter().filter_map(|file| Some(repo.top.join(file.parent()?))).collect()
    }
}

fn commit_named(checkout: &Checkout, revision: &str) -> Option<Oid> {
    checkout.objects.peel(checkout.refs.resolve(revision).ok()??, ObjectType::Commit).ok()?
}
