//! The stashes that a repository has, and what each holds.

use std::rc::Rc;

use git2::Oid;

use super::checkout::{Checkout, StashTrees};
use super::objects::Difference;
use crate::model::truth::Cause;

impl Checkout {
    /// The latest first.
    pub fn stash_trees(&self) -> Result<Rc<[StashTrees]>, Cause> {
        let trees = |commit: Oid| {
            self.commits.spend(1)?;
            let stash = self.objects.database()?.find_commit(commit).map_err(|_| self.objects.fault())?;
            let [base, untracked] = [0, 2].map(|parent| stash.parent(parent).ok().map(|parent| parent.tree_id()));
            Ok(StashTrees { commit, base, saved: Some(stash.tree_id()), untracked })
        };
        let read = || {
            let mut commits: Vec<_> = self.refs.log("refs/stash")?.into_iter().map(|(commit, _)| commit).collect();
            if commits.is_empty() {
                commits.extend(self.refs.target("refs/stash")?);
            }
            commits.into_iter().map(trees).collect()
        };
        self.stashes.get_or_init(read).clone()
    }

    /// The files that applying a stash would change or make.
    pub fn stashed_files(&self, stash: &StashTrees) -> Result<Vec<Difference>, Cause> {
        let mut files = self.objects.differences(stash.base, stash.saved)?;
        files.extend(self.objects.differences(None, stash.untracked)?);
        Ok(files)
    }
}
