//! Tells what a person has resolved in an unfinished merge from what git has put there and could make again.

use std::collections::BTreeSet;
use std::path::Path;

use git2::{ObjectType, Oid};

use super::attributes::with_plain_line_ends;
use super::checkout::{Checkout, read_file};
use crate::model::truth::Cause;

/// The tree in which git keeps its own result of a merge, conflict markers and all.
const AUTO_MERGE: &str = "AUTO_MERGE";
/// The commit that is being brought in, for each kind of operation.
const INCOMING: [&str; 4] = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"];

/// What git can be half-way through. Each command gives up only its own kind.
#[derive(Clone, Copy)]
pub enum Operation {
    Merge,
    /// A cherry-pick or a revert.
    Pick,
    /// A rebase or `git am`.
    Rebase,
}

impl Checkout {
    pub fn is_in(&self, operation: Operation) -> bool {
        let has_ref = |name| !matches!(self.refs.pointer(name), Ok(None));
        let has_folder = |name| self.git_dir.join(name).is_dir();
        match operation {
            Operation::Merge => has_ref("MERGE_HEAD"),
            Operation::Pick => has_ref("CHERRY_PICK_HEAD") || has_ref("REVERT_HEAD") || has_folder("sequencer"),
            // `REBASE_HEAD` can outlive its rebase.
            Operation::Rebase => has_folder("rebase-merge") || has_folder("rebase-apply"),
        }
    }

    pub fn is_merging(&self) -> bool {
        [Operation::Merge, Operation::Pick, Operation::Rebase].into_iter().any(|operation| self.is_in(operation))
    }

    /// Whether an unfinished merge has put this version of a file into the index.
    pub fn is_from_merge(&self, relative: &Path, id: Oid) -> bool {
        // `AUTO_MERGE` also outlives `git stash pop`, after which it is no copy to rely on.
        let trees = self.merge_trees.get_or_init(|| {
            if !self.is_merging() && !self.git_dir.join("SQUASH_MSG").exists() {
                return Vec::new();
            }
            [AUTO_MERGE].iter().chain(&INCOMING).filter_map(|name| self.tree(name).ok()?).collect()
        });
        trees.iter().any(|&tree| self.objects.at(Some(tree), relative) == Ok(Some(id)))
    }

    /// Whether a file in conflict is neither one of its sides nor as git left it.
    pub(super) fn has_hand_work(&self, relative: &Path) -> Result<bool, Cause> {
        let sides = self.index.named(relative)?;
        let Ok(content) = read_file(&self.top.join(relative)) else {
            return Ok(self.hash(&self.top.join(relative)).is_none_or(|id| sides.iter().all(|side| side.id != id)));
        };
        self.hashed_bytes.spend(content.len())?;
        let as_git_left_it = self.objects.at(self.tree(AUTO_MERGE)?, relative)?;
        let is_gits = |text: &[u8]| {
            let id = Oid::hash_object_ext(ObjectType::Blob, text, self.objects.format).ok();
            id == as_git_left_it || sides.iter().any(|side| Some(side.id) == id)
        };
        if is_gits(&content) || is_gits(&with_plain_line_ends(&content)) {
            return Ok(false);
        } else if as_git_left_it.is_some() {
            return Ok(true);
        }
        let side = |stage| self.objects.text(sides.iter().find(|side| side.stage == stage).map(|side| side.id));
        let (Some(base), Some(ours), Some(theirs)) = (side(1), side(2), side(3)) else { return Ok(true) };
        Ok(!is_unresolved(&content, &base, &ours, &theirs))
    }
}

/// For a git too old to keep its result: the markers are there, with all that either side added and nothing else.
fn is_unresolved(content: &[u8], base: &[u8], ours: &[u8], theirs: &[u8]) -> bool {
    fn lines(text: &[u8]) -> BTreeSet<&[u8]> {
        text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect()
    }
    let [content, base, ours, theirs] = [content, base, ours, theirs].map(lines);
    let is_marker =
        |line: &[u8]| [b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>"].iter().any(|mark| line.starts_with(*mark));
    content.iter().any(|line| line.starts_with(b"<<<<<<<"))
        && content.iter().all(|line| is_marker(line) || [&base, &ours, &theirs].iter().any(|side| side.contains(line)))
        && ours.union(&theirs).all(|line| base.contains(line) || content.contains(line))
}
