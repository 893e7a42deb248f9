//! A mirror of a `.git` folder, made of hard links.
//!
//! Git never changes an object, and replaces its other files by renaming, so a link keeps the content and takes
//! no space. The mirror is what is left of stashes and unpushed commits when a program deletes `.git`.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use crate::platform::{files, stamp};

/// The files and folders that one pass looks at.
const ENTRIES: usize = 200_000;
/// Deeper than any ref or submodule.
const DEPTH: usize = 32;

pub struct Mirroring {
    /// The start of the last complete pass. A folder of objects that has not changed since is passed over.
    pub complete_at: Option<SystemTime>,
    /// The bytes that may be copies, since a link is refused between two file systems.
    pub copy_bytes: u64,
}

impl Mirroring {
    /// Makes `mirror` equal to `source`. After an error it is still a part of it, and the next pass goes on.
    pub fn run(mut self, source: &Path, mirror: &Path) -> io::Result<()> {
        self.folder(source, mirror, 0, &mut { ENTRIES })
    }

    fn folder(&mut self, source: &Path, mirror: &Path, depth: usize, entries_left: &mut usize) -> io::Result<()> {
        files::create_private_folder(mirror)?;
        let mut stale: BTreeSet<_> = fs::read_dir(mirror)?.flatten().map(|entry| entry.file_name()).collect();
        let mut outcome = Ok(());
        for entry in fs::read_dir(source)?.flatten() {
            *entries_left = entries_left.checked_sub(1).ok_or(io::ErrorKind::QuotaExceeded)?;
            let (name, from) = (entry.file_name(), entry.path());
            // A lock file in a restored repository would stop git.
            let is_passing = from.extension().is_some_and(|extension| extension == "lock");
            let (Ok(metadata), false) = (entry.metadata(), is_passing) else { continue };
            let (to, is_there) = (mirror.join(&name), stale.remove(&name));
            let step = if !metadata.is_dir() {
                self.file(&from, &metadata, &to)
            } else if depth >= DEPTH || (is_there && self.is_settled(&from, &metadata)) {
                Ok(())
            } else {
                if is_there && !to.is_dir() {
                    fs::remove_file(&to)?;
                }
                self.folder(&from, &to, depth + 1, entries_left)
            };
            outcome = outcome.and(step);
        }
        for gone in stale.into_iter().map(|name| mirror.join(name)) {
            remove(&gone)?;
        }
        outcome
    }

    fn is_settled(&self, folder: &Path, metadata: &Metadata) -> bool {
        let holds_loose_objects = folder.parent().is_some_and(|parent| parent.ends_with("objects"))
            && folder.file_name().is_some_and(|name| name.len() == 2);
        holds_loose_objects && self.complete_at.is_some_and(|time| !stamp::has_changed_since(metadata, time))
    }

    fn file(&mut self, from: &Path, metadata: &Metadata, to: &Path) -> io::Result<()> {
        let is_same =
            |known: &Metadata| known.len() == metadata.len() && known.modified().ok() == metadata.modified().ok();
        match to.symlink_metadata() {
            Ok(known) if is_same(&known) => {
                let is_copy = stamp::inode(&known) != stamp::inode(metadata);
                self.copy_bytes = self.copy_bytes.saturating_sub(if is_copy { known.len() } else { 0 });
                return Ok(());
            }
            Ok(_) => remove(to)?,
            Err(_) => {}
        }
        if metadata.is_symlink() {
            return files::symlink(&fs::read_link(from)?, to);
        }
        if !metadata.is_file() || fs::hard_link(from, to).is_ok() {
            return Ok(());
        }
        self.copy_bytes = self.copy_bytes.checked_sub(metadata.len()).ok_or(io::ErrorKind::QuotaExceeded)?;
        let copy =
            || reflink_copy::reflink_or_copy(from, to).and_then(|_| File::open(to)?.set_modified(metadata.modified()?));
        copy().inspect_err(|_| _ = fs::remove_file(to))
    }
}

fn remove(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}
