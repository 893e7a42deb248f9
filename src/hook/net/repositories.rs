//! Notes what a repository's refs and index hold, and finds what has gone from them since.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use git2::{Commit, Oid, Repository};

use super::likeness;
use super::listing::Listing;
use super::site::Site;
use crate::model::effect::Repo;
use crate::model::limits;
use crate::platform::{files, names, repository, stamp};
use crate::state::backups::checkpoint::{HeldRepository, HeldStaged, HeldStash};
use crate::state::backups::{STASH, SavedRef, Writer};

/// Each repository costs a few `stat` calls around every call.
const WATCHED_REPOSITORIES: usize = 8;
const WATCHED_BRANCH_FOLDERS: usize = 16;
/// Each branch that has changed costs a walk through the history.
const COMPARED_BRANCHES: usize = 200;
/// The entries of a reflog in which a commit is sought.
const REFLOG_ENTRIES: usize = 1000;

/// The repositories as they are now, and the paths whose stamps change when they do.
pub fn read_all(
    site: &Site,
    writer: &mut Writer,
    listing: &Listing,
    last: &[HeldRepository],
) -> (Vec<HeldRepository>, Vec<PathBuf>) {
    // `git init` shows here.
    let mut paths = BTreeSet::from([site.project.join(".git/HEAD")]);
    let read = |repo: &Repo| {
        let opened = repository::open(&repo.git_dir);
        let mut branches = site.world.ref_tips(repo);
        let remote = branches.iter().filter(|(name, _)| name.starts_with("refs/remotes/"));
        let pushed: BTreeSet<_> = remote.map(|(_, tip)| tip.clone()).collect();
        branches.retain(|name, _| name.starts_with("refs/heads/"));
        let common = opened.as_ref().map_or(&*repo.git_dir, Repository::commondir);
        let folders = BTreeSet::from_iter(branches.keys().filter_map(|name| Path::new(name).parent()));
        paths.extend(folders.into_iter().take(WATCHED_BRANCH_FOLDERS).map(|folder| common.join(folder)));
        paths.extend(["packed-refs", "refs/heads", "logs/refs/stash", "reftable"].map(|name| common.join(name)));
        paths.extend(["HEAD", "index"].map(|name| repo.git_dir.join(name)));
        HeldRepository {
            top: repo.top.clone(),
            git_dir: repo.git_dir.clone(),
            inode: repo.git_dir.metadata().map_or(0, |metadata| stamp::inode(&metadata)),
            head: opened.as_ref().and_then(|opened| opened.refname_to_id("HEAD").ok()).map(|id| id.to_string()),
            is_pushed: branches.values().all(|tip| pushed.contains(tip)),
            branches,
            stashes: opened.as_ref().map(stashes).unwrap_or_default(),
            staged: save_staged(site, writer, listing, repo, last),
        }
    };
    let held = listing.repos.iter().take(WATCHED_REPOSITORIES).map(read).collect();
    (held, paths.into_iter().collect())
}

/// Newest first.
pub fn stashes(repository: &Repository) -> Vec<HeldStash> {
    let Some(log) = repository::reflog(repository, STASH) else { return Vec::new() };
    let stash = |entry: git2::ReflogEntry| HeldStash {
        commit: entry.id_new().to_string(),
        message: String::from_utf8_lossy(entry.message_bytes().unwrap_or_default()).into_owned(),
    };
    log.iter().map(stash).collect()
}

