//! Copies of files as they were before a call, and putting them back.
//!
//! A call's record is renamed into place only after all its copies, so a record never lacks one.

mod evict;
mod restore;

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Call, Folder, digest, record};
use crate::model::agent::{Agent, CallId};
use crate::platform::files;

const SHOWN_CHARS: usize = 500;
/// Up to this size, writing a file out costs less than cloning it.
const SMALL_BYTES: usize = 16 << 10;
/// The name under which a copy is made, until its hash is known.
const DRAFT: &str = "draft";

/// How much is saved, and for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caps {
    pub enabled: bool,
    pub call_bytes: u64,
    pub total_bytes: u64,
    pub days: u32,
}

impl Default for Caps {
    fn default() -> Self {
        Self { enabled: true, call_bytes: 50 << 20, total_bytes: 1 << 30, days: 7 }
    }
}

impl Caps {
    /// What a file counts for: whole blocks, so that the caps also bound the number of files.
    pub fn cost(size: u64) -> u64 {
        size.max(1).next_multiple_of(4096)
    }
}

pub struct Backups {
    pub(super) calls: Folder,
    /// Contents, named by their SHA-256.
    pub(super) objects: Folder,
}

/// The files that were saved before one call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Backup {
    pub id: String,
    pub time: Timestamp,
    /// `None` for what `monban undo` replaced.
    pub agent: Option<Agent>,
    #[serde(with = "record::exact_path")]
    pub project: PathBuf,
    pub call: String,
    pub files: Vec<SavedFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedFile {
    #[serde(with = "record::exact_path")]
    pub path: PathBuf,
    pub was: Version,
    /// Git held this content too, so the copy is among the first to be evicted.
    pub in_git: bool,
}

/// What stands at a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Version {
    File {
        sha256: String,
        size: u64,
        mode: u32,
    },
    Link {
        #[serde(with = "record::exact_path")]
        target: PathBuf,
    },
    Absent,
}

impl Version {
    /// A folder or a device has none.
    fn of(path: &Path) -> io::Result<Self> {
        let metadata = match path.symlink_metadata() {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(Self::Absent);
            }
            found => found?,
        };
        if metadata.is_symlink() {
            return Ok(Self::Link { target: fs::read_link(path)? });
        }
        let (mut file, mut hasher, mut buffer) = (files::open_regular(path)?, Sha256::new(), vec![0; 64 << 10]);
        while let count @ 1.. = file.read(&mut buffer)? {
            hasher.update(buffer.get(..count).unwrap_or_default());
        }
        Ok(Self::File { sha256: hex::encode(hasher.finalize()), size: metadata.len(), mode: files::mode(&metadata) })
    }
}

impl Backups {
    /// Saves files, each with whether git holds it, and gives the paths of those that are safe.
    pub fn save(
        &self,
        call: &Call,
        project: &Path,
        wanted: &[(PathBuf, bool)],
        caps: Caps,
    ) -> io::Result<Vec<PathBuf>> {
        let _lock = self.calls.lock()?;
        let mut added = 0;
        let saved = wanted.iter().filter_map(|(path, in_git)| {
            Some(SavedFile { path: path.clone(), was: self.keep(path, &mut added).ok()?, in_git: *in_git })
        });
        let files: Vec<_> = saved.collect();
        let (time, paths) = (Timestamp::now(), files.iter().map(|file| file.path.clone()).collect());
        // Another firing for this call finds the same files, and so comes to the same name.
        let contents = files.iter().map(|file| format!("{:?} {:?}", file.path, file.was));
        let id = short_id([call.scoped_id().unwrap_or_else(|| time.to_string())].into_iter().chain(contents));
        let backup = Backup {
            id,
            time,
            agent: Some(call.agent.clone()),
            project: project.to_owned(),
            call: call.summary(SHOWN_CHARS),
            files,
        };
        let is_known = matches!(call.id, CallId::Parent(_)) && self.calls.holds(&file_name(&backup.id));
        if !backup.files.is_empty() && !is_known {
            self.calls.write(&file_name(&backup.id), &backup)?;
        }
        // The files are safe whether or not old ones could be cleared away.
        let _ = self.account(added, caps);
        Ok(paths)
    }

    fn keep(&self, path: &Path, added: &mut u64) -> io::Result<Version> {
        let Some(metadata) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) else {
            return Version::of(path);
        };
        let (sha256, size, is_new) = match files::read_regular(path, SMALL_BYTES) {
            Ok(content) => self.keep_bytes(&content)?,
            Err(_) => self.keep_clone(path)?,
        };
        *added += if is_new { Caps::cost(size) } else { 0 };
        Ok(Version::File { sha256, size, mode: files::mode(&metadata) })
    }

    /// Gives the hash, the size, and whether the store lacked this content.
    fn keep_bytes(&self, content: &[u8]) -> io::Result<(String, u64, bool)> {
        let (sha256, size) = (hex::encode(Sha256::digest(content)), content.len() as u64);
        // A power cut can leave a copy short.
        let is_new = !self.objects.path(&sha256)?.metadata().is_ok_and(|copy| copy.len() == size);
        if is_new {
            self.objects.replace(&sha256, content)?;
        }
        Ok((sha256, size, is_new))
    }

    /// Copies first and hashes the copy, so that the name is right though the file is being written.
    fn keep_clone(&self, path: &Path) -> io::Result<(String, u64, bool)> {
        self.objects.remove(DRAFT)?;
        self.objects.creating(|root| reflink_copy::reflink_or_copy(path, root.join(DRAFT)))?;
        let draft = self.objects.path(DRAFT)?;
        fs::set_permissions(&draft, files::permissions(0o600))?;
        let Version::File { sha256, size, .. } = Version::of(&draft)? else { return Err(ErrorKind::NotFound.into()) };
        let is_new = !self.objects.holds(&sha256);
        fs::rename(draft, self.objects.path(&sha256)?)?;
        Ok((sha256, size, is_new))
    }

    /// Newest first.
    pub fn list(&self) -> Vec<Backup> {
        let mut all: Vec<Backup> = self.calls.names().iter().filter_map(|name| self.calls.read(name)).collect();
        all.sort_by_key(|backup| std::cmp::Reverse(backup.time));
        all
    }
}

fn short_id(parts: impl IntoIterator<Item = String>) -> String {
    digest(parts).chars().take(10).collect()
}

fn file_name(id: &str) -> String {
    format!("{id}.json")
}
