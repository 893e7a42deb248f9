//! One project's part of the store. Each has its own lock, contents and caps, so no project can crowd out another.
//!
//! A record is renamed into place only after all its contents, so a record never lacks one.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::backup::{Backup, file_name};
use super::caps::Caps;
use super::checkpoint::{Checkpoint, Watch};
use super::objects::{Objects, Stored, hash_of, hashes_in};
use super::version::Version;
use crate::state::folder::{Folder, Lock};
use crate::state::record;

pub(super) const CHECKPOINT: &str = "checkpoint.jsonl";
/// An empty file, which even a full disk has room for.
const UNRECORDED: &str = "unrecorded";
pub(super) const MIRROR: &str = "git";

#[derive(Clone)]
pub struct ProjectStore {
    pub(super) root: Folder,
}

/// The right to change a project's part of the store. Contents that no record came to name are removed at the end.
pub struct Writer<'a> {
    pub store: &'a ProjectStore,
    /// The new contents that no record names yet, and what they cost.
    unclaimed: Vec<(String, u64)>,
    pub(super) added_bytes: u64,
    _lock: Option<Lock>,
}

impl ProjectStore {
    pub(super) fn records(&self) -> Folder {
        self.root.inside("backups")
    }

    pub fn objects(&self) -> Objects {
        Objects(self.root.inside("objects"))
    }

    /// The repositories that were destroyed, each under its backup's id.
    pub(super) fn repositories(&self) -> Folder {
        self.root.inside("repositories")
    }

    pub fn mirror(&self) -> io::Result<PathBuf> {
        self.root.path(MIRROR)
    }

    pub fn backup(&self, id: &str) -> Option<Backup> {
        self.records().read(&file_name(id))
    }

    pub(super) fn backups(&self) -> Vec<Backup> {
        self.records().read_all()
    }

    pub fn has_checkpoint(&self) -> bool {
        self.root.holds(CHECKPOINT)
    }

    /// Waits for a checkpoint that is being taken, so that no call slips past it.
    pub fn watch(&self) -> Option<Watch> {
        self.root.wait_for_writer();
        record::decode(&self.root.first_line(CHECKPOINT).ok()?)
    }

    /// Waits until no other process is writing.
    pub fn writer(&self) -> io::Result<Writer<'_>> {
        Ok(self.writer_with(Some(self.root.lock()?)))
    }

    /// For restoring, which must go on though the disk is too full even for a lock file.
    pub fn writer_at_any_cost(&self) -> Writer<'_> {
        self.objects().remove_draft();
        self.writer_with(self.root.lock().ok())
    }

    fn writer_with(&self, lock: Option<Lock>) -> Writer<'_> {
        Writer { store: self, unclaimed: Vec::new(), added_bytes: 0, _lock: lock }
    }
}

impl Writer<'_> {
    /// Saves what stands at a path.
    pub fn save(&mut self, path: &Path, is_secret: bool) -> io::Result<Version> {
        let stored = self.store.objects().store_file(path, is_secret)?;
        Ok(self.count(stored))
    }

    pub fn save_bytes(&mut self, content: &[u8], mode: u32, is_secret: bool) -> io::Result<Version> {
        let stored = self.store.objects().store_bytes(content, mode, is_secret)?;
        Ok(self.count(stored))
    }

    fn count(&mut self, stored: Stored) -> Version {
        self.unclaimed.extend(stored.new_name.map(|name| (name, Caps::cost(stored.version.size()))));
        stored.version
    }

    /// Puts a record in place, and so keeps the contents that it names.
    fn write_record(&mut self, folder: &Folder, name: &str, bytes: &[u8]) -> io::Result<()> {
        folder.replace(name, bytes)?;
        if !self.unclaimed.is_empty() {
            let named: BTreeSet<_> = hashes_in(bytes).collect();
            let claimed = self.unclaimed.extract_if(.., |(name, _)| named.contains(hash_of(name)));
            self.added_bytes += claimed.map(|(_, cost)| cost).sum::<u64>();
        }
        Ok(())
    }

    pub fn write(&mut self, backup: &Backup) -> io::Result<()> {
        self.write_record(&self.store.records(), &file_name(&backup.id), &record::encode(backup)?)?;
        // The record takes a block too, so that the cap bounds the number of records.
        self.added_bytes += Caps::cost(0);
        Ok(())
    }

    pub fn remove(&self, id: &str) -> io::Result<()> {
        self.store.records().remove(&file_name(id))?;
        self.store.repositories().remove_folder(id)
    }

    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let bytes = self.store.root.bytes(CHECKPOINT).ok()?;
        let mut lines = bytes.split(|&byte| byte == b'\n');
        Some(Checkpoint { watch: record::decode(lines.next()?)?, held: record::decode(lines.next()?)? })
    }

    pub fn write_checkpoint(&mut self, checkpoint: &Checkpoint) -> io::Result<()> {
        let lines = [record::encode(&checkpoint.watch)?, record::encode(&checkpoint.held)?];
        self.write_record(&self.store.root, CHECKPOINT, &lines.concat())
    }

    /// Whether the agent was told of a loss whose backup could not be written.
    pub fn has_unrecorded_loss(&self) -> bool {
        self.store.root.holds(UNRECORDED)
    }

    pub fn set_unrecorded_loss(&self, is_there: bool) -> io::Result<()> {
        let root = &self.store.root;
        if is_there { root.open(UNRECORDED, |options| options.write(true)).map(drop) } else { root.remove(UNRECORDED) }
    }

    pub fn remove_checkpoint(&self) -> io::Result<()> {
        self.store.root.remove(CHECKPOINT)?;
        self.remove_mirror()
    }

    pub fn remove_mirror(&self) -> io::Result<()> {
        self.store.root.remove_folder(MIRROR)
    }

    /// Sets the mirror aside as the repository of a backup.
    pub fn keep_mirror(&self, id: &str) -> io::Result<()> {
        let mirror = self.store.mirror()?;
        self.store.repositories().creating(|root| fs::rename(&mirror, root.join(id)))
    }
}

impl Drop for Writer<'_> {
    /// A save that failed must not keep the disk full.
    fn drop(&mut self) {
        for (name, _) in &self.unclaimed {
            let _ = self.store.objects().0.remove(name);
        }
    }
}
