//! What the call has done to a repository so far.

use std::path::{Path, PathBuf};

use rpds::{RedBlackTreeMap, Vector};

use crate::model::effect::{Pathspec, Repo, Stage};
use crate::model::value::Value;
use crate::sim::world::View;

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    /// The name may be unknown, and the branch may have no commit yet.
    Branch(Value),
    Detached,
}

/// A command that changes whether git holds a file's content.
#[derive(Clone, Debug, PartialEq)]
pub enum Saving {
    Stage(Stage),
    Unstage(Pathspec),
    /// `git rm --cached`.
    Untrack(Pathspec),
    Commit(Pathspec),
    Stash(Stage),
    /// The stash at this position comes back to the files.
    ApplyStash(usize),
    DropStash(usize),
}

impl Saving {
    /// Whether this takes a file's staged change out of the next commit.
    pub(super) fn unstages(&self, relative: &Path) -> bool {
        matches!(self, Self::Unstage(paths) | Self::Untrack(paths) | Self::Commit(paths) if paths.selects(relative))
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct RepoChanges {
    pub head: Option<Head>,
    /// What `git switch -` returns to.
    pub previous: Option<Head>,
    /// The refs that were made (true) or deleted (false), by full name.
    pub refs: RedBlackTreeMap<String, bool>,
    /// Settings that were made. No values means unset.
    pub config: RedBlackTreeMap<String, Vec<Value>>,
    /// A branch was moved or deleted, so it may no longer hold what it does on disk.
    pub has_rewound: bool,
    /// The git folder whose refs and settings this new worktree shares.
    pub worktree_of: Option<PathBuf>,
    pub(super) savings: Vector<Saving>,
}

impl RepoChanges {
    /// What can be relied on when either set of changes may have happened.
    pub(in crate::sim::world) fn merged(mut self, other: &Self) -> Self {
        if self.head != other.head {
            self.head = Some(Head::Branch(Value::unknown("HEAD")));
        }
        let shared = self.savings.iter().zip(&other.savings).take_while(|(ours, theirs)| ours == theirs);
        self.savings = shared.map(|(saving, _)| saving.clone()).collect();
        for (name, _) in other.refs.iter().filter(|(_, exists)| **exists) {
            self.refs.insert_mut(name.clone(), true);
        }
        for (key, values) in &other.config {
            if !self.config.contains_key(key) {
                self.config.insert_mut(key.clone(), values.clone());
            }
        }
        self
    }
}

impl View<'_> {
    pub fn repo_changes(&self, repo: &Repo) -> RepoChanges {
        self.overlay.repos.get(&repo.git_dir).cloned().unwrap_or_default()
    }

    pub fn change_repo(&mut self, repo: &Repo, change: impl FnOnce(&mut RepoChanges)) {
        let mut changes = self.repo_changes(repo);
        change(&mut changes);
        self.overlay.repos.insert_mut(repo.git_dir.clone(), changes);
    }

    pub fn note_saving(&mut self, repo: &Repo, saving: Saving) {
        // Each question replays the list, so a loop must not make it long. Forgetting errs towards asking.
        const REMEMBERED: usize = 256;
        self.change_repo(repo, |changes| {
            if changes.savings.len() < REMEMBERED {
                changes.savings.push_back_mut(saving);
            }
        });
    }
}
