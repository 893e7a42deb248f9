//! Whether a branch's changes have reached another branch in other commits, as after a squash or rebase merge.

use git2::{DiffOptions, ObjectType, Oid, Patch};

use super::checkout::Checkout;
use super::objects::Difference;
use crate::model::truth::Cause;

/// How far back on the other branch a squashed commit is looked for.
const COMMITS_SEARCHED: usize = 1000;

impl Checkout {
    /// Whether each change from `base` to `tip` was made on the way from `base` to `target` too.
    pub fn has_landed(&self, base: Oid, tip: Oid, target: Oid) -> Result<bool, Cause> {
        let tree = |commit| self.objects.peel(commit, ObjectType::Tree);
        let mut missing = self.objects.differences(tree(base)?, tree(tip)?)?;
        // Commits that change nothing in all were not merged by anybody.
        if missing.is_empty() {
            return Ok(false);
        }
        let database = self.objects.database()?;
        let find = |id| database.find_commit(id).map_err(|_| self.objects.fault());
        let (mut commit, started) = (find(target)?, find(base)?.time().seconds());
        for _ in 0..COMMITS_SEARCHED {
            let parent = commit.parent(0).ok();
            let (Some(parent), false) = (parent, commit.id() == base || commit.time().seconds() < started) else {
                break;
            };
            self.commits.spend(1)?;
            let mut still_missing = Vec::new();
            for change in missing {
                let at = |commit: &git2::Commit| self.objects.at(Some(commit.tree_id()), &change.path);
                let after = at(&commit)?;
                if after != change.new && !self.is_same_edit(&change, at(&parent)?, after) {
                    still_missing.push(change);
                }
            }
            if still_missing.is_empty() {
                return Ok(true);
            }
            (missing, commit) = (still_missing, parent);
        }
        Ok(false)
    }

    /// Where both branches changed a file, the merged file is neither's, but it got the same lines.
    fn is_same_edit(&self, change: &Difference, before: Option<Oid>, after: Option<Oid>) -> bool {
        let edit = |old, new| {
            let (old, new) = (self.objects.text(old)?, self.objects.text(new)?);
            let mut patch =
                Patch::from_buffers(&old, None, &new, None, Some(DiffOptions::new().context_lines(0))).ok()?;
            let mut lines = Vec::new();
            let mut note = |_: git2::DiffDelta, _: Option<git2::DiffHunk>, line: git2::DiffLine| {
                if matches!(line.origin(), '+' | '-') {
                    lines.push((line.origin(), line.content().to_vec()));
                }
                true
            };
            patch.print(&mut note).ok()?;
            Some(lines).filter(|lines| !lines.is_empty())
        };
        before != after && edit(before, after).is_some_and(|landed| edit(change.old, change.new) == Some(landed))
    }
}
