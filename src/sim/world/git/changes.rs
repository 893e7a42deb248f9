//! What the call has done to a repository so far.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rpds::{RedBlackTreeMap, Vector};

use crate::model::effect::{Pathspec, Repo, Stage};
use crate::model::value::Value;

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
    /// Files are put back as the index has them, or with `staged` as a commit does.
    Discard {
        paths: Pathspec,
        staged: bool,
    },
    /// The edits of these files are in a patch that the call has written to a file.
    Patch(Pathspec),
}

impl Saving {
    /// Whether this takes a file's staged change out of the next commit.
    pub(super) fn unstages(&self, relative: &Path) -> bool {
        match self {
            Self::Unstage(paths)
            | Self::Untrack(paths)
            | Self::Commit(paths)
            | Self::Discard { paths, staged: true }
            | Self::Stash(Stage { paths, .. }) => paths.selects(relative),
            _ => false,
        }
    }
}

/// What git has printed about some files of a repository.
#[derive(Clone)]
pub struct GitOutput {
    pub repo: Repo,
    pub paths: Pathspec,
    pub content: Printed,
}

#[derive(Clone, PartialEq)]
pub enum Printed {
    /// The files' edits, as a patch. `binary` says that it has those of binary files too.
    Edits { staged: bool, binary: bool },
    /// The files as this revision has them.
    Archive(Value),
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
    /// The subcommand that has given HEAD other commits than those on disk, such as `merge`.
    pub moved_by: Option<String>,
    /// The refs that were set to another commit than HEAD's on disk, by full name.
    pub placed: Vector<String>,
    /// The git folder whose refs and settings this new worktree shares.
    pub worktree_of: Option<PathBuf>,
    /// What `git add -N` has named, which `git commit -a` then takes.
    pub intents: Vector<Stage>,
    /// A skip-worktree mark was taken off, so git may now overwrite the edits behind any.
    pub has_unskipped: bool,
    pub(super) savings: Vector<Saving>,
}

impl RepoChanges {
    pub fn has_savings(&self) -> bool {
        !self.savings.is_empty()
    }

    /// Whether files were put into a stash, or taken out of one.
    pub fn has_used_stash(&self) -> bool {
        self.savings.iter().any(|saving| matches!(saving, Saving::Stash(_) | Saving::ApplyStash(_)))
    }

    /// What can be relied on when either set of changes may have happened.
    pub(in crate::sim::world) fn merged(mut self, other: &Self) -> Self {
        if self.head != other.head {
            self.head = Some(Head::Branch(Value::unknown("HEAD")));
        }
        self.has_unskipped |= other.has_unskipped;
        if other.intents.len() > self.intents.len() {
            self.intents = other.intents.clone();
        }
        let shared = self.savings.iter().zip(&other.savings).take_while(|(ours, theirs)| ours == theirs);
        self.savings = shared.map(|(saving, _)| saving.clone()).collect();
        self.moved_by = self.moved_by.or_else(|| other.moved_by.clone());
        if self.placed != other.placed {
            self.placed = BTreeSet::from_iter(self.placed.iter().chain(&other.placed)).into_iter().cloned().collect();
        }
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
