//! The team's policy for a branch that is older than the policy file. It is read from the default branch, so that
//! switching to such a branch does not drop the rules.

use std::path::Path;

use git2::{Commit, Reference};

use super::read::POLICY_BYTES;
use crate::platform::places::PROJECT_POLICY;
use crate::platform::repository;
use crate::state::Store;
use crate::state::team_policies::{Lookup, TeamPolicy};

const DEFAULT_BRANCHES: [&str; 5] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
];

/// Opening a repository costs more than a whole harmless call, so the store is asked first.
/// The flag says that the answer is new, and worth storing.
pub fn look_up(checkout: &Path, store: &Store) -> (Lookup, bool) {
    // Only a switch or a fetch can change the answer, and each rewrites one of these files.
    let changed = |name| checkout.join(".git").join(name).metadata().and_then(|file| file.modified()).ok();
    let stamp = format!("{:?}", ["HEAD", "FETCH_HEAD"].map(changed));
    match store.team_policies().get(checkout) {
        Some(known) if known.stamp == stamp => (known, false),
        _ => (Lookup { stamp, found: read(checkout) }, true),
    }
}

fn read(checkout: &Path) -> Option<TeamPolicy> {
    let repository = repository::open(&checkout.join(".git"))?;
    let policy_in = |commit: &Commit| Some(commit.tree().ok()?.get_name(PROJECT_POLICY)?.id());
    let with_policy = |reference: Reference| {
        let commit = reference.peel_to_commit().ok()?;
        let branch = String::from_utf8_lossy(reference.resolve().ok()?.shorthand_bytes()).into_owned();
        Some((branch, commit.id(), policy_in(&commit)?))
    };
    let (branch, tip, file) =
        DEFAULT_BRANCHES.iter().find_map(|name| with_policy(repository.find_reference(name).ok()?))?;
    // Somebody who deleted the file, here or on this branch, meant to.
    let head = repository.head().ok()?.peel_to_commit().ok()?;
    let fork = repository.merge_base(head.id(), tip).and_then(|fork| repository.find_commit(fork));
    if policy_in(&head).is_some() || fork.is_ok_and(|fork| policy_in(&fork).is_some()) {
        return None;
    }
    let blob = repository.find_blob(file).ok().filter(|blob| blob.size() <= POLICY_BYTES)?;
    Some(TeamPolicy { branch, text: String::from_utf8_lossy(blob.content()).into_owned() })
}
