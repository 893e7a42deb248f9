//! The commits that only one place holds.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use git2::{ObjectType, Oid};

use super::opened::Opened;
use super::store::{Pointer, Unheld};
use crate::model::effect::Repo;
use crate::model::truth::Cause;
use crate::sim::world::disk::World;
use crate::sim::world::view::View;

/// The branches on which a squashed commit is looked for, besides the one that is checked out.
const USUAL_TARGETS: [&str; 7] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/remotes/upstream/HEAD",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/develop",
];

impl Opened {
    fn commits_of(&self, objects: impl IntoIterator<Item = Oid>) -> Result<Vec<Oid>, Cause> {
        objects.into_iter().filter_map(|id| self.objects.peel(id, ObjectType::Commit).transpose()).collect()
    }

    /// Passes over an object that cannot be read, such as one that a reflog names and git has pruned.
    fn readable_commits_of(&self, objects: impl IntoIterator<Item = Oid>) -> Result<Vec<Oid>, Cause> {
        let peeled = objects.into_iter().filter_map(|id| self.objects.peel(id, ObjectType::Commit).transpose());
        peeled.filter(|commit| matches!(commit, Ok(_) | Err(Cause::Limit(_)))).collect()
    }

    /// Whether a ref will still hold what it holds on disk, once the call is over.
    fn keeps_its_commits(&self, name: &str) -> Result<bool, Cause> {
        let plan = self.ref_plan.borrow();
        let follows_reset =
            matches!(self.refs.pointer(name)?, Some(Pointer::Symbolic(other)) if plan.reset.contains(&other));
        Ok(!plan.deleted.contains(name) && !plan.reset.contains(name) && !follows_reset)
    }

    pub(super) fn logged(&self, name: &str) -> Result<Vec<Oid>, Cause> {
        Ok(self.refs.log(name)?.into_iter().map(|(id, _)| id).collect())
    }

    /// What the refs that pass `stays` lead to.
    pub(super) fn tips(&self, stays: impl Fn(&str) -> bool) -> Result<HashSet<Oid>, Cause> {
        // A remote's HEAD only names one of its branches.
        let is_own = |name: &str| !(name.starts_with("refs/remotes/") && name.ends_with("/HEAD"));
        Ok(self
            .refs
            .under("refs/")?
            .into_iter()
            .filter(|(name, _)| is_own(name) && stays(name))
            .map(|(_, id)| id)
            .collect())
    }

    pub(super) fn count_unheld(&self, doomed: &[Oid], held: &HashSet<Oid>) -> Result<usize, Cause> {
        Ok(self.unheld(doomed, held)?.behind(doomed).0)
    }
}

impl World {
    /// For each of `tips`, the nearest commits behind it that the refs which pass `stays` hold. One walk finds them all.
    /// A tip that is damaged, or that comes after the limit, is left out.
    pub fn bases(
        &self,
        repo: &Repo,
        tips: &[Oid],
        stays: impl Fn(&str) -> bool,
    ) -> Result<HashMap<Oid, Vec<Oid>>, Cause> {
        let (checkout, mut commits) = (self.checkout(repo), HashMap::new());
        for &tip in tips {
            commits.extend(checkout.readable_commits_of([tip])?.pop().map(|commit| (tip, commit)));
        }
        let unheld = checkout.unheld(&Vec::from_iter(commits.values().copied()), &checkout.tips(stays)?)?;
        Ok(tips.iter().filter_map(|tip| Some((*tip, unheld.bases(*commits.get(tip)?, &checkout.commits)?))).collect())
    }
}

