//! What a call does to a repository.

use std::path::PathBuf;

use super::pathspec::Pathspec;
use crate::model::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Repo {
    /// This checkout's own git folder. A linked worktree has one apart from the main checkout's.
    pub git_dir: PathBuf,
    /// The top of the checkout, or the git folder of a bare repository.
    pub top: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub repo: Repo,
    pub paths: Pathspec,
    pub untracked: bool,
    pub ignored: bool,
}

#[derive(Clone, Debug)]
pub enum Discard {
    /// Uncommitted edits, staged ones too if `staged`. Untracked files go where `source` has their path.
    Edits {
        paths: Pathspec,
        staged: bool,
        source: Option<Value>,
    },
    /// The stash at this position, or every one.
    Stash(Option<usize>),
    /// What giving up an unfinished merge resets: all that is staged or in conflict.
    Merge,
    Branch(Value),
    Tag(Value),
    /// Every commit is replaced, and the old ones are purged.
    History,
    /// The reflogs, and with them the commits that nothing else holds.
    Reflogs,
}

#[derive(Clone, Debug)]
pub struct Push {
    /// `None` outside a repository, or where the folder is not known.
    pub repo: Option<Repo>,
    pub remote: Value,
    pub updates: Vec<RefUpdate>,
    /// What the flags ask for, even where no ref could be worked out.
    pub force: Force,
    /// The repository's `pre-push` hook will not run.
    pub skips_hook: bool,
}

#[derive(Clone, Debug)]
pub struct RefUpdate {
    /// The full name on the remote.
    pub reference: Value,
    /// What is sent. `None` deletes the ref.
    pub source: Option<Value>,
    pub force: Force,
}

impl RefUpdate {
    pub fn branch(&self) -> Option<Value> {
        self.reference.strip_prefix("refs/heads/").map(|name| self.reference.derive(name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    No,
    WithLease,
    Always,
}
