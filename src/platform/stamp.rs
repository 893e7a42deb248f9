//! Telling that a file or folder has changed, without reading it.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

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
            Ok(metadata) if is_since(metadata.mtime(), metadata.mtime_nsec(), start) => Self::UNSETTLED,
            Ok(metadata) => Self::mixed(&metadata, &[]),
            Err(_) => Self::ABSENT,
        }
    }

    fn mixed(metadata: &Metadata, more_times: &[i64]) -> Self {
        let times = [metadata.mtime(), metadata.mtime_nsec()].into_iter().chain(more_times.iter().copied());
        let parts = [metadata.ino(), metadata.len(), metadata.mode().into()].into_iter();
        // Stamps are stored, so the mixing must not depend on the standard library's hasher.
        let mix = |hash: u64, part: u64| (hash ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        Self(parts.chain(times.map(i64::cast_unsigned)).fold(0, mix).max(2))
    }
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        Self::mixed(metadata, &[metadata.ctime(), metadata.ctime_nsec()])
    }
}

/// Whether the inode may have changed at or after `time`. Unlike the time of the last write, this cannot be set back.
pub fn has_changed_since(metadata: &Metadata, time: SystemTime) -> bool {
    is_since(metadata.ctime(), metadata.ctime_nsec(), time)
}

fn is_since(seconds: i64, nanoseconds: i64, time: SystemTime) -> bool {
    let tick = if nanoseconds == 0 { Duration::from_secs(2) } else { Duration::from_millis(10) };
    let changed = Duration::new(seconds.try_into().unwrap_or(0), nanoseconds.try_into().unwrap_or(0));
    time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| changed.saturating_add(tick) >= time)
}

/// The number that a file keeps when it is renamed.
pub fn inode(metadata: &Metadata) -> u64 {
    metadata.ino()
}

/// The same number, from a folder's listing.
pub fn listed_inode(entry: &std::fs::DirEntry) -> u64 {
    std::os::unix::fs::DirEntryExt::ino(entry)
}
