//! Modes, links and files that are safe to open.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use system::{create_private_folder, identity, is_executable, mode, private_file, set_mode, symlink};

/// Opens a regular file. A FIFO or a device is refused, because reading one may never end.
pub fn open_regular(path: &Path) -> io::Result<File> {
    open_with_size(path).map(|(file, _)| file)
}

fn open_with_size(path: &Path) -> io::Result<(File, u64)> {
    let file = private_file().read(true).open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() {
        Ok((file, metadata.len()))
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"))
    }
}

/// Reads a regular file whole, or fails with `FileTooLarge` past `limit` bytes.
pub fn read_regular(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let (file, size) = open_with_size(path)?;
    if size > limit as u64 {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("larger than {limit} bytes")));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The numbers that say which file this is, and whose.
pub struct Identity {
    pub inode: u64,
    pub links: u64,
    pub user: u64,
    pub group: u64,
    /// It belongs to the user that monban runs as.
    pub is_ours: bool,
}
