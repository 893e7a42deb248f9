//! What one step of a call would destroy.

use std::path::PathBuf;

use crate::model::effect::Repo;
use crate::model::limits::Limit;
use crate::model::truth::Cause;

/// Build output and temporary files are never part of it.
#[derive(Default)]
pub struct Losses {
    pub files: Vec<Doomed>,
    /// What no copy of a file can bring back.
    pub history: Vec<History>,
    /// Every branch, tag and stash that goes, whether or not anything else holds its commits.
    pub refs: Vec<LostRef>,
    /// Set where a limit ended the count, so that there may be more.
    pub limit: Option<Limit>,
    /// Set where anything else kept a question from being answered.
    pub doubt: Option<Cause>,
}

/// A file on disk whose content the step leaves in no file.
pub struct Doomed {
    pub path: PathBuf,
    /// `None` where git holds the content, or there is none.
    pub only_copy: Option<OnlyCopy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OnlyCopy {
    Edited,
    Untracked,
    OutsideGit,
    /// Git could not be asked. [`Losses::doubt`] says why.
    Unchecked,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LostRef {
    pub repo: Repo,
    /// The full name, which is `refs/stash` for every stash.
    pub name: String,
    /// The id of the object that it leads to.
    pub commit: String,
}

impl LostRef {
    /// Stands for the ref among the files that a finding is about.
    pub fn path(&self) -> PathBuf {
        self.repo.git_dir.join(&self.name)
    }
}

pub enum History {
    /// By their positions. `all_on_disk` says that each is among [`Losses::refs`], as none that the call made is.
    Stashes {
        positions: Vec<usize>,
        all_on_disk: bool,
    },
    /// Stashes that the call has popped, and whose changes go with the files.
    Popped(Vec<usize>),
    /// A branch or a tag, by its full name.
    Ref {
        name: String,
        commits: usize,
    },
    /// A worktree that has commits on no branch.
    Detached {
        top: PathBuf,
        commits: usize,
    },
    Repository {
        git_dir: PathBuf,
        commits: usize,
        stashes: usize,
    },
    Reflogs {
        commits: usize,
    },
    /// Every commit of the repository with this top is replaced.
    Rewritten(PathBuf),
    /// A version of this file that only the index has.
    Staged(PathBuf),
    /// A file of git's own that nothing can make again.
    GitFile(PathBuf),
}
