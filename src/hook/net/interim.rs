//! Lists a repository's only copies through libgit2's status.

use std::collections::BTreeMap;
use std::path::PathBuf;

use git2::{Status, StatusOptions};

use crate::model::effect::Repo;
use crate::model::message::Message;
use crate::platform::{names, repository};
use crate::sim::world::World;

pub enum Lone {
    Edited,
    Untracked,
    Ignored,
}
pub struct LoneFile {
    pub path: PathBuf,
    pub kind: Lone,
    pub size: u64,
}
pub struct StagedVersion {
    pub repo: Repo,
    pub path: PathBuf,
    pub id: String,
}
pub struct LostRef {
    pub repo: Repo,
    pub name: String,
    pub commit: String,
}
#[derive(Default)]
pub struct OnlyCopies {
    pub files: Vec<LoneFile>,
    pub staged: Vec<StagedVersion>,
    pub repos: Vec<Repo>,
    pub gaps: Vec<Message>,
}

pub const NO_REFS: &[LostRef] = &[];

pub fn only_copies(world: &World, repo: &Repo) -> OnlyCopies {
    let mut found = OnlyCopies { repos: vec![repo.clone()], ..OnlyCopies::default() };
    let Some(opened) = repository::open(&repo.git_dir) else { return found };
    let mut options = StatusOptions::new();
    options.include_untracked(true).recurse_untracked_dirs(true).include_ignored(true);
    let Ok(statuses) = opened.statuses(Some(&mut options)) else { return found };
    for entry in statuses.iter() {
        let (path, status) = (repo.top.join(names::from_bytes(entry.path_bytes())), entry.status());
        if status.intersects(Status::INDEX_NEW | Status::INDEX_MODIFIED)
            && status.intersects(Status::WT_MODIFIED | Status::WT_DELETED)
        {
            found.staged.extend(entry.head_to_index().map(|delta| StagedVersion {
                repo: repo.clone(),
                path: path.clone(),
                id: delta.new_file().id().to_string(),
            }));
        }
        for file in walkdir::WalkDir::new(&path)
            .into_iter()
            .filter_entry(|entry| !world.is_build_output(entry.path()))
            .flatten()
            .filter(|entry| !entry.file_type().is_dir())
        {
            let kind = if status.is_ignored() {
                Lone::Ignored
            } else if status.is_wt_new() {
                Lone::Untracked
            } else {
                Lone::Edited
            };
            found.files.push(LoneFile {
                size: file.metadata().map_or(0, |metadata| metadata.len()),
                path: file.into_path(),
                kind,
            });
        }
    }
    found
}

pub fn blob(repo: &Repo, id: &str) -> Option<Vec<u8>> {
    Some(repository::open(&repo.git_dir)?.find_blob(id.parse().ok()?).ok()?.content().to_vec())
}

pub fn ref_tips(repo: &Repo) -> BTreeMap<String, String> {
    let Some(opened) = repository::open(&repo.git_dir) else { return BTreeMap::new() };
    let all = opened.references().into_iter().flatten().flatten();
    all.filter_map(|one| Some((String::from_utf8_lossy(one.name_bytes()).into_owned(), one.target()?.to_string())))
        .collect()
}
