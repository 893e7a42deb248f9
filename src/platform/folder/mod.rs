//! An open folder, whose files can be looked at without resolving the whole path each time.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{Folder, stamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    File,
    Link,
    Other,
}

/// What git keeps about a file to see that it has not changed. Times are seconds and nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub changed: (u32, u32),
    pub modified: (u32, u32),
    pub inode: u32,
    pub size: u64,
}
