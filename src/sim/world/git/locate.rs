//! Finds the repository of a folder or a file, opens it, and keeps what the call changes in it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::changes::{RepoChanges, Saving};
use super::opened::Opened;
use super::store::{Checkout, ConfigFiles, Operation};
use crate::model::effect::Repo;
use crate::model::truth::Cause;
use crate::model::value::Value;
use crate::sim::world::disk::World;
use crate::sim::world::kind::Kind;
use crate::sim::world::view::{Links, View};

/// Where the hook's own environment says that the user's settings are.
pub(super) fn inherited_config_files() -> ConfigFiles {
    ConfigFiles::of(|name| std::env::var_os(name).filter(|value| !value.is_empty()).map(Value::from_path))
}

impl World {
    /// The repository that holds a path on disk, and the path from its top.
    pub fn repo_of<'a>(&self, path: &'a Path) -> Option<(Repo, &'a Path)> {
        let repo = self.untouched().repo_at(self.checkout_top(path.parent()?)?)?;
        let relative = path.strip_prefix(&repo.top).ok()?;
        Some((repo, relative))
    }

    pub(in crate::sim::world) fn checkout(&self, repo: &Repo) -> Rc<Opened> {
        if let Some(open) = self.checkouts.0.borrow().get(repo) {
            return open.clone();
        }
        let open =
            Rc::new(Opened::from(Checkout::open(&repo.git_dir, &repo.top, inherited_config_files(), &self.budget)));
        self.checkouts.0.borrow_mut().insert(repo.clone(), open.clone());
        open
    }

    /// The first part of a repository that cannot be read, of all that monban may need.
    pub fn repository_fault(&self, repo: &Repo) -> Option<Cause> {
        let checkout = self.checkout(repo);
        let read_all =
            || checkout.check_form().and(checkout.refs.under("refs/").map(drop)).and(checkout.staged().map(drop));
        read_all().err()
    }
}

impl View<'_> {
    /// The repository that git would find from a resolved folder.
    pub fn find_repo(&self, folder: &Path) -> Option<Repo> {
        folder
            .ancestors()
            .find_map(|folder| self.repo_at(folder).or_else(|| self.is_git_dir(folder).then(|| self.repo_in(folder))))
    }

    pub(in crate::sim::world) fn is_git_dir(&self, folder: &Path) -> bool {
        self.kind(&folder.join("HEAD")).is_some() && self.is_folder(&folder.join("objects"))
    }

    /// The repository whose git folder this is.
    pub fn repo_in(&self, git_dir: &Path) -> Repo {
        let top = if git_dir.ends_with(".git") { git_dir.parent().unwrap_or(git_dir) } else { git_dir };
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

    /// The repository that holds a path at this moment, and the path from its top.
    pub fn repo_of<'a>(&self, path: &'a Path) -> Option<(Repo, &'a Path)> {
        let repo = path.ancestors().skip(1).find_map(|folder| self.repo_at(folder))?;
        let relative = path.strip_prefix(&repo.top).ok()?;
        Some((repo, relative))
    }

    /// The checkout on disk that answers for `repo`, which the call may have moved, copied or linked to.
    /// One that the call has made reads as empty.
    pub(in crate::sim::world) fn checkout(&self, repo: &Repo) -> Rc<Opened> {
        let shared = self.overlay.repos.get(&repo.git_dir).and_then(|changes| changes.worktree_of.as_ref());
        // No git folder has a folder of this name, and `.git` is never a tracked file's.
        let git_dir = self.original(shared.unwrap_or(&repo.git_dir)).unwrap_or_else(|| repo.git_dir.join(".git"));
        self.world.checkout(&Repo { git_dir, top: self.original(&repo.top).unwrap_or_else(|| repo.top.clone()) })
    }

    /// Whether the repository's settings or HEAD cannot be read.
    pub fn is_unreadable(&self, repo: &Repo) -> bool {
        self.checkout(repo).check_form().is_err()
    }

    /// The folders of the repository's linked worktrees.
    pub fn worktrees(&self, repo: &Repo) -> Vec<PathBuf> {
        self.checkout(repo).worktrees().into_iter().skip(1).map(|(_, top)| top).collect()
    }

    /// The submodules that are checked out, each with its folder from the top of `repo`.
    pub fn submodules(&self, repo: &Repo) -> Vec<(PathBuf, Repo)> {
        let folders = self.checkout(repo).submodules().into_iter();
        folders.filter_map(|folder| self.repo_at(&repo.top.join(&folder)).map(|inner| (folder, inner))).collect()
    }

    pub fn is_in(&self, repo: &Repo, operation: Operation) -> bool {
        self.checkout(repo).is_in(operation)
    }

    /// Whether any [`Operation`] has stopped half-way.
    pub fn is_merging(&self, repo: &Repo) -> bool {
        self.checkout(repo).is_merging()
    }

    pub fn repo_changes(&self, repo: &Repo) -> RepoChanges {
        self.overlay.repos.get(&repo.git_dir).cloned().unwrap_or_default()
    }

    pub fn change_repo(&mut self, repo: &Repo, change: impl FnOnce(&mut RepoChanges)) {
        let mut changes = self.repo_changes(repo);
        change(&mut changes);
        self.overlay.repos.insert_mut(repo.git_dir.clone(), changes);
    }

    pub(super) fn savings(&self, repo: &Repo) -> impl Iterator<Item = &Saving> + use<'_> {
        self.overlay.repos.get(&repo.git_dir).into_iter().flat_map(|changes| &changes.savings)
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
