//! The commits and stashes that only one place holds.

use std::path::Path;

use git2::{Oid, Revwalk};

use super::{Checkout, Saving};
use crate::model::effect::Repo;
use crate::sim::world::View;

/// Counting further would not change anybody's mind.
const COMMITS_COUNTED: usize = 1000;

/// One entry of the stash list at some moment of the call.
#[derive(Clone, Copy)]
struct Stash {
    /// `None` for one that the call made.
    commit: Option<Oid>,
    is_applied: bool,
}

impl Checkout {
    fn count(&self, choose: impl FnOnce(&mut Revwalk) -> Result<(), git2::Error>) -> usize {
        let Ok(mut commits) = self.repository.revwalk() else { return 0 };
        choose(&mut commits).map_or(0, |()| commits.flatten().take(COMMITS_COUNTED).count())
    }

    fn logged(&self, reference: &str) -> Vec<Oid> {
        let exists = self.repository.reference_has_log(reference) == Ok(true);
        let log = exists.then(|| self.repository.reflog(reference).ok()).flatten();
        log.iter().flat_map(git2::Reflog::iter).map(|entry| entry.id_new()).collect()
    }

    /// Whether every file that a stash changes is on disk, or in the last commit, just as the stash has it.
    fn has_all_of(&self, top: &Path, stash: Oid) -> bool {
        let [saved, base, untracked] = ["", "^1", "^3"].map(|parent| self.tree(&format!("{stash}{parent}")));
        let is_there = |file: git2::DiffFile| {
            let has = |relative| {
                self.hash(&top.join(relative)) == Some(file.id()) || self.committed(relative) == Some(file.id())
            };
            !file.exists() || file.path().is_some_and(has)
        };
        [(base, saved), (None, untracked)].iter().all(|(old, new)| {
            let diff = self.repository.diff_tree_to_tree(old.as_ref(), new.as_ref(), None);
            diff.is_ok_and(|diff| diff.deltas().all(|delta| is_there(delta.new_file())))
        })
    }
}

impl View<'_> {
    /// The commits of local branches that no remote is known to have.
    pub(in crate::sim::world) fn unpushed_commits(&self, repo: &Repo) -> usize {
        let Some(checkout) = self.checkout(repo) else { return 0 };
        checkout.count(|commits| {
            // An unborn HEAD has nothing to add.
            let _ = commits.push_head();
            commits.push_glob("refs/heads/*")?;
            commits.hide_glob("refs/remotes/*")
        })
    }

    /// The commits that neither another ref nor a reflog would hold once this branch is gone.
    pub(in crate::sim::world) fn commits_only_on(&self, repo: &Repo, branch: &str) -> usize {
        let (Some(checkout), name) = (self.checkout(repo), format!("refs/heads/{branch}")) else { return 0 };
        let (Ok(tip), visited) = (checkout.repository.refname_to_id(&name), checkout.logged("HEAD")) else { return 0 };
        let made = self.repo_changes(repo).refs;
        // A ref that the call has just made may well be there to keep these commits.
        if visited.contains(&tip) || made.iter().any(|(other, &exists)| exists && *other != name) {
            return 0;
        }
        let others = self.refs_under(repo, "refs/").into_iter().map(|rest| format!("refs/{rest}"));
        checkout.count(|commits| {
            // A tag of a blob, or a pruned entry of the log, holds no commit.
            others.filter(|other| *other != name).for_each(|other| drop(commits.hide_ref(&other)));
            visited.iter().for_each(|&commit| drop(commits.hide(commit)));
            commits.push(tip)
        })
    }

    /// The commits that HEAD has been on and that no ref holds, or will if the call has moved a branch.
    pub(in crate::sim::world) fn commits_only_in_reflog(&self, repo: &Repo) -> usize {
        let Some(checkout) = self.checkout(repo) else { return 0 };
        checkout.count(|commits| {
            checkout.logged("HEAD").into_iter().for_each(|commit| drop(commits.push(commit)));
            commits.hide_glob(if self.repo_changes(repo).has_rewound { "refs/remotes/*" } else { "refs/*" })
        })
    }

    fn stashes(&self, repo: &Repo) -> Vec<Stash> {
        let on_disk = self.checkout(repo).map(|checkout| checkout.logged("refs/stash")).unwrap_or_default();
        let mut stashes: Vec<_> =
            on_disk.into_iter().map(|commit| Stash { commit: Some(commit), is_applied: false }).collect();
        for saving in &self.repo_changes(repo).savings {
            match *saving {
                Saving::Stash(_) => stashes.insert(0, Stash { commit: None, is_applied: false }),
                Saving::ApplyStash(position) => {
                    stashes.iter_mut().skip(position).take(1).for_each(|stash| stash.is_applied = true)
                }
                Saving::DropStash(position) if position < stashes.len() => drop(stashes.remove(position)),
                _ => {}
            }
        }
        stashes
    }

    pub fn stash_count(&self, repo: &Repo) -> usize {
        self.stashes(repo).len()
    }

    /// The positions of the stashes whose changes are nowhere else, of one or of all.
    pub(in crate::sim::world) fn unapplied_stashes(&self, repo: &Repo, only: Option<usize>) -> Vec<usize> {
        let is_on_disk = |commit| self.checkout(repo).is_some_and(|checkout| checkout.has_all_of(&repo.top, commit));
        let chosen = self
            .stashes(repo)
            .into_iter()
            .enumerate()
            .filter(|(position, _)| only.is_none_or(|only| only == *position));
        chosen
            .filter(|(_, stash)| !stash.is_applied && !stash.commit.is_some_and(is_on_disk))
            .map(|(position, _)| position)
            .collect()
    }
}