fn save_staged(
    site: &Site,
    writer: &mut Writer,
    listing: &Listing,
    repo: &Repo,
    last: &[HeldRepository],
) -> Vec<HeldStaged> {
    let versions =
        listing.staged.iter().filter(|version| version.repo == *repo).take(site.caps.checkpoint_files as usize);
    let mut bytes_left = site.caps.for_call().0;
    let saved = versions.filter_map(|version| {
        let mut known = last.iter().flat_map(|held| &held.staged);
        if let Some(known) = known.find(|known| known.blob == version.id && known.path == version.path) {
            return Some(known.clone());
        }
        let secret = site.is_secret(&version.path);
        if secret && !site.caps.secrets {
            return None;
        }
        let content = site.world.blob(repo, &version.id)?;
        bytes_left = bytes_left.checked_sub(content.len() as u64)?;
        let mode = version.path.metadata().map_or(0o644, |metadata| files::mode(&metadata));
        let saved = writer.save_bytes(&content, mode, secret).ok()?;
        Some(HeldStaged { path: version.path.clone(), blob: version.id.clone(), saved, secret })
    });
    saved.collect()
}

/// Whether none of the commits that a repository had is there any more.
pub fn is_destroyed(before: &HeldRepository) -> bool {
    let has_none = match repository::open(&before.git_dir) {
        Some(opened) => before.head.iter().chain(before.branches.values()).all(|id| find_commit(&opened, id).is_none()),
        // One that merely cannot be read, as with a new extension in its settings, may well be whole.
        None => !before.git_dir.join("HEAD").is_file() || !has_objects(&before.git_dir),
    };
    before.head.is_some() && has_none
}

/// A worktree's objects are in the folder that its `commondir` names.
fn has_objects(git_dir: &Path) -> bool {
    git_dir.join("objects").is_dir() || git_dir.join("commondir").is_file()
}

pub fn find_commit<'r>(repository: &'r Repository, id: &str) -> Option<Commit<'r>> {
    repository.find_commit(repository::object_id(id)?).ok()
}

/// A branch that was deleted, or that no longer leads to its former commit.
pub struct BranchChange {
    pub name: String,
    pub was: String,
    pub now: Option<String>,
}

#[derive(Default)]
pub struct RefChanges {
    pub branches: Vec<BranchChange>,
    /// Each with whether it held work that is now nowhere else.
    pub deleted: Vec<(SavedRef, bool)>,
}

impl RefChanges {
    /// `mirror` may still have objects that the repository has lost.
    pub fn between(
        before: &HeldRepository,
        now: &HeldRepository,
        mirror: &LazyCell<Option<Repository>, impl FnOnce() -> Option<Repository>>,
        site: &Site,
        writer: &mut Writer,
    ) -> Self {
        let mut changes = Self::default();
        if before.branches == now.branches && before.stashes == now.stashes {
            return changes;
        }
        let Some(repository) = repository::open(&now.git_dir) else { return changes };
        let source =
            |id: &str| mirror.as_ref().filter(|mirror| find_commit(mirror, id).is_some()).unwrap_or(&repository);
        let tips = tips(&repository, |name| name != STASH);
        let mut save = |name: &str, commit: &String, message: &str| SavedRef {
            git_dir: now.git_dir.clone(),
            name: name.to_owned(),
            commit: commit.clone(),
            message: message.to_owned(),
            is_moved: now.branches.contains_key(name),
            pack: repository::object_id(commit)
                .and_then(|id| writer.save_commits(source(commit), &[(id, &tips)], site.caps.for_call().0).ok()?),
        };
        let changed = before.branches.iter().filter(|(name, was)| now.branches.get(*name) != Some(was));
        for (name, was) in changed.take(COMPARED_BRANCHES) {
            let tip = now.branches.get(name);
            let is_renamed = || now.branches.iter().any(|(new, tip)| tip == was && !before.branches.contains_key(new));
            if tip
                .map_or_else(is_renamed, |tip| leads_to(&repository, &Vec::from_iter(repository::object_id(tip)), was))
            {
                continue;
            }
            changes.branches.push(BranchChange { name: name.clone(), was: was.clone(), now: tip.cloned() });
            let holders = [tips.clone(), visited(&repository, "HEAD"), visited(&repository, name)];
            let is_lost = !holders.iter().any(|commits| leads_to(&repository, commits, was));
            let is_rewound = |tip: &String| {
                leads_to(&repository, &Vec::from_iter(repository::object_id(was)), tip)
                    && !leads_to(&repository, &tips, was)
            };
            if is_lost || tip.is_none_or(is_rewound) {
                changes.deleted.push((save(name, was, ""), is_lost));
            }
        }
        for stash in before.stashes.iter().filter(|stash| now.stashes.iter().all(|kept| kept.commit != stash.commit)) {
            if !leads_to(&repository, &tips, &stash.commit)
                && is_applied(source(&stash.commit), stash, now) != Some(true)
            {
                changes.deleted.push((save(STASH, &stash.commit, &stash.message), true));
            }
        }
        changes
    }
}

