//! A folder held by its path, and the numbers that Git for Windows keeps about a file.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Form, Stamp};
use crate::platform::names;

pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        if path.metadata()?.is_dir() { Ok(Self(path.to_owned())) } else { Err(io::ErrorKind::NotADirectory.into()) }
    }

    /// A link is not followed.
    pub fn stamp(&self, name: &[u8]) -> io::Result<(Form, Stamp)> {
        stamp(&self.0.join(names::from_bytes(name)))
    }
}

/// A link is not followed. Git records no inode here, and the time of creation for that of the last change.
pub fn stamp(path: &Path) -> io::Result<(Form, Stamp)> {
    let metadata = path.symlink_metadata()?;
    let form = match metadata.file_type() {
        kind if kind.is_symlink() => Form::Link,
        kind if kind.is_file() => Form::File,
        _ => Form::Other,
    };
    let (changed, modified) = (as_in_index(metadata.created()?), as_in_index(metadata.modified()?));
    Ok((form, Stamp { changed, modified, inode: 0, size: metadata.len() }))
}

fn as_in_index(time: SystemTime) -> (u32, u32) {
    let since = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    (since.as_secs() as u32, since.subsec_nanos())
}
