//! Saved contents, each stored once under its SHA-256.
//!
//! A secret file's bytes are stored inverted. That is no encryption, but a search through the home folder
//! does not print them.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::version::Version;
use crate::platform::files;
use crate::state::folder::Folder;

/// Up to this size, writing a file out costs less than cloning it.
const SMALL_BYTES: usize = 16 << 10;
/// A secret file is read whole to be inverted.
const SECRET_BYTES: usize = 256 << 20;
/// The name under which a copy is made until it is whole. There is one, so a killed hook leaves at most one.
const DRAFT: &str = "draft";
const INVERTED: &str = ".inverted";

#[derive(Clone)]
pub struct Objects(pub(super) Folder);

/// A content that is now in the store.
pub(super) struct Stored {
    pub version: Version,
    /// Its file, if the store lacked it.
    pub new_name: Option<String>,
}

impl Objects {
    /// The caller holds the project's lock, as for every write.
    pub(super) fn store_file(&self, path: &Path, is_secret: bool) -> io::Result<Stored> {
        let Some(metadata) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) else {
            return Ok(Stored { version: Version::of(path)?, new_name: None });
        };
        let mode = files::mode(&metadata);
        match files::read_regular(path, if is_secret { SECRET_BYTES } else { SMALL_BYTES }) {
            Err(error) if error.kind() == ErrorKind::FileTooLarge && !is_secret => {
                self.store_clone(path, mode).inspect_err(|_| self.remove_draft())
            }
            content => self.store_bytes(&content?, mode, is_secret),
        }
    }

    pub(super) fn store_bytes(&self, content: &[u8], mode: u32, is_secret: bool) -> io::Result<Stored> {
        let (sha256, size) = (hex::encode(Sha256::digest(content)), content.len() as u64);
        let name = if is_secret { format!("{sha256}{INVERTED}") } else { sha256.clone() };
        let is_new = size > 0 && !self.holds(&name, size);
        if is_new {
            let write = || {
                let mut draft = self.0.open(DRAFT, |options| options.write(true).truncate(true))?;
                if is_secret { draft.write_all(&inverted(content.to_vec())) } else { draft.write_all(content) }?;
                fs::rename(self.0.path(DRAFT)?, self.0.path(&name)?)
            };
            write().inspect_err(|_| self.remove_draft())?;
        }
        Ok(Stored { version: Version::File { sha256, size, mode }, new_name: is_new.then_some(name) })
    }

    /// Copies first and hashes the copy, so that the name is right though the file is being written.
    fn store_clone(&self, path: &Path, mode: u32) -> io::Result<Stored> {
        self.remove_draft();
        self.0.creating(|root| reflink_copy::reflink_or_copy(path, root.join(DRAFT)))?;
        let draft = self.0.path(DRAFT)?;
        files::set_mode(&draft, 0o600)?;
        let Version::File { sha256, size, .. } = Version::of(&draft)? else { return Err(ErrorKind::NotFound.into()) };
        let new_name = (!self.holds(&sha256, size)).then(|| sha256.clone());
        fs::rename(draft, self.0.path(&sha256)?)?;
        Ok(Stored { version: Version::File { sha256, size, mode }, new_name })
    }

    /// The size counts, because a power cut can leave a copy short.
    fn holds(&self, name: &str, size: u64) -> bool {
        self.0.path(name).and_then(fs::metadata).is_ok_and(|copy| copy.len() == size)
    }

    pub(super) fn remove_draft(&self) {
        let _ = self.0.remove(DRAFT);
    }

    /// The bytes of a saved file, checked against their hash.
    pub fn read(&self, version: &Version) -> io::Result<Vec<u8>> {
        let Version::File { sha256, size: 1.., .. } = version else { return Ok(Vec::new()) };
        let read = |name: &str| files::read_regular(&self.0.path(name)?, usize::MAX);
        let content = read(sha256).or_else(|_| read(&format!("{sha256}{INVERTED}")).map(inverted)).ok();
        content.filter(|content| hex::encode(Sha256::digest(content)) == *sha256).ok_or_else(damaged)
    }

    /// Creates `target` with a saved file's content and mode, or as a saved link.
    pub(super) fn copy_out(&self, version: &Version, target: &Path) -> io::Result<()> {
        let mode = match version {
            Version::File { mode, .. } => *mode,
            Version::Link { target: points_to } => return files::symlink(points_to, target),
            Version::Absent => return Ok(()),
        };
        match self.intact_copy(version) {
            Some(copy) => reflink_copy::reflink_or_copy(copy, target).map(drop)?,
            None => {
                let content = self.read(version)?;
                files::private_file().write(true).create_new(true).open(target)?.write_all(&content)?;
            }
        }
        files::set_mode(target, mode)
    }

    fn intact_copy(&self, version: &Version) -> Option<PathBuf> {
        let copy = self.0.path(version.sha256()?).ok()?;
        Version::of(&copy).ok()?.has_content_of(version).then_some(copy)
    }

    /// Removes every content but those with these hashes.
    pub(super) fn keep_only(&self, used: &BTreeSet<String>) -> io::Result<()> {
        let mut unused = self.0.names().into_iter().filter(|name| !used.contains(hash_of(name)));
        unused.try_for_each(|name| self.0.remove(&name))
    }
}

/// The SHA-256 of the content in the file with this name.
pub(super) fn hash_of(name: &str) -> &str {
    name.trim_end_matches(INVERTED)
}

/// Every SHA-256 that a record names. This needs no knowledge of its format, so the contents of a damaged
/// record, or of one that a later release wrote, are never taken for unused.
pub(super) fn hashes_in(record: &[u8]) -> impl Iterator<Item = String> {
    let hashes = record.split(|byte| !byte.is_ascii_hexdigit()).filter(|word| word.len() == 64);
    hashes.map(|hash| String::from_utf8_lossy(hash).into_owned())
}

fn inverted(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.iter_mut().for_each(|byte| *byte = !*byte);
    bytes
}

fn damaged() -> io::Error {
    io::Error::other(m::copy_is_damaged())
}

mod m {
    crate::messages! {
        copy_is_damaged() { en: "the saved copy is missing or damaged", ja: "保存したコピーが見つからないか、壊れています" }
    }
}
