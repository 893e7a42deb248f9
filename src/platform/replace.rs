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

/// Renames a finished draft. On Windows, `persist` alone would fail while anybody is reading the old file.
pub fn put_in_place(draft: TempPath, path: &Path) -> io::Result<()> {
    draft
        .persist(path)
        .or_else(|failure| if cfg!(windows) { fs::rename(&failure.path, path) } else { Err(failure.error) })
}

fn replace(path: &Path, content: &[u8], new_mode: u32) -> io::Result<()> {
    let target = follow_links(path)?;
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let old = fs::metadata(&target).ok();
    let mode = if old.is_some() { 0o600 } else { new_mode };
    let mut draft = new_draft(folder, mode)?;
    draft.write_all(content)?;
    if let Some(old) = old {
        take_after(draft.as_file(), &old)?;
    }
    draft.as_file().sync_all()?;
    put_in_place(draft.into_temp_path(), &target)
}

#[cfg(unix)]
fn new_draft(folder: &Path, mode: u32) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(std::os::unix::fs::PermissionsExt::from_mode(mode)).tempfile_in(folder)
}

#[cfg(windows)]
fn new_draft(folder: &Path, _mode: u32) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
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
