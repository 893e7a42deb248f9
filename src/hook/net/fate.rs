//! Works out what became of a file's content: lost, merely rewritten, or kept somewhere else.

use std::cell::{LazyCell, OnceCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::holding::{Holding, OpenRepository, is_same_text};
use super::likeness;
use super::site::Site;
use crate::model::limits;
use crate::platform::{files, stamp};
use crate::state::backups::checkpoint::{Held, HeldFile};
use crate::state::backups::{Fate, SavedFile, Version};

/// The entries around the project among which a file that has left it is sought.
const NEARBY_ENTRIES: usize = 20_000;
/// The new files that are read to see whether one has taken in a vanished file.
const READ_NEW_FILES: usize = 16;
/// With fewer added words than this, their going is more likely an edit than a rollback.
const TELLING_WORDS: usize = 3;

pub struct Judge<'a> {
    site: &'a Site,
    before: &'a Held,
    repositories: Vec<OpenRepository<'a>>,
    /// The contents that the checkpoint now has.
    contents: BTreeSet<&'a str>,
    /// The files that are new or have changed.
    written: Vec<&'a HeldFile>,
    written_by_content: BTreeMap<&'a str, Vec<&'a HeldFile>>,
    nearby: OnceCell<BTreeMap<u64, PathBuf>>,
}

impl<'a> Judge<'a> {
    pub fn new(site: &'a Site, before: &'a Held, now: &'a Held) -> Self {
        let was: BTreeMap<_, _> = before.files.iter().map(|file| (&file.path, &file.saved)).collect();
        let written: Vec<_> = now.files.iter().filter(|file| was.get(&file.path) != Some(&&file.saved)).collect();
        let mut written_by_content = BTreeMap::<_, Vec<_>>::new();
        for &file in &written {
            if let Some(sha256) = file.saved.as_ref().and_then(Version::sha256) {
                written_by_content.entry(sha256).or_default().push(file);
            }
        }
        Self {
            site,
            before,
            repositories: before.repositories.iter().map(OpenRepository::new).collect(),
            contents: now.files.iter().filter_map(|file| file.saved.as_ref()?.sha256()).collect(),
            written,
            written_by_content,
            nearby: OnceCell::new(),
        }
    }

    /// `file.was` is the content before, and the file on disk is what came of it. `is_thorough` is for a change
    /// that nobody saw being made, and also looks for a file that was moved or merged into another.
    pub fn fate(&self, file: &SavedFile, inode: Option<u64>, is_thorough: bool) -> Fate {
        let is_small = |size| size <= limits::FILE_BYTES as u64;
        let old = is_small(file.was.size()).then(|| self.site.store.objects().read(&file.was).ok()).flatten();
        let fate = match (file.path.symlink_metadata().ok().filter(fs::Metadata::is_file), &old) {
            (None, _) if file.path.is_file() => Fate::Replaced,
            (None, _) => Fate::Deleted,
            (Some(_), _) if file.was.size() == 0 => Fate::Rewritten,
            (Some(now), _) if now.len() == 0 => Fate::Emptied,
            (Some(now), Some(old)) if is_small(now.len()) => self.by_content(file, old, is_thorough),
            (Some(now), _) if now.len() < file.was.size() / 2 => Fate::Replaced,
            (Some(_), _) => Fate::Rewritten,
        };
        let in_git =
            LazyCell::new(|| if is_thorough || fate != Fate::Deleted { self.git_holding(file) } else { Holding::No });
        if !fate.is_loss() {
            fate
        } else if self.is_renamed(file, inode) || *in_git == Holding::AtItsPath {
            Fate::Kept
        } else if self.is_copied(file) || *in_git == Holding::Elsewhere {
            Fate::Duplicate
        } else if is_thorough && self.is_moved_away(file, inode) {
            // Nothing watches its new place, so the old version must stay in a backup.
            Fate::Duplicate
        } else if is_thorough && old.is_some_and(|old| self.is_taken_in(file, &old, inode)) {
            // This is a guess, so the old version must stay in a backup.
            Fate::Rewritten
        } else {
            fate
        }
    }

    fn is_renamed(&self, file: &SavedFile, inode: Option<u64>) -> bool {
        let same_content = file.was.sha256().and_then(|sha256| self.written_by_content.get(sha256));
        same_content.into_iter().flatten().any(|new| {
            let (is_same_file, is_namesake) = (Some(new.inode) == inode, new.path.file_name() == file.path.file_name());
            // All empty files are alike.
            if file.was.size() == 0 { is_same_file && is_namesake } else { is_same_file || is_namesake }
        })
    }

    /// The same for a version that the index no longer has.
    pub fn fate_of_staged(&self, file: &SavedFile) -> Fate {
        let on_disk = files::read_regular(&file.path, limits::FILE_BYTES).unwrap_or_default();
        let Some((git, relative)) = self.repository_of(&file.path) else { return Fate::Deleted };
        let committed = git.committed_before(relative).unwrap_or_default();
        // Staging the file again is the usual way in which a staged version ends.
        let is_superseded = || {
            !on_disk.is_empty()
                && !is_same_text(&committed, &on_disk)
                && git.holding(relative, &on_disk, None) != Holding::No
        };
        if self.is_copied(file) || self.git_holding(file) != Holding::No || is_superseded() {
            return Fate::Kept;
        }
        let (added, kept) =
            likeness::added_words(&committed, &self.site.store.objects().read(&file.was).unwrap_or_default(), &on_disk);
        if 2 * kept >= added { Fate::Rewritten } else { Fate::Deleted }
    }

