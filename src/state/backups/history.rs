//! Saving and restoring what only git held: deleted branches and stashes, staged versions, a whole repository.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use git2::{IndexEntry, IndexTime, Oid, Repository, Signature};

use super::backup::{STASH, SavedFile, SavedRef, SavedRepository};
use super::mirror::Mirroring;
use super::objects::Objects;
use super::project::Writer;
use super::version::Version;
use crate::platform::{names, repository};

/// A pack is built in memory, so a ref with more objects of its own is kept by its commit's id alone.
const PACKED_OBJECTS: usize = 20_000;

impl Writer<'_> {
    /// Packs what each tip holds and none of the commits beside it does. `None` if that is nothing.
    pub fn save_commits(
        &mut self,
        from: &Repository,
        tips: &[(Oid, &[Oid])],
        most_bytes: u64,
    ) -> io::Result<Option<Version>> {
        let pack = pack(from, tips, most_bytes).map_err(|error| io::Error::other(error.message().to_owned()))?;
        match pack.ok_or(io::ErrorKind::FileTooLarge)? {
            bytes if bytes.is_empty() => Ok(None),
            bytes => self.save_bytes(&bytes, 0o600, false).map(Some),
        }
    }
}

/// `None` if the pack would be too large.
fn pack(from: &Repository, tips: &[(Oid, &[Oid])], most_bytes: u64) -> Result<Option<Vec<u8>>, git2::Error> {
    let mut builder = from.packbuilder()?;
    // One walk for all would read the whole history between the newest tip and the oldest.
    for &(tip, others) in tips {
        let mut walk = from.revwalk()?;
        walk.push(tip)?;
        // One that this repository lacks hides nothing.
        others.iter().for_each(|&other| _ = walk.hide(other));
        builder.insert_walk(&mut walk)?;
        if from.find_tag(tip).is_ok() {
            builder.insert_object(tip, None)?;
        }
    }
    let mut bytes = Vec::new();
    match builder.object_count() {
        0 => return Ok(Some(bytes)),
        1..=PACKED_OBJECTS => {}
        _ => return Ok(None),
    }
    let built = builder.foreach(|more| {
        bytes.extend_from_slice(more);
        bytes.len() as u64 <= most_bytes
    });
    if bytes.len() as u64 > most_bytes { Ok(None) } else { built.map(|()| Some(bytes)) }
}

impl SavedRef {
    pub fn is_missing(&self) -> bool {
        let (Some(repository), Some(commit)) = (repository::open(&self.git_dir), repository::object_id(&self.commit))
        else {
            return true;
        };
        if self.name == STASH {
            return !repository::reflog(&repository, STASH)
                .is_some_and(|log| log.iter().any(|entry| entry.id_new() == commit));
        }
        let holds_it = |tip| tip == commit || repository.graph_descendant_of(tip, commit) == Ok(true);
        ![&self.name, &self.spare_name()].into_iter().any(|name| repository.refname_to_id(name).is_ok_and(holds_it))
    }

    /// For when the name has been given to other work since.
    fn spare_name(&self) -> String {
        format!("{}-restored-{}", self.name, self.commit.get(..7).unwrap_or_default())
    }

    /// Gives the full name under which it is back. Refs may share a pack, so `unpacked` has those that are back already.
    pub(super) fn restore(&self, objects: &Objects, unpacked: &mut Vec<(PathBuf, Version)>) -> anyhow::Result<String> {
        let repository = repository::open(&self.git_dir).ok_or_else(|| m::no_repository(&self.git_dir))?;
        let commit = repository::object_id(&self.commit).ok_or_else(|| m::commit_is_gone(&self.commit))?;
        let database = repository.odb()?;
        // `git gc` may have taken some of the objects and left others.
        if let Some(pack) = &self.pack
            && !unpacked.iter().any(|(git_dir, other)| *git_dir == self.git_dir && other == pack)
        {
            let mut writer = database.packwriter()?;
            writer.write_all(&objects.read(pack)?)?;
            writer.commit()?;
            unpacked.push((self.git_dir.clone(), pack.clone()));
        }
        if !database.exists(commit) {
            return Err(m::commit_is_gone(&self.commit).into());
        }
        if self.name == STASH {
            // The stashes are the reflog of this ref.
            repository.reference_ensure_log(STASH)?;
            repository.reference(STASH, commit, true, &self.message)?;
            let mut log = repository.reflog(STASH)?;
            if log.get(0).is_none_or(|entry| entry.id_new() != commit) {
                log.append(commit, &Signature::now("monban", "monban")?, Some(&self.message))?;
                log.write()?;
            }
            return Ok(self.name.clone());
        }
        let name = if repository.find_reference(&self.name).is_ok() { self.spare_name() } else { self.name.clone() };
        repository.reference(&name, commit, false, "monban undo")?;
        Ok(name)
    }
}

