//! A repository's HEAD and refs at one moment of the call.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::Head;
use super::opened::RefPlan;
use super::store::Pointer;
use crate::model::effect::Repo;
use crate::model::truth::Cause;
use crate::model::value::Value;
use crate::sim::world::disk::World;
use crate::sim::world::view::View;

impl World {
    /// The object that each ref leads to, by the ref's full name. Empty where the refs cannot be read.
    pub fn ref_tips(&self, repo: &Repo) -> BTreeMap<String, String> {
        let refs = self.checkout(repo).refs.under("refs/").unwrap_or_default();
        refs.into_iter().map(|(name, id)| (name, id.to_string())).collect()
    }
}

impl View<'_> {
    pub fn head(&self, repo: &Repo) -> Head {
        let on_disk = || {
            Some(match self.checkout(repo).refs.pointer("HEAD").ok()?? {
                Pointer::Symbolic(name) => Head::Branch(name.strip_prefix("refs/heads/")?.into()),
                Pointer::Object(_) => Head::Detached,
            })
        };
        self.repo_changes(repo).head.or_else(on_disk).unwrap_or_else(|| Head::Branch(Value::unknown("HEAD")))
    }

    /// What `git switch -` returns to.
    pub fn previous_head(&self, repo: &Repo) -> Head {
        let from_reflog = || {
            let log = self.checkout(repo).refs.log("HEAD").ok()?;
            let moved = log.iter().find_map(|(_, message)| message.strip_prefix("checkout: moving from "))?;
            let (name, _) = moved.split_once(" to ")?;
            Some(if self.has_ref(repo, &format!("refs/heads/{name}")) {
                Head::Branch(name.into())
            } else {
                Head::Detached
            })
        };
        self.repo_changes(repo).previous.or_else(from_reflog).unwrap_or_else(|| self.head(repo))
    }

    /// Whether a ref is known to exist.
    pub fn has_ref(&self, repo: &Repo, name: &str) -> bool {
        let on_disk = || matches!(self.checkout(repo).refs.pointer(name), Ok(Some(_)));
        self.repo_changes(repo).refs.get(name).copied().unwrap_or_else(on_disk)
    }

    /// The rest of the name of each ref that starts with `prefix`.
    pub fn refs_under(&self, repo: &Repo, prefix: &str) -> Result<BTreeSet<String>, Cause> {
        let checkout = self.checkout(repo);
        let mut names: BTreeSet<_> = checkout.refs.under(prefix)?.into_keys().collect();
        for (name, &exists) in &self.repo_changes(repo).refs {
            checkout.entries.spend(1)?;
            let _ = if exists { names.insert(name.clone()) } else { names.remove(name) };
        }
        Ok(names.iter().filter_map(|name| name.strip_prefix(prefix)).map(str::to_owned).collect())
    }

    /// The full name that a symbolic ref such as `refs/remotes/origin/HEAD` points to.
    pub fn symbolic_ref(&self, repo: &Repo, name: &str) -> Option<Value> {
        match self.checkout(repo).refs.pointer(name).ok()?? {
            Pointer::Symbolic(target) => Some(target.into()),
            Pointer::Object(_) => None,
        }
    }

    /// The branch that a remote's HEAD named when it was cloned, or when `git remote set-head` last ran.
    /// `remote` is its name, its address, or the `owner/name` at the end of that.
    pub fn default_branch(&self, repo: &Repo, remote: &str) -> Option<String> {
        let of_name = |name: &str| {
            let prefix = format!("refs/remotes/{name}/");
            self.symbolic_ref(repo, &format!("{prefix}HEAD"))?.strip_prefix(&prefix).map(str::to_owned)
        };
        of_name(remote).or_else(|| {
            let urls = self.remote_urls(repo);
            let address = urls.iter().find(|(name, _)| name == remote).map_or(remote, |(_, url)| url);
            urls.iter().filter(|(_, url)| is_same_place(url, address)).find_map(|(name, _)| of_name(name))
        })
    }

    pub fn is_revision(&self, repo: &Repo, revision: &str) -> bool {
        matches!(self.checkout(repo).refs.resolve(revision), Ok(Some(_)))
    }

    /// Makes or moves a ref. With no `start`, it leads where HEAD does.
    pub fn make_ref(&mut self, repo: &Repo, name: &str, start: Option<&Value>) {
        self.note_kept(repo, name, start);
        if self.has_ref(repo, name) {
            self.change_plan(repo, |plan| _ = plan.reset.insert(name.to_owned()));
        }
        let is_new_at_head = start.is_none_or(|start| *start == "HEAD") && !self.has_ref(repo, name);
        self.change_repo(repo, |changes| {
            if !is_new_at_head || changes.head.is_some() {
                changes.placed.push_back_mut(name.to_owned());
            }
            changes.refs.insert_mut(name.to_owned(), true);
        });
    }

    /// Notes that a subcommand gives HEAD other commits.
    pub fn note_moved(&mut self, repo: &Repo, subcommand: &str) {
        self.change_repo(repo, |changes| changes.moved_by = Some(subcommand.to_owned()));
    }

    /// Notes that HEAD, with its branch, is set to a commit that may lie behind it.
    pub fn note_reset(&mut self, repo: &Repo) {
        let name = match self.head(repo) {
            Head::Branch(name) => format!("refs/heads/{name}"),
            Head::Detached => "HEAD".to_owned(),
        };
        self.change_plan(repo, |plan| _ = plan.reset.insert(name));
        self.change_repo(repo, |changes| changes.has_rewound = true);
        self.note_moved(repo, "reset");
    }

    /// Notes that the ref `keeper` will hold the commits of a revision, or what they change.
    pub fn note_kept(&self, repo: &Repo, keeper: &str, revision: Option<&Value>) {
        let revision = match (revision.filter(|revision| **revision != "HEAD"), self.repo_changes(repo).head) {
            (Some(revision), _) => revision.to_string(),
            (None, Some(Head::Branch(name))) => format!("refs/heads/{name}"),
            (None, _) => "HEAD".to_owned(),
        };
        self.change_plan(repo, |plan| _ = plan.kept.entry(keeper.to_owned()).or_default().insert(revision));
    }

    /// Notes that a ref will hold nothing.
    pub fn note_deleted(&self, repo: &Repo, name: &str) {
        self.change_plan(repo, |plan| {
            plan.kept.remove(name);
            plan.deleted.insert(name.to_owned());
        });
    }

    pub fn delete_ref(&mut self, repo: &Repo, name: &str) {
        self.note_deleted(repo, name);
        self.change_repo(repo, |changes| changes.refs.insert_mut(name.to_owned(), false));
    }

    /// Notes that git will forget each linked worktree whose folder is gone by now.
    pub fn note_pruned_worktrees(&self, repo: &Repo) {
        let mut linked = self.checkout(repo).worktrees().split_off(1);
        linked.retain(|(_, top)| self.kind(&self.world.real(top).join(".git")).is_none());
        self.change_plan(repo, |plan| plan.removed_worktrees.extend(linked.into_iter().map(|(git_dir, _)| git_dir)));
    }

    pub fn note_expired_reflogs(&self, repo: &Repo) {
        self.change_plan(repo, |plan| plan.expires_reflogs = true);
    }

    fn change_plan(&self, repo: &Repo, change: impl FnOnce(&mut RefPlan)) {
        let checkout = self.checkout(repo);
        let mut plan = checkout.ref_plan.borrow_mut();
        change(&mut plan);
        plan.unheld = None;
    }
}

/// One repository has an address for each protocol, and all end in the same two names.
fn is_same_place(one: &str, other: &str) -> bool {
    fn ending(url: &str) -> Vec<&str> {
        url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).take(2).collect()
    }
    ending(one) == ending(other)
}
