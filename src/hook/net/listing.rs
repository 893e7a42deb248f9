//! Finds a project's only copies: all of them, or just those that have turned up in a few places.

use std::collections::{BTreeSet, VecDeque};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::site::Site;
use crate::model::effect::Repo;
use crate::model::message::Message;
use crate::platform::{places, stamp};
use crate::sim::world::{Lone, StagedVersion};
use crate::state::backups::checkpoint::FileKind;

/// The entries that are looked at outside a repository, nearest first.
const WALKED_ENTRIES: usize = 100_000;
/// The entries that are looked at for new work around one call.
const SEARCHED_ENTRIES: usize = 5_000;
/// A project with no more files and folders than this has a lookout on each.
const SMALL_PROJECT: usize = 128;
/// The folders with a lookout in any other project.
const LOOKOUT_FOLDERS: usize = 48;

pub struct Candidate {
    pub path: PathBuf,
    pub kind: FileKind,
    pub size: u64,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<Candidate>,
    /// The project's own comes first.
    pub repos: Vec<Repo>,
    pub staged: Vec<StagedVersion>,
    /// What could not be listed.
    pub gaps: Vec<Message>,
}

impl Listing {
    pub fn of(site: &Site) -> Self {
        let mut listing = Self::default();
        if !listing.add_repository(site, &site.project) {
            listing.add_plain_folder(site);
        }
        if let Some(state) = places::state().filter(|state| state.starts_with(&site.project)) {
            listing.files.retain(|file| !file.path.starts_with(&state));
        }
        listing
    }

    /// False if the folder is not the top of a checkout.
    fn add_repository(&mut self, site: &Site, top: &Path) -> bool {
        let Some(repo) = site.world.untouched().repo_at(top) else { return false };
        // Large ignored files are listed too, so that the user can be told that they are left out.
        let found = site.world.only_copies(&repo, u64::MAX);
        self.files.extend(found.files.into_iter().map(|file| {
            let kind = match file.kind {
                Lone::Edited => FileKind::Edited,
                Lone::Untracked => FileKind::Untracked,
                Lone::Ignored => FileKind::Ignored,
            };
            Candidate { path: file.path, kind, size: file.size }
        }));
        self.repos.extend(found.repos);
        self.staged.extend(found.staged);
        self.gaps.extend(found.gaps);
        true
    }

    fn add_plain_folder(&mut self, site: &Site) {
        let is_whole = walk([site.project.clone()], WALKED_ENTRIES, |path, metadata| {
            if !metadata.is_dir() && !site.world.is_build_output(path) {
                self.files.push(Candidate { path: path.to_owned(), kind: FileKind::Untracked, size: metadata.len() });
            }
            metadata.is_dir() && site.looks_into(path) && !self.add_repository(site, path)
        });
        self.gaps.extend((!is_whole).then(|| m::too_many_entries(WALKED_ENTRIES)));
    }
}

/// Visits the files, links and folders under `folders`, nearest first. `visit` says whether to go into a folder.
/// False if there were more than `most`.
fn walk(
    folders: impl IntoIterator<Item = PathBuf>,
    most: usize,
    mut visit: impl FnMut(&Path, &Metadata) -> bool,
) -> bool {
    let (mut pending, mut left) = (VecDeque::from_iter(folders), most);
    while let Some(folder) = pending.pop_front() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Some(rest) = left.checked_sub(1) else { return false };
            left = rest;
            let Some(metadata) = entry.metadata().ok().filter(is_ordinary) else { continue };
            let path = entry.path();
            if visit(&path, &metadata) {
                pending.push_back(path);
            }
        }
    }
    true
}

fn is_ordinary(metadata: &Metadata) -> bool {
    metadata.is_file() || metadata.is_dir() || metadata.is_symlink()
}

/// What has been created or changed in a few places.
#[derive(Default)]
pub struct NewWork {
    pub files: Vec<Candidate>,
    pub folders: Vec<PathBuf>,
}

