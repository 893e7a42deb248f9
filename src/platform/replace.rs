//! Replacing a file that somebody else owns and edits, in one step.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::files;

/// Writes `content` through any symlinks at `path`. A file that exists keeps its mode and owner.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    replace(path, content, 0o666)
}

/// As [`replace_file`], but a new file is executable.
pub fn replace_script(path: &Path, content: &[u8]) -> io::Result<()> {
    replace(path, content, 0o777)
}

/// As [`replace_script`], for a binary that may be running. Windows lets one be renamed, but not replaced.
pub fn replace_program(path: &Path, content: &[u8]) -> io::Result<()> {
    let aside = path.with_extension("old");
    replace_script(path, content).or_else(|cause| {
        if cfg!(unix) || fs::rename(path, &aside).is_err() {
            return Err(cause);
        }
        replace_script(path, content).inspect_err(|_| _ = fs::rename(&aside, path))
    })
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    let mode = files::mode(&fs::metadata(path)?);
    files::set_mode(path, mode | (mode & 0o444) >> 2)
}

/// Renames a finished draft. On Windows, `persist` would make a read-only draft writable, and would fail if the old
/// file is read-only or somebody is reading it.
pub fn put_in_place(mut draft: TempPath, path: &Path) -> io::Result<()> {
    fs::rename(&draft, path).or_else(|cause| {
        let is_read_only = path.symlink_metadata().is_ok_and(|old| old.is_file() && old.permissions().readonly());
        if cfg!(unix) || !is_read_only {
            return Err(cause);
        }
        files::set_mode(path, 0o644)?;
        fs::rename(&draft, path).inspect_err(|_| _ = files::set_mode(path, 0o444))
    })?;
    draft.disable_cleanup(true);
    Ok(())
}

fn replace(path: &Path, content: &[u8], new_mode: u32) -> io::Result<()> {
    let target = follow_links(path)?;
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let old = fs::metadata(&target).ok();
    let mode = if old.is_some() { 0o600 } else { new_mode };
    let mut draft = new_draft(folder, ".tmp", mode)?;
    draft.write_all(content)?;
    if let Some(old) = old {
        take_after(draft.as_file(), &old)?;
    }
    draft.as_file().sync_all()?;
    put_in_place(draft.into_temp_path(), &target)
}

/// A file in `folder` that is removed unless it is [put in place](put_in_place).
#[cfg(unix)]
pub fn new_draft(folder: &Path, prefix: &str, mode: u32) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(prefix)
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))
        .tempfile_in(folder)
}

/// `tempfile`'s own would stay marked as temporary, which backup programs pass over.
#[cfg(windows)]
pub fn new_draft(folder: &Path, prefix: &str, _mode: u32) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(prefix).make_in(folder, |path| File::create_new(path))
}

#[cfg(unix)]
fn take_after(draft: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root may give a file away, and only root could have taken it from its owner.
    let _ = fchown(draft, Some(old.uid()), Some(old.gid()));
    draft.set_permissions(old.permissions())
}

/// The draft has the access list of its folder, as the old file has unless somebody changed it.
#[cfg(windows)]
fn take_after(_draft: &File, _old: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Unlike `canonicalize`, this also follows a link whose target does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.set_file_name(target);
    }
    // The system has its own words for a loop of links.
    fs::canonicalize(path)
}
