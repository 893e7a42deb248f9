//! How the files on disk compare with a repository's index and its last commit.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use git2::{DiffOptions, IndexEntry, ObjectType, Oid, Tree};

use super::Checkout;
use crate::model::effect::Pathspec;
use crate::model::limits;
use crate::platform::{files, names};

/// The number of tracked files, from the index's header alone.
pub(super) fn count_tracked(git_dir: &Path) -> usize {
    let mut header = [0; 12];
    let read = files::open_regular(&git_dir.join("index")).and_then(|mut file| file.read_exact(&mut header));
    let [.., a, b, c, d] = header;
    read.map_or(0, |()| u32::from_be_bytes([a, b, c, d]) as usize)
}

/// libgit2's bindings panic on any other path.
fn is_plain(relative: &Path) -> bool {
    let bytes = names::to_bytes(relative);
    !bytes.is_empty() && !bytes.contains(&0) && relative.components().all(|part| matches!(part, Component::Normal(_)))
}

fn is_in_conflict(entry: &IndexEntry) -> bool {
    entry.flags & 0x3000 != 0
}

impl Checkout {
    pub(super) fn entry(&self, relative: &Path) -> Option<IndexEntry> {
        let index = self.index().filter(|_| is_plain(relative))?;
        [0, 2, 3, 1].into_iter().find_map(|stage| index.get_path(relative, stage))
    }

    pub(super) fn tracks_inside(&self, folder: &Path) -> bool {
        is_plain(folder) && self.index().is_some_and(|index| index.find_prefix(folder.join("").as_os_str()).is_ok())
    }

    pub(super) fn tree(&self, revision: &str) -> Option<Tree<'_>> {
        self.repository.revparse_single(revision).and_then(|object| object.peel_to_tree()).ok()
    }

    pub(super) fn committed(&self, relative: &Path) -> Option<Oid> {
        let id =
            (*self.head_tree.get_or_init(|| self.tree("HEAD").map(|tree| tree.id()))).filter(|_| is_plain(relative))?;
        Some(self.repository.find_tree(id).ok()?.get_path(relative).ok()?.id())
    }

    /// The name that git would give to a regular file's content.
    pub(super) fn hash(&self, path: &Path) -> Option<Oid> {
        path.symlink_metadata()
            .ok()
            .filter(|metadata| metadata.is_file() && metadata.len() <= limits::FILE_BYTES as u64)?;
        Oid::hash_file_ext(ObjectType::Blob, path, self.repository.object_format()).ok()
    }

    /// Whether any tracked file, by whatever name, has this file's content.
    pub(super) fn has_twin_of(&self, path: &Path, size: u64) -> bool {
        let by_size = self.by_size.get_or_init(|| {
            let mut by_size = BTreeMap::<_, Vec<_>>::new();
            self.tracked().for_each(|entry| by_size.entry(u64::from(entry.file_size)).or_default().push(entry.id));
            by_size
        });
        by_size.get(&size).is_some_and(|ids| self.hash(path).is_some_and(|id| ids.contains(&id)))
    }

    fn is_as_indexed(&self, entry: &IndexEntry, metadata: &Metadata) -> bool {
        let written =
            self.index_written.get_or_init(|| self.repository.path().join("index").metadata().ok()?.modified().ok());
        // A file written in the same tick as the index may have changed again without a trace.
        files::index_stamp(metadata) == (entry.ino, entry.mtime.seconds(), entry.mtime.nanoseconds())
            && metadata.len() as u32 == entry.file_size
            && metadata.modified().ok() < *written
    }

    /// Whether the file on disk holds something that its entry in the index does not.
    pub(super) fn is_edited(&self, top: &Path, entry: &IndexEntry) -> bool {
        let path = top.join(names::from_bytes(&entry.path));
        let Ok(metadata) = path.symlink_metadata() else { return false };
        if !(metadata.is_file() || metadata.is_symlink())
            || (self.is_as_indexed(entry, &metadata) && !is_in_conflict(entry))
        {
            return false;
        }
        let is_indexed = |bytes: &[u8]| {
            Oid::hash_object_ext(ObjectType::Blob, bytes, self.repository.object_format()) == Ok(entry.id)
        };
        if let Ok(points_to) = path.read_link() {
            return !is_indexed(names::to_bytes(&points_to));
        }
        let Ok(content) = files::read_regular(&path, limits::FILE_BYTES) else { return true };
        let lines = || content.split(|&byte| byte == b'\n');
        if is_in_conflict(entry) {
            // While git's markers are there, both sides are in commits and nothing is settled.
            return !lines().any(|line| line.starts_with(b"<<<<<<< "));
        }
        // Git may have converted the line ends on the way out.
        let with_plain_ends =
            || lines().map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect::<Vec<_>>().join(&b'\n');
        !(is_indexed(&content) || (content.contains(&b'\r') && is_indexed(&with_plain_ends())))
    }

    pub(super) fn tracked(&self) -> impl Iterator<Item = IndexEntry> {
        self.index().into_iter().flat_map(|index| index.iter())
    }

    /// The tracked files whose content on disk is not in the index.
    pub(super) fn edited(&self, top: &Path, paths: &Pathspec) -> BTreeSet<PathBuf> {
        if let Some((_, known)) = self.edited.borrow().iter().find(|(asked, _)| asked == paths) {
            return known.clone();
        }
        let selected = self.tracked().filter(|entry| paths.selects(&names::from_bytes(&entry.path)));
        let edited = selected.filter(|entry| self.is_edited(top, entry));
        let found: BTreeSet<_> = edited.map(|entry| names::from_bytes(&entry.path)).collect();
        self.edited.borrow_mut().push((paths.clone(), found.clone()));
        found
    }

    /// The paths at which the index and a commit differ. With no such commit, every tracked one.
    pub(super) fn differing_from(&self, revision: &str) -> BTreeSet<PathBuf> {
        let mut options = DiffOptions::new();
        options.ignore_submodules(true);
        let diff = self.repository.diff_tree_to_index(self.tree(revision).as_ref(), self.index(), Some(&mut options));
        let deltas = diff.iter().flat_map(git2::Diff::deltas);
        deltas.filter_map(|delta| delta.new_file().path_bytes().map(names::from_bytes)).collect()
    }

    pub(super) fn staged(&self) -> &BTreeSet<PathBuf> {
        self.staged.get_or_init(|| self.differing_from("HEAD"))
    }

    pub(super) fn blob(&self, id: Oid) -> Option<Vec<u8>> {
        let (size, _) = self.repository.odb().ok()?.read_header(id).ok()?;
        (size <= limits::FILE_BYTES).then(|| self.repository.find_blob(id).ok())?.map(|blob| blob.content().to_vec())
    }
}