impl NewWork {
    /// Looks at `places`, and into those that are folders, for what has changed since `time`. Git's index is not
    /// read, since that is slow in a large repository: a file that git holds after all costs one needless copy.
    pub fn find(site: &Site, places: &BTreeSet<&PathBuf>, time: SystemTime, is_known: impl Fn(&Path) -> bool) -> Self {
        let (mut found, mut seen) = (Self::default(), BTreeSet::new());
        let mut visit = |path: &Path, metadata: &Metadata| {
            if is_known(path) || !stamp::has_changed_since(metadata, time) || !seen.insert(path.to_owned()) {
                return false;
            }
            if metadata.is_dir() {
                let goes_in = site.looks_into(path);
                found.folders.extend(goes_in.then(|| path.to_owned()));
                return goes_in;
            }
            let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != site.project);
            if folders.all(|folder| site.looks_into(folder)) && !site.world.is_build_output(path) {
                let kind = if site.world.is_ignored(path) { FileKind::Ignored } else { FileKind::Untracked };
                found.files.push(Candidate { path: path.to_owned(), kind, size: metadata.len() });
            }
            false
        };
        let inside = places.iter().filter(|path| path.starts_with(&site.project));
        let folders: Vec<_> = inside
            .filter(|path| {
                path.symlink_metadata().is_ok_and(|metadata| is_ordinary(&metadata) && visit(path, &metadata))
            })
            .map(|path| (*path).clone())
            .collect();
        walk(folders, SEARCHED_ENTRIES, visit);
        found
    }
}

/// Every folder and clean file of a small project. Of a larger one, the folders that hold only copies and then the
/// topmost, so that a call costs the same at any size.
pub fn choose_lookouts(site: &Site, only_copies: &BTreeSet<&PathBuf>) -> Vec<PathBuf> {
    let (mut folders, mut files) = (Vec::new(), Vec::new());
    let is_whole = walk([site.project.clone()], 4 * SMALL_PROJECT, |path, metadata| {
        let goes_in = metadata.is_dir() && site.looks_into(path);
        if goes_in {
            folders.push(path.to_owned());
        } else if metadata.is_file() && !only_copies.contains(&path.to_owned()) {
            files.push(path.to_owned());
        }
        goes_in
    });
    let top = [site.project.clone()].into_iter();
    if is_whole && folders.len() + files.len() <= SMALL_PROJECT {
        return top.chain(folders).chain(files).collect();
    }
    let busy = BTreeSet::from_iter(only_copies.iter().filter_map(|path| path.parent()));
    let busy = busy.into_iter().take(LOOKOUT_FOLDERS / 2).map(Path::to_owned);
    first_distinct(top.chain(busy).chain(folders), LOOKOUT_FOLDERS)
}

/// Adds the places where work has just turned up, at the cost of the last of the others if there are too many.
pub fn extend_lookouts<'a>(site: &Site, known: impl Iterator<Item = &'a PathBuf>, new: &NewWork) -> Vec<PathBuf> {
    let parents = new.files.iter().filter_map(|file| file.path.parent().map(Path::to_owned));
    let busy = first_distinct(parents.chain(new.folders.iter().cloned()), LOOKOUT_FOLDERS / 2);
    first_distinct(
        [site.project.clone()].into_iter().chain(busy).chain(known.cloned()),
        SMALL_PROJECT + LOOKOUT_FOLDERS,
    )
}

fn first_distinct(paths: impl Iterator<Item = PathBuf>, most: usize) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    paths.filter(|path| seen.insert(path.clone())).take(most).collect()
}

mod m {
    crate::messages! {
        too_many_entries(count) {
            en: "all but the nearest {count} entries of this folder, which is no git repository",
            ja: "git リポジトリではないこのフォルダーのうち、浅い順に {count} 件を超える項目",
        }
    }
}
