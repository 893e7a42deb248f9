//! What a gate's temporary checkout needs besides the commit: submodules, dependencies and generated files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use git2::{Repository, StatusOptions};
use walkdir::WalkDir;

use crate::platform::{files, names};

/// These are linked. Anything else is copied, so that what the check builds does not reach the user's next build.
const DEPENDENCIES: [&str; 10] =
    ["node_modules", ".venv", "venv", "vendor", ".bundle", ".yarn", ".terraform", "deps", "Pods", ".dart_tool"];
const COPIED_BYTES: u64 = 50 << 20;
/// What each file counts for at least.
const BLOCK_BYTES: u64 = 4096;

pub fn lend_ignored(original: &Repository, top: &Path, copy: &Path) -> anyhow::Result<()> {
    for submodule in original.submodules().unwrap_or_default() {
        if fs::remove_dir(copy.join(submodule.path())).is_ok() {
            files::symlink(&top.join(submodule.path()), &copy.join(submodule.path()))?;
        }
    }
    let ignored = |statuses: git2::Statuses| -> Vec<PathBuf> {
        let entries = statuses.iter().filter(|entry| entry.status().is_ignored());
        entries.map(|entry| names::from_bytes(entry.path_bytes()).components().collect()).collect()
    };
    let statuses = original.statuses(Some(StatusOptions::new().include_ignored(true).include_untracked(true)));
    let mut paths = statuses.map_or_else(|_| DEPENDENCIES.map(PathBuf::from).to_vec(), ignored);
    // Single files such as `.env` come first, so that no folder takes their room.
    paths.sort_by_cached_key(|path| top.join(path).is_dir());
    let mut room = COPIED_BYTES;
    for path in paths {
        let (from, to) = (top.join(&path), copy.join(&path));
        if to.symlink_metadata().is_ok() || !to.parent().is_some_and(Path::is_dir) {
            continue;
        }
        if from.is_dir() && DEPENDENCIES.iter().any(|name| path.ends_with(name)) {
            link_packages(&path, top, copy)?;
        } else {
            copy_if_it_fits(&from, &to, &mut room)?;
        }
    }
    Ok(())
}

/// Links each package by itself. A workspace's package is a link into the checkout, and must lead into the copy.
fn link_packages(folder: &Path, top: &Path, copy: &Path) -> io::Result<()> {
    fs::create_dir(copy.join(folder))?;
    for entry in fs::read_dir(top.join(folder))?.flatten() {
        let package = folder.join(entry.file_name());
        if entry.file_name().as_encoded_bytes().starts_with(b"@") && entry.file_type()?.is_dir() {
            link_packages(&package, top, copy)?;
            continue;
        }
        let real = names::real(&entry.path()).unwrap_or_else(|_| entry.path());
        let is_installed = |path: &Path| path.iter().any(|name| DEPENDENCIES.iter().any(|known| name == *known));
        let own = real.strip_prefix(top).ok().filter(|path| !is_installed(path)).map(|path| copy.join(path));
        files::symlink(&own.unwrap_or_else(|| entry.path()), &copy.join(package))?;
    }
    Ok(())
}

/// Copies a file or a folder whole, or not at all.
fn copy_if_it_fits(from: &Path, to: &Path, room: &mut u64) -> io::Result<()> {
    let (mut left, mut entries) = (*room, Vec::new());
    for entry in WalkDir::new(from).into_iter().flatten() {
        let Some(less) = left.checked_sub(entry.metadata().map_or(0, |file| file.len()).max(BLOCK_BYTES)) else {
            return Ok(());
        };
        left = less;
        entries.push(entry);
    }
    *room = left;
    for entry in entries {
        let place: PathBuf = to.iter().chain(entry.path().strip_prefix(from).unwrap_or(Path::new(""))).collect();
        if entry.file_type().is_dir() {
            fs::create_dir(place)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), place)?;
        } else if entry.path_is_symlink() {
            files::symlink(&fs::read_link(entry.path())?, &place)?;
        }
    }
    Ok(())
}
