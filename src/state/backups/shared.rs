//! The folder in which the first release keeps the backups of all projects.
//!
//! That release sweeps whatever it does not know there, so nothing new is put in it. Its records are still
//! listed, restored, expired and purged.

use std::collections::BTreeSet;
use std::io;

use super::backup::{Backup, Origin, file_name};
use super::objects::{Objects, hashes_in};
use crate::state::folder::Folder;

/// The first release's running total, which it works out again when the file is missing.
const USAGE: &str = "usage";

pub(super) struct SharedFolder {
    records: Folder,
    pub objects: Objects,
}

impl SharedFolder {
    pub fn new(root: &Folder) -> Self {
        Self { records: root.inside("calls"), objects: Objects(root.inside("objects")) }
    }

    pub fn backups(&self) -> Vec<Backup> {
        let mark = |backup: Backup| {
            let origin = if backup.agent.is_none() { Origin::Undo } else { Origin::Call };
            Backup { origin, is_in_shared_folder: true, ..backup }
        };
        self.records.read_all().into_iter().map(mark).collect()
    }

    pub fn remove(&self, backups: &[&Backup]) -> io::Result<()> {
        if backups.is_empty() {
            return Ok(());
        }
        let _lock = self.records.lock()?;
        backups.iter().try_for_each(|backup| self.records.remove(&file_name(&backup.id)))?;
        self.records.remove(USAGE)?;
        let mut used = BTreeSet::new();
        for name in self.records.names() {
            used.extend(hashes_in(&self.records.bytes(&name)?));
        }
        self.objects.keep_only(&used)
    }

    /// Frees the space that a failed save of the first release still takes.
    pub fn remove_draft(&self) {
        if self.objects.0.exists()
            && let Ok(_lock) = self.records.lock()
        {
            self.objects.remove_draft();
        }
    }
}
