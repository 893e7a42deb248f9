//! Questions about repositories. One is opened only for a call that needs it, and is never written.

mod changes;
mod files;
mod history;
mod index;
mod listing;
mod refs;
mod remote_branch;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

pub use changes::{Head, RepoChanges, Saving};
pub use files::Holder;
use git2::{Config, Index, Oid, Repository, RepositoryOpenFlags};
pub use refs::config_key;
pub use remote_branch::RemoteBranch;

use super::{Kind, Links, View, World};
use crate::model::effect::{Pathspec, Repo};

/// An open repository, with the parts that are dear to load.
pub(super) struct Checkout {
    repository: Repository,
    index: OnceCell<Option<Index>>,
    config: OnceCell<Option<Config>>,
    head_tree: OnceCell<Option<Oid>>,
    index_written: OnceCell<Option<SystemTime>>,
    by_size: OnceCell<BTreeMap<u64, Vec<Oid>>>,
    staged: OnceCell<BTreeSet<PathBuf>>,
    edited: RefCell<Vec<(Pathspec, BTreeSet<PathBuf>)>>,
}

/// By git folder. `None` is one that cannot be opened.
#[derive(Default)]
pub(super) struct Checkouts(RefCell<BTreeMap<PathBuf, Option<Rc<Checkout>>>>);

impl Checkout {
    fn open(git_dir: &Path) -> Option<Self> {
        // libgit2 would wait for ever on a FIFO.
        let is_special = |name| git_dir.join(name).metadata().is_ok_and(|metadata| !metadata.is_file());
        if ["HEAD", "config", "index", "packed-refs", "info/exclude"].into_iter().any(is_special) {
            return None;
        }
        let flags = RepositoryOpenFlags::NO_SEARCH | RepositoryOpenFlags::NO_DOTGIT | RepositoryOpenFlags::FROM_ENV;
        let repository = Repository::open_ext(git_dir, flags, std::iter::empty::<&OsStr>()).ok()?;
        Some(Self {
            repository,
            index: OnceCell::new(),
            config: OnceCell::new(),
            head_tree: OnceCell::new(),
            index_written: OnceCell::new(),
            by_size: OnceCell::new(),
            staged: OnceCell::new(),
            edited: RefCell::default(),
        })
    }

    fn index(&self) -> Option<&Index> {
        self.index.get_or_init(|| self.repository.index().ok()).as_ref()
    }

    fn config(&self) -> Option<&Config> {
        self.config.get_or_init(|| self.repository.config().and_then(|mut config| config.snapshot()).ok()).as_ref()
    }
}

impl World {
    fn checkout(&self, git_dir: &Path) -> Option<Rc<Checkout>> {
        let mut open = self.checkouts.0.borrow_mut();
        open.entry(git_dir.to_owned()).or_insert_with(|| Checkout::open(git_dir).map(Rc::new)).clone()
    }

    /// The repository that holds a path on disk, and the path from its top.
    pub fn repo_of<'a>(&self, path: &'a Path) -> Option<(Repo, &'a Path)> {
        let repo = self.untouched().repo_at(self.checkout_top(path.parent()?)?)?;
        let relative = path.strip_prefix(&repo.top).ok()?;
        Some((repo, relative))
    }

    pub fn is_ignored(&self, path: &Path) -> bool {
        self.ignores(path, false)
    }

    /// `as_folder` is for a folder that may not exist yet.
    pub(super) fn ignores(&self, path: &Path, as_folder: bool) -> bool {
        let Some((repo, relative)) = self.repo_of(path) else { return false };
        let is_unsafe = |folder: &Path| self.kind(&self.real(&folder.join(".gitignore"))) == Some(Kind::Special);
        // libgit2 would wait for ever on a FIFO.
        if path.ancestors().take_while(|folder| folder.starts_with(&repo.top)).any(is_unsafe) {
            return false;
        }
        let relative = if as_folder { relative.join("") } else { relative.to_owned() };
        self.checkout(&repo.git_dir).is_some_and(|checkout| checkout.repository.is_path_ignored(relative) == Ok(true))
    }
}

impl View<'_> {
    /// The repository that git would find from a resolved folder.
    pub fn find_repo(&self, folder: &Path) -> Option<Repo> {
        folder.ancestors().find_map(|folder| {
            let is_bare = || self.kind(&folder.join("HEAD")).is_some() && self.is_folder(&folder.join("objects"));
            self.repo_at(folder).or_else(|| is_bare().then(|| self.repo_in(folder)))
        })
    }

    /// The repository whose git folder this is.
    pub fn repo_in(&self, git_dir: &Path) -> Repo {
        let top = git_dir.parent().filter(|_| git_dir.ends_with(".git")).unwrap_or(git_dir);
        Repo { git_dir: git_dir.to_owned(), top: top.to_owned() }
    }

    /// The repository whose top is exactly this folder.
    pub fn repo_at(&self, top: &Path) -> Option<Repo> {
        let marker = self.resolve(&top.join(".git"), Links::Follow);
        let git_dir = match self.kind(&marker)? {
            Kind::Folder => marker,
            _ => {
                let pointer = self.read(&marker)?;
                let named = pointer.derive(pointer.strip_prefix("gitdir:")?.trim()).to_path();
                self.resolve(&top.join(named), Links::Follow)
            }
        };
        Some(Repo { git_dir, top: top.to_owned() })
    }

    /// The repository on disk that answers for `repo`, which the call may have copied or linked to.
    fn checkout(&self, repo: &Repo) -> Option<Rc<Checkout>> {
        let shared = self.overlay.repos.get(&repo.git_dir).and_then(|changes| changes.worktree_of.as_ref());
        self.world.checkout(&self.original(shared.unwrap_or(&repo.git_dir))?)
    }

    /// Whether the repository is on disk, but corrupt or otherwise beyond libgit2.
    pub fn is_unreadable(&self, repo: &Repo) -> bool {
        self.original(&repo.git_dir).is_some() && self.checkout(repo).is_none_or(|checkout| checkout.config().is_none())
    }
}
