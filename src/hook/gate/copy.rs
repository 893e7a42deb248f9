//! A temporary checkout of what a push sends, for a check that cannot run on the work tree.

use std::fs;
use std::path::Path;

use git2::build::CheckoutBuilder;
use git2::{Repository, StatusOptions};
use tempfile::TempDir;

use crate::model::effect::Repo;
use crate::platform::{files, names};
use crate::sim::world::{Committed, Outgoing};

/// Ignored folders that a check needs and does not build. Build output is not shared, since what another commit
/// built there would look up to date to the user's next build.
const DEPENDENCIES: [&str; 10] =
    ["node_modules", ".venv", "venv", "vendor", ".bundle", ".yarn", ".terraform", "deps", "Pods", ".dart_tool"];

pub fn check_out(repo: &Repo, outgoing: &Outgoing) -> anyhow::Result<TempDir> {
    let (original, folder) =
        (Repository::open(&repo.git_dir)?, tempfile::Builder::new().prefix("monban-gate-").tempdir()?);
    Repository::init(folder.path())?;
    let objects = original.commondir().join("objects");
    fs::write(folder.path().join(".git/objects/info/alternates"), names::to_bytes(&objects))?;
    let copy = Repository::open(folder.path())?;
    if let Some(commit) = outgoing.commit {
        copy.set_head_detached(commit)?;
        copy.checkout_head(Some(CheckoutBuilder::new().force()))?;
    }
    for (path, version) in &outgoing.changes {
        let (from, to) = (repo.top.join(path), folder.path().join(path));
        if to.symlink_metadata().is_ok_and(|old| !old.is_dir()) {
            fs::remove_file(&to)?;
        }
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        match (version, from.symlink_metadata()) {
            (Committed::Staged(blob), on_disk) => {
                fs::write(&to, original.find_blob(*blob)?.content())?;
                on_disk.map_or(Ok(()), |file| fs::set_permissions(&to, file.permissions()))?;
            }
            (Committed::OnDisk, Ok(link)) if link.is_symlink() => files::symlink(&fs::read_link(&from)?, &to)?,
            (Committed::OnDisk, Ok(file)) if file.is_file() => drop(fs::copy(&from, &to)?),
            _ => {}
        }
    }
    lend_ignored(&original, &repo.top, folder.path())?;
    Ok(folder)
}

/// Gives the copy the submodules, the installed dependencies and the small ignored files, such as `.env`.
fn lend_ignored(original: &Repository, top: &Path, copy: &Path) -> anyhow::Result<()> {
    const LARGEST_FILE: u64 = 1 << 20;
    for submodule in original.submodules().unwrap_or_default() {
        if fs::remove_dir(copy.join(submodule.path())).is_ok() {
            files::symlink(&top.join(submodule.path()), &copy.join(submodule.path()))?;
        }
    }
    let statuses = original.statuses(Some(StatusOptions::new().include_ignored(true).include_untracked(true)));
    let ignored = statuses.iter().flatten().filter(|entry| entry.status().is_ignored());
    let mut paths: Vec<_> = ignored.map(|entry| names::from_bytes(entry.path_bytes()).components().collect()).collect();
    if statuses.is_err() {
        paths.extend(DEPENDENCIES.map(std::path::PathBuf::from));
    }
    let mut excluded = String::new();
    for path in paths {
        let (from, to) = (top.join(&path), copy.join(&path));
        if to.symlink_metadata().is_ok() || !to.parent().is_some_and(Path::is_dir) {
            continue;
        }
        if from.is_dir() && DEPENDENCIES.iter().any(|name| path.ends_with(name)) {
            files::symlink(&from, &to)?;
            // A rule such as `node_modules/` does not match a link.
            excluded += &format!("/{}\n", path.display());
        } else if from.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE) {
            fs::copy(&from, &to)?;
        }
    }
    fs::create_dir_all(copy.join(".git/info"))?;
    Ok(fs::write(copy.join(".git/info/exclude"), excluded)?)
}
