//! What stands for modes, owners and links on Windows.

use std::fs::{self, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::path::{Path, PathBuf};

use super::Identity;

/// A new file inherits the access list of its folder.
pub fn private_file() -> OpenOptions {
    OpenOptions::new()
}

/// A new folder inherits the access list of its parent, which in a user's profile keeps other users out.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// No mode keeps a script from being run.
pub fn is_executable(_: &Metadata) -> bool {
    true
}

/// The permission bits, of which Windows keeps only whether a file may be written.
pub fn mode(metadata: &Metadata) -> u32 {
    if metadata.permissions().readonly() { 0o444 } else { 0o644 }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

/// A symbolic link takes a privilege that most accounts lack. A junction takes none, but only leads to a folder.
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    // The text of a link must have the system's own separator.
    let target: PathBuf = target.components().collect();
    let whole = link.parent().unwrap_or(link).join(&target);
    if whole.is_dir() {
        symlink_dir(&target, link).or_else(|_| junction::create(whole, link))
    } else {
        symlink_file(target, link)
    }
}

/// A file's metadata has none of these numbers.
pub fn identity(_: &Metadata) -> Option<Identity> {
    None
}
