//! What a call does to a repository.

use std::path::{Path, PathBuf};

use crate::model::pattern;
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
    Branch(Value),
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

/// Git's way of selecting files, by patterns from the top of the checkout. The default selects all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pathspec {
    pub included: Vec<String>,
    pub excluded: Vec<String>,
}

impl Pathspec {
    pub fn selects(&self, relative: &Path) -> bool {
        if self.included.is_empty() && self.excluded.is_empty() {
            return true;
        }
        let path = Value::from_path(relative);
        let names = |spec: &String| {
            let below = path.strip_prefix(spec.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            spec.is_empty() || below || (pattern::has_wildcard(spec) && pattern::matches(spec, &path))
        };
        (self.included.is_empty() || self.included.iter().any(names)) && !self.excluded.iter().any(names)
    }

    /// Whether anything inside this folder could be selected.
    pub fn reaches_into(&self, folder: &Path) -> bool {
        let folder = Value::from_path(folder);
        self.included.is_empty()
            || self.included.iter().any(|spec| {
                let fixed = spec.split(['*', '?', '[']).next().unwrap_or_default();
                fixed.starts_with(&*folder) || folder.starts_with(fixed)
            })
    }

    /// The paths that were given whole, with no wildcard.
    pub fn literal_paths(&self) -> impl Iterator<Item = PathBuf> {
        let literal = |spec: &&String| !spec.is_empty() && !pattern::has_wildcard(spec);
        self.included.iter().filter(literal).map(|spec| Value::from(spec.as_str()).to_path())
    }
}