    fn is_copied(&self, file: &SavedFile) -> bool {
        file.was.sha256().is_some_and(|sha256| self.contents.contains(sha256))
    }

    fn by_content(&self, file: &SavedFile, old: &[u8], is_thorough: bool) -> Fate {
        let Ok(new) = files::read_regular(&file.path, limits::FILE_BYTES) else { return Fate::Rewritten };
        let git = self.repository_of(&file.path);
        if let Some((git, relative)) = git
            && let Some(committed) = git.committed_before(relative)
        {
            // An edit that was seen may well put other words in the place of the few that were added.
            let has_lost_edits = || {
                let (added, kept) = likeness::added_words(&committed, old, &new);
                is_thorough && kept == 0 && (added >= TELLING_WORDS || (added > 0 && git.has(&new)))
            };
            if is_same_text(&committed, &new) || has_lost_edits() {
                return if likeness::is_related(&committed, &new) { Fate::Reverted } else { Fate::Replaced };
            }
        }
        // Two files of one project may be much alike, and yet one is no later state of the other.
        let is_another_file = || {
            let has_lost_words = matches!(likeness::added_words(b"", old, &new), (all, kept) if kept < all);
            let is_held = |other: &HeldFile| {
                other.saved.as_ref().is_some_and(|saved| {
                    other.path != file.path && file.left.as_ref().is_some_and(|left| left.has_content_of(saved))
                })
            };
            has_lost_words
                && (self.before.files.iter().any(is_held)
                    || git.is_some_and(|(git, relative)| git.tracks_only_elsewhere(relative, &new)))
        };
        let lost_values = file.secret && likeness::lost_its_values(old, &new);
        if !lost_values && likeness::is_related(old, &new) && !is_another_file() {
            Fate::Rewritten
        } else {
            Fate::Replaced
        }
    }

    fn is_moved_away(&self, file: &SavedFile, inode: Option<u64>) -> bool {
        let moved = inode.and_then(|inode| self.find_nearby(inode));
        moved.is_some_and(|path| Version::of(path).is_ok_and(|there| there.has_content_of(&file.was)))
    }

    fn git_holding(&self, file: &SavedFile) -> Holding {
        let Some((git, relative)) = self.repository_of(&file.path) else { return Holding::No };
        let Ok(content) = self.site.store.objects().read(&file.was) else { return Holding::No };
        git.holding(relative, &content, file.was.sha256())
    }

    /// Whether a new file has all of the old text, or is the old file renamed and then edited.
    fn is_taken_in(&self, file: &SavedFile, old: &[u8], inode: Option<u64>) -> bool {
        let others = || self.written.iter().filter(|other| other.path != file.path);
        let read = |other: &&HeldFile| files::read_regular(&other.path, limits::FILE_BYTES).ok();
        let is_namesake =
            |other: &&&HeldFile| Some(other.inode) == inode || other.path.file_stem() == file.path.file_stem();
        let has_all_words = |new: &[u8]| {
            let (words, kept) = likeness::added_words(b"", old, new);
            10 * kept >= 9 * words && likeness::is_related(old, new)
        };
        let contains_text = |new: Vec<u8>| {
            str::from_utf8(old).is_ok_and(|old| !old.is_empty() && String::from_utf8_lossy(&new).contains(old))
        };
        others().filter(is_namesake).take(READ_NEW_FILES).filter_map(read).any(|new| has_all_words(&new))
            || (self.written.len() <= READ_NEW_FILES && others().filter_map(read).any(contains_text))
    }

    /// Where the file or folder with this inode is, if it is in the project's build output or not far outside.
    pub fn find_nearby(&self, inode: u64) -> Option<&PathBuf> {
        self.nearby.get_or_init(|| self.list_nearby()).get(&inode)
    }

    /// A listing gives each entry's inode, so nothing needs a `stat`.
    fn list_nearby(&self) -> BTreeMap<u64, PathBuf> {
        let files = self.before.files.iter().map(|file| file.inode);
        let wanted: BTreeSet<_> = files.chain(self.before.repositories.iter().map(|held| held.inode)).collect();
        let around =
            [self.site.project.parent(), self.site.world.home.as_deref()].into_iter().flatten().map(Path::to_owned);
        let mut pending: VecDeque<_> =
            [self.site.project.clone(), std::env::temp_dir()].into_iter().chain(around).collect();
        let (mut found, mut seen, mut left) = (BTreeMap::new(), BTreeSet::new(), NEARBY_ENTRIES);
        while let Some(folder) = pending.pop_front() {
            if !seen.insert(folder.clone()) {
                continue;
            }
            for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(left) {
                left -= 1;
                let (inode, is_folder) =
                    (stamp::listed_inode(&entry), entry.file_type().is_ok_and(|kind| kind.is_dir()));
                if wanted.contains(&inode) {
                    found.entry(inode).or_insert_with(|| entry.path());
                }
                // Hidden folders are git's, monban's own and other programs'. `Library` makes macOS ask the user.
                let name = entry.file_name();
                if is_folder && left > 0 && !name.as_encoded_bytes().starts_with(b".") && name != "Library" {
                    pending.push_back(entry.path());
                }
            }
        }
        found
    }

    fn repository_of<'p>(&self, path: &'p Path) -> Option<(&OpenRepository<'a>, &'p Path)> {
        let holders = self.repositories.iter().filter_map(|git| Some((git, path.strip_prefix(&git.before.top).ok()?)));
        holders.min_by_key(|(_, relative)| relative.as_os_str().len())
    }
}