/// The commits of HEAD and of the refs that `counts` accepts.
pub fn tips(repository: &Repository, counts: impl Fn(&str) -> bool) -> Vec<Oid> {
    let all = repository.references().into_iter().flatten().flatten().chain(repository.head());
    let counted = all.filter(|reference| counts(&String::from_utf8_lossy(reference.name_bytes())));
    let tips = BTreeSet::from_iter(counted.filter_map(|reference| Some(reference.peel_to_commit().ok()?.id())));
    tips.into_iter().collect()
}

/// The commits at which a ref has lately been, newest first.
pub fn visited(repository: &Repository, name: &str) -> Vec<Oid> {
    let Some(log) = repository::reflog(repository, name) else { return Vec::new() };
    let mut commits: Vec<_> =
        log.iter().take(REFLOG_ENTRIES).flat_map(|entry| [entry.id_new(), entry.id_old()]).collect();
    commits.dedup();
    commits
}

fn leads_to(repository: &Repository, tips: &[Oid], commit: &str) -> bool {
    let check = || {
        let mut walk = repository.revwalk().ok()?;
        walk.push(repository::object_id(commit)?).ok()?;
        tips.iter().for_each(|&tip| _ = walk.hide(tip));
        Some(walk.next().is_none())
    };
    check() == Some(true)
}

/// Whether each change in a stash is in the files, or in a stash that is still there. A stash that was applied to
/// a later commit gives other content, so the words that it added are what is looked for.
fn is_applied(source: &Repository, stash: &HeldStash, now: &HeldRepository) -> Option<bool> {
    let commit = find_commit(source, &stash.commit)?;
    let (base, untracked) = (commit.parent(0).ok()?.tree().ok()?, commit.parent(2).ok());
    let current = repository::open(&now.git_dir)?;
    let stashed_again: Vec<_> = now.stashes.iter().filter_map(|kept| find_commit(&current, &kept.commit)).collect();
    let blob =
        |repository: &Repository, id| repository.find_blob(id).map(|blob| blob.content().to_vec()).unwrap_or_default();
    for (old, new) in [(Some(base), Some(commit.tree().ok()?)), (None, untracked.and_then(|commit| commit.tree().ok()))]
    {
        for change in source.diff_tree_to_tree(old.as_ref(), new.as_ref(), None).ok()?.deltas() {
            let relative = names::from_bytes(change.new_file().path_bytes()?);
            let [was, stashed] = [change.old_file(), change.new_file()].map(|file| blob(source, file.id()));
            let has_it = |text: &[u8]| {
                let (added, kept) = likeness::added_words(&was, &stashed, text);
                text == stashed || if added == 0 { text != was } else { 2 * kept > added }
            };
            let on_disk = files::read_regular(&now.top.join(&relative), limits::FILE_BYTES).unwrap_or_default();
            let holders =
                stashed_again.iter().cloned().chain(stashed_again.iter().filter_map(|kept| kept.parent(2).ok()));
            let mut in_stashes = holders.filter_map(|kept| kept.tree().ok()?.get_path(&relative).ok());
            if !has_it(&on_disk) && !in_stashes.any(|entry| entry.id() == change.new_file().id()) {
                return Some(false);
            }
        }
    }
    Some(true)
}
