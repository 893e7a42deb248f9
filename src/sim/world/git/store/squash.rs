//! Whether a branch's changes have reached another branch in other commits, as after a squash or rebase merge.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::rc::Rc;

use git2::{DiffOptions, ObjectType, Oid, Patch};

use super::checkout::{Checkout, CommitChanges};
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
        if missing.is_empty() || base == target {
            return Ok(false);
        }
        let latest = tree(target)?;
        missing.retain(|change| self.objects.at(latest, &change.path) != Ok(change.new));
        let started = self.objects.database()?.find_commit(base).map_err(|_| self.objects.fault())?.time().seconds();
        let mut next = Some(target);
        for _ in 0..COMMITS_SEARCHED {
            let Some(id) = next.filter(|id| *id != base && !missing.is_empty()) else { break };
            let commit = self.changes_of(id)?;
            if commit.time < started {
                break;
            }
            self.entries.spend(missing.len())?;
            missing.retain(|change| {
                let edit = commit.files.get(change.path.as_os_str());
                !edit.is_some_and(|&(before, after)| after == change.new || self.is_same_edit(change, before, after))
            });
            next = commit.parent;
        }
        Ok(missing.is_empty())
    }

    /// Each commit is read once, however many branches are looked for in it.
    fn changes_of(&self, id: Oid) -> Result<Rc<CommitChanges>, Cause> {
        if let Some(known) = self.commit_changes.borrow().get(&id) {
            return Ok(known.clone());
        }
        self.commits.spend(1)?;
        let commit = self.objects.database()?.find_commit(id).map_err(|_| self.objects.fault())?;
        let (parent, mut files) = (commit.parent(0).ok(), BTreeMap::new());
        if let Some(parent) = &parent {
            let differences = self.objects.differences(Some(parent.tree_id()), Some(commit.tree_id()))?;
            files.extend(differences.into_iter().map(|file| (OsString::from(file.path), (file.old, file.new))));
        }
        let changes =
            Rc::new(CommitChanges { time: commit.time().seconds(), parent: parent.map(|parent| parent.id()), files });
        self.commit_changes.borrow_mut().insert(id, changes.clone());
        Ok(changes)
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