impl View<'_> {
    /// The commits of local branches that no remote is known to have.
    pub(in crate::sim::world) fn unpushed_commits(&self, repo: &Repo) -> Result<usize, Cause> {
        let checkout = self.checkout(repo);
        let local: Vec<_> =
            checkout.refs.under("refs/heads/")?.into_values().chain(checkout.refs.target("HEAD")?).collect();
        checkout.count_unheld(&local, &checkout.tips(|name| name.starts_with("refs/remotes/"))?)
    }

    /// The object that a ref led to before the call.
    pub(in crate::sim::world) fn tip_of(&self, repo: &Repo, name: &str) -> Result<Option<Oid>, Cause> {
        self.checkout(repo).refs.target(name)
    }

    /// The commits that no ref or reflog would hold once the call has deleted this ref, and any others that it does.
    /// Those of a branch whose changes were squashed or rebased into another do not count.
    pub(in crate::sim::world) fn commits_only_on(&self, repo: &Repo, name: &str) -> Result<usize, Cause> {
        let checkout = self.checkout(repo);
        let [tip] = checkout.commits_of(checkout.refs.target(name)?)?[..] else { return Ok(0) };
        let (commits, bases) = self.unheld_after_call(repo)?.behind(&[tip]);
        if commits == 0 || !name.starts_with("refs/heads/") {
            return Ok(commits);
        }
        let mut targets = Vec::new();
        for target in ["HEAD"].into_iter().chain(USUAL_TARGETS) {
            if checkout.keeps_its_commits(target)? {
                targets.extend(checkout.refs.target(target)?.filter(|id| *id != tip && !targets.contains(id)));
            }
        }
        // A branch into which its target was merged starts from several commits. The latest is the one to compare with.
        let time = |id: &Oid| Some(checkout.objects.database().ok()?.find_commit(*id).ok()?.time().seconds());
        let latest = bases.iter().filter_map(time).max();
        for base in bases.iter().filter(|base| time(base) == latest) {
            for &target in &targets {
                if checkout.has_landed(*base, tip, target)? {
                    return Ok(0);
                }
            }
        }
        Ok(commits)
    }

    fn unheld_after_call(&self, repo: &Repo) -> Result<Rc<Unheld>, Cause> {
        let checkout = self.checkout(repo);
        if let Some(known) = checkout.ref_plan.borrow().unheld.clone() {
            return known;
        }
        let walk = || {
            let plan = checkout.ref_plan.borrow();
            let mut held = checkout.tips(|name| !plan.deleted.contains(name))?;
            held.extend(self.held_by_heads(repo, !plan.expires_reflogs, &plan.removed_worktrees)?);
            for revision in plan.kept.values().flatten() {
                held.extend(checkout.refs.resolve(revision)?);
            }
            let mut doomed = Vec::new();
            for name in &plan.deleted {
                doomed.extend(checkout.refs.target(name)?.filter(|tip| !held.contains(tip)));
            }
            checkout.unheld(&checkout.commits_of(doomed)?, &held).map(Rc::new)
        };
        let unheld = walk();
        checkout.ref_plan.borrow_mut().unheld = Some(unheld.clone());
        unheld
    }

    /// What each worktree has checked out without a branch, and with `logs` all that it has ever been on.
    fn held_by_heads(&self, repo: &Repo, logs: bool, except: &BTreeSet<PathBuf>) -> Result<Vec<Oid>, Cause> {
        let mut held = Vec::new();
        for (git_dir, top) in self.checkout(repo).worktrees() {
            if !except.contains(&git_dir) {
                let worktree = self.world.checkout(&Repo { git_dir, top });
                if let Some(Pointer::Object(detached)) = worktree.refs.pointer("HEAD")? {
                    held.push(detached);
                }
                held.extend(if logs { worktree.logged("HEAD")? } else { Vec::new() });
            }
        }
        Ok(held)
    }

    /// The commits that only a linked worktree's own HEAD holds.
    pub(in crate::sim::world) fn commits_only_in_worktree(&self, repo: &Repo) -> Result<usize, Cause> {
        let checkout = self.checkout(repo);
        let Some(Pointer::Object(detached)) = checkout.refs.pointer("HEAD")? else { return Ok(0) };
        let mut held = checkout.tips(|_| true)?;
        held.extend(self.held_by_heads(repo, true, &BTreeSet::from([checkout.git_dir.clone()]))?);
        checkout.count_unheld(&[detached], &held)
    }

    /// The commits that HEAD has been on and that no ref holds, or will if the call has moved a branch.
    pub(in crate::sim::world) fn commits_only_in_reflog(&self, repo: &Repo) -> Result<usize, Cause> {
        let (checkout, changes) = (self.checkout(repo), self.repo_changes(repo));
        let is_in_doubt = |name: &str| changes.has_rewound && name.starts_with("refs/heads/");
        let mut held = checkout.tips(|name| changes.refs.get(name) != Some(&false) && !is_in_doubt(name))?;
        held.extend(self.held_by_heads(repo, false, &BTreeSet::new())?);
        let visited: HashSet<_> = checkout.logged("HEAD")?.into_iter().filter(|id| !held.contains(id)).collect();
        checkout.count_unheld(&checkout.readable_commits_of(visited)?, &held)
    }
}
