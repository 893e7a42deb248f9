//! Another host or a container, whose files are not the ones on this disk.

use std::path::{Path, PathBuf};

use super::service::Clue;
use crate::model::value::Value;

/// Stands for the home folder of another host, whose real path is not known.
pub const FOREIGN_HOME: &str = "/home/~";

#[derive(Clone, Debug)]
pub struct Machine {
    /// The name that the call gives it.
    pub name: Value,
    pub kind: MachineKind,
    /// What else says which machine it is, such as the host behind an alias.
    pub clues: Vec<Clue>,
    pub mounts: Vec<Mount>,
    /// Where a container has named volumes, whose data outlives it.
    pub volumes: Vec<PathBuf>,
    /// It is a container that already runs somewhere else, so any folder of it may be a volume.
    pub may_hold_data: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineKind {
    /// Its files last, so the guard `host` judges what happens to them.
    Host,
    /// Its own files are rebuilt from an image, so only those in its mounts matter.
    Container,
}

/// A file or folder of this machine that a container sees under another path.
#[derive(Clone, Debug)]
pub struct Mount {
    /// Absolute, with links resolved.
    pub here: PathBuf,
    pub inside: PathBuf,
}

impl Machine {
    pub fn host(name: Value) -> Self {
        Self {
            name,
            kind: MachineKind::Host,
            clues: Vec::new(),
            mounts: Vec::new(),
            volumes: Vec::new(),
            may_hold_data: false,
        }
    }

    pub fn container(name: Value) -> Self {
        Self { kind: MachineKind::Container, ..Self::host(name) }
    }

    /// Its name, and all else that says which machine it is.
    pub fn all_clues(&self) -> impl Iterator<Item = Clue> {
        [Clue::Host(self.name.clone())].into_iter().chain(self.clues.iter().cloned())
    }

    /// The path on this machine that a path inside a mount stands for.
    pub fn path_here(&self, inside: &Path) -> Option<PathBuf> {
        let holders = self.mounts.iter().filter(|mount| inside.starts_with(&mount.inside));
        let mount = holders.max_by_key(|mount| mount.inside.as_os_str().len())?;
        Some(mount.here.join(inside.strip_prefix(&mount.inside).ok()?).components().collect())
    }
}
