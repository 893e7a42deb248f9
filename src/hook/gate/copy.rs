//! A temporary checkout of what a push sends, for a check that cannot run on the work tree.

use std::fs;

use git2::Repository;
use git2::build::CheckoutBuilder;
use tempfile::TempDir;

use super::lend::lend_ignored;
use crate::model::effect::Repo;
use crate::platform::{files, names, repository};
use crate::sim::world::{Committed, Outgoing};

pub fn check_out(repo: &Repo, outgoing: &Outgoing) -> anyhow::Result<TempDir> {
    let original = repository::open(&repo.git_dir).ok_or_else(|| m::unreadable(&repo.git_dir))?;
    let folder = tempfile::Builder::new().prefix("monban-gate-").tempdir()?;
    Repository::init(folder.path())?;
    let objects = original.commondir().join("objects");
    fs::write(folder.path().join(".git/objects/info/alternates"), names::to_bytes(&objects))?;
    // Many checks compare with `origin/main`, or ask for the latest tag.
    let mut refs = String::new();
    for reference in original.references()?.flatten() {
        if let Some(id) = reference.target() {
            refs += &format!("{id} {}\n", String::from_utf8_lossy(reference.name_bytes()));
        }
    }
    fs::write(folder.path().join(".git/packed-refs"), refs)?;
    if let Ok(shallow) = fs::read(original.commondir().join("shallow")) {
        fs::write(folder.path().join(".git/shallow"), shallow)?;
    }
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

mod m {
    crate::messages! {
        unreadable(path) { en: "{path} cannot be read", ja: "{path} を読み取れません" }
    }
}
