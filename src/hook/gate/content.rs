//! A digest of everything in a checkout that a check can depend on, ignored files apart.

use std::fs;
use std::path::Path;

use git2::{Repository, Status, StatusOptions};

use crate::model::limits;
use crate::platform::{files, names, places, repository};
use crate::state::digest;

#[derive(PartialEq, Eq)]
pub struct Content {
    /// The branch, its commit, and every staged or unstaged change.
    pub tracked: String,
    pub untracked: String,
}

impl Content {
    /// `None` where git cannot tell, so that nothing is remembered.
    pub fn of(folder: &Path) -> Option<Self> {
        Self::within(&repository::open(&places::checkout_top(folder)?.join(".git"))?, 0)
    }

    fn within(repository: &Repository, depth: usize) -> Option<Self> {
        let top = repository.workdir()?;
        let head =
            repository.head().ok().map(|head| digest([head.name_bytes(), format!("{:?}", head.target()).as_bytes()]));
        let (mut tracked, mut untracked) = (Vec::from_iter(head), Vec::new());
        let mut options = StatusOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true);
        for entry in repository.statuses(Some(&mut options)).ok()?.iter() {
            let staged = entry.head_to_index().map(|delta| (delta.new_file().id(), delta.new_file().mode()));
            let on_disk = on_disk(&top.join(names::from_bytes(entry.path_bytes())), depth)?;
            let list = if entry.status() == Status::WT_NEW { &mut untracked } else { &mut tracked };
            list.push(digest([entry.path_bytes(), format!("{staged:?} {on_disk}").as_bytes()]));
        }
        Some(Self { tracked: digest(tracked), untracked: digest(untracked) })
    }
}

fn on_disk(path: &Path, depth: usize) -> Option<String> {
    let Ok(metadata) = path.symlink_metadata() else { return Some("missing".into()) };
    Some(if metadata.is_symlink() {
        format!("link {:?}", fs::read_link(path).ok()?)
    } else if metadata.is_dir() {
        // A submodule, or a folder in a file's place, whose own files are listed as untracked.
        let Some(nested) = repository::open(&path.join(".git")) else { return Some("folder".into()) };
        let content = (depth < limits::NESTING).then(|| Content::within(&nested, depth + 1))??;
        format!("repository {} {}", content.tracked, content.untracked)
    } else if let Ok(bytes) = files::read_regular(path, limits::FILE_BYTES) {
        format!("file {} {}", files::is_executable(&metadata), digest([bytes]))
    } else {
        format!("large {} {:?}", metadata.len(), metadata.modified().ok()?)
    })
}