/// Whether the index has this saved version.
pub fn is_staged(file: &SavedFile, objects: &Objects) -> bool {
    let check = || {
        let (repository, relative) = repository::holding(&file.path)?;
        let entry = repository.index().ok()?.get_path(relative, 0)?;
        Some(entry.id == repository::blob_id(&repository, &objects.read(&file.was).ok()?)?)
    };
    check() == Some(true)
}

/// Puts a saved version into the index. A version that is staged there now is never replaced.
pub(super) fn stage(file: &SavedFile, objects: &Objects) -> anyhow::Result<()> {
    let (repository, relative) = repository::holding(&file.path).ok_or_else(|| m::no_repository(&file.path))?;
    let (mut index, content) = (repository.index()?, objects.read(&file.was)?);
    let committed = repository.head().and_then(|head| head.peel_to_tree()?.get_path(relative)).ok();
    if index.get_path(relative, 0).is_some_and(|entry| Some(entry.id) != committed.as_ref().map(|file| file.id())) {
        return Err(m::other_version_is_staged().into());
    }
    let is_executable = matches!(file.was, Version::File { mode, .. } if mode & 0o100 != 0);
    let never = IndexTime::new(0, 0);
    index.add(&IndexEntry {
        ctime: never,
        mtime: never,
        dev: 0,
        ino: 0,
        mode: if is_executable { 0o100_755 } else { 0o100_644 },
        uid: 0,
        gid: 0,
        file_size: content.len().try_into()?,
        id: repository.blob(&content)?,
        flags: 0,
        flags_extended: 0,
        path: names::to_bytes(relative).to_vec(),
    })?;
    Ok(index.write()?)
}

impl SavedRepository {
    pub fn is_missing(&self, project: &Path) -> bool {
        let has_commit =
            |opened: Repository| repository::object_id(&self.commit).is_some_and(|id| opened.find_commit(id).is_ok());
        !repository::open(&project.join(".git")).is_some_and(has_commit)
    }
}

/// Makes `saved` the project's `.git`. One that is there now is moved into it, under the name `aside`.
pub(super) fn restore_repository(saved: &Path, project: &Path, aside: &str) -> io::Result<()> {
    fs::create_dir_all(project)?;
    let (draft, git_dir) = (tempfile::Builder::new().prefix(".git-").tempdir_in(project)?, project.join(".git"));
    Mirroring { complete_at: None, copy_bytes: u64::MAX }.run(saved, draft.path())?;
    // From here on the draft may hold the newer repository, and must not be cleared away after an error.
    let draft = draft.keep();
    if git_dir.symlink_metadata().is_ok() {
        fs::rename(&git_dir, draft.join(aside))?;
    }
    fs::rename(draft, git_dir)
}

/// Writes the tracked files that are missing from the checkout, and leaves all others alone.
pub(super) fn check_out_missing(project: &Path) -> anyhow::Result<()> {
    let repository = repository::open(&project.join(".git")).ok_or_else(|| m::no_repository(project))?;
    let mut index = repository.index()?;
    let missing: Vec<_> = (index.iter().map(|entry| names::from_bytes(&entry.path)))
        .filter(|path| project.join(path).symlink_metadata().is_err())
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let mut options = git2::build::CheckoutBuilder::new();
    options.safe().recreate_missing(true).allow_conflicts(true).disable_pathspec_match(true);
    missing.iter().for_each(|path| _ = options.path(path));
    Ok(repository.checkout_index(Some(&mut index), Some(&mut options))?)
}

mod m {
    crate::messages! {
        no_repository(path) { en: "there is no readable repository for {path}", ja: "{path} のリポジトリを読み取れません" }
        commit_is_gone(commit) { en: "git no longer has the commit {commit}", ja: "コミット {commit} は git に残っていません" }
        other_version_is_staged() {
            en: "another version is staged now; `--to DIR` restores this one beside it",
            ja: "別の内容がステージされています。`--to DIR` で別の場所に復元できます",
        }
    }
}
