//! Telling that a file or folder has changed, without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
pub use system::{inode, listed_inode};

/// Stands for a path's inode, size, mode and times. Any write, rename or replacement gives another stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64);

impl Stamp {
    /// Equal to the stamp of no path, so that the path is looked at again.
    pub const UNSETTLED: Self = Self(0);
    const ABSENT: Self = Self(1);

    pub fn of(path: &Path) -> Self {
        path.symlink_metadata().map_or(Self::ABSENT, |metadata| Self::from(&metadata))
    }

    /// The stamp to remember for a path that was looked at from `start` on. A second write within the same
    /// tick of the file system's clock would leave the times as they are, so a fresh change is not trusted.
    pub fn to_remember(path: &Path, start: SystemTime) -> Self {
        match path.symlink_metadata() {
            Ok(metadata) if has_changed_since(&metadata, start) => Self::UNSETTLED,
            Ok(metadata) => Self::from(&metadata),
            Err(_) => Self::ABSENT,
        }
    }

    /// A stamp that a new hard link leaves as it is. It suits git's files, whose times nobody sets back.
    pub fn ignoring_links(path: &Path) -> Self {
        path.symlink_metadata().map_or(Self::ABSENT, |metadata| Self::mixed(&metadata, &[]))
    }

    /// [`Self::to_remember`] for such a stamp.
    pub fn to_remember_ignoring_links(path: &Path, start: SystemTime) -> Self {
        match path.symlink_metadata() {
            Ok(metadata) if is_since(since_epoch(metadata.modified()), start) => Self::UNSETTLED,
            Ok(metadata) => Self::mixed(&metadata, &[]),
            Err(_) => Self::ABSENT,
        }
    }

    fn mixed(metadata: &Metadata, more: &[u64]) -> Self {
        Self(mixed(system::numbers(metadata).into_iter().chain(more.iter().copied())).max(2))
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        let changed = system::last_change(metadata);
        Self::mixed(metadata, &[changed.as_secs(), changed.subsec_nanos().into()])
    }
}

/// Stamps are stored, so the mixing must not depend on the standard library's hasher.
fn mixed(numbers: impl IntoIterator<Item = u64>) -> u64 {
    numbers.into_iter().fold(0, |hash, part| (hash ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
}

/// Whether the file may have changed at or after `time`.
pub fn has_changed_since(metadata: &Metadata, time: SystemTime) -> bool {
    is_since(system::last_change(metadata), time)
}

fn since_epoch(time: std::io::Result<SystemTime>) -> Duration {
    time.ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).unwrap_or_default()
}

fn is_since(changed: Duration, time: SystemTime) -> bool {
    let tick = if changed.subsec_nanos() == 0 { Duration::from_secs(2) } else { system::TICK };
    time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| changed.saturating_add(tick) >= time)
}

#[cfg(unix)]
mod system {
    use std::fs::{DirEntry, Metadata};
    use std::os::unix::fs::{DirEntryExt, MetadataExt};
    use std::time::Duration;

    pub const TICK: Duration = Duration::from_millis(10);

    pub fn numbers(metadata: &Metadata) -> [u64; 5] {
        let [seconds, nanoseconds] = [metadata.mtime(), metadata.mtime_nsec()].map(i64::cast_unsigned);
        [metadata.ino(), metadata.len(), metadata.mode().into(), seconds, nanoseconds]
    }

    /// Unlike the time of the last write, this cannot be set back.
    pub fn last_change(metadata: &Metadata) -> Duration {
        Duration::new(metadata.ctime().try_into().unwrap_or(0), metadata.ctime_nsec().try_into().unwrap_or(0))
    }

    /// The number that a file keeps when it is renamed.
    pub fn inode(metadata: &Metadata) -> u64 {
        metadata.ino()
    }

    /// The same number, from a folder's listing.
    pub fn listed_inode(entry: &DirEntry) -> u64 {
        entry.ino()
    }
}

/// The metadata has neither an inode nor a time of change here, so a write that puts back size and time is missed.
#[cfg(windows)]
mod system {
    use std::fs::{DirEntry, Metadata};
    use std::os::windows::fs::MetadataExt;
    use std::time::Duration;

    pub const TICK: Duration = Duration::from_millis(20);

    pub fn numbers(metadata: &Metadata) -> [u64; 4] {
        [metadata.creation_time(), metadata.last_write_time(), metadata.len(), metadata.file_attributes().into()]
    }

    pub fn last_change(metadata: &Metadata) -> Duration {
        super::since_epoch(metadata.created()).max(super::since_epoch(metadata.modified()))
    }

    /// A number that a file keeps when it is renamed. Many files are made in one tick, so more than that goes in.
    pub fn inode(metadata: &Metadata) -> u64 {
        if metadata.is_dir() {
            metadata.creation_time()
        } else {
            super::mixed([metadata.creation_time(), metadata.last_write_time(), metadata.len()])
        }
    }

    /// The same number, from a folder's listing.
    pub fn listed_inode(entry: &DirEntry) -> u64 {
        entry.metadata().map_or(0, |metadata| inode(&metadata))
    }
}
