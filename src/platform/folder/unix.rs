//! A folder held by its descriptor.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{AtFlags, FileType, Mode, OFlags, Stat};

use super::{Form, Stamp};

pub struct Folder(OwnedFd);

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(rustix::fs::open(path, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?))
    }

    /// A link is not followed.
    pub fn stamp(&self, name: &[u8]) -> io::Result<(Form, Stamp)> {
        Ok(describe(&rustix::fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?))
    }
}

/// A link is not followed.
pub fn stamp(path: &Path) -> io::Result<(Form, Stamp)> {
    Ok(describe(&rustix::fs::lstat(path)?))
}

/// Git keeps only the low 32 bits of each number.
#[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
fn describe(stat: &Stat) -> (Form, Stamp) {
    let form = match FileType::from_raw_mode(stat.st_mode) {
        FileType::RegularFile => Form::File,
        FileType::Symlink => Form::Link,
        _ => Form::Other,
    };
    let stamp = Stamp {
        changed: (stat.st_ctime as u32, stat.st_ctime_nsec as u32),
        modified: (stat.st_mtime as u32, stat.st_mtime_nsec as u32),
        inode: stat.st_ino as u32,
        size: stat.st_size as u64,
    };
    (form, stamp)
}
