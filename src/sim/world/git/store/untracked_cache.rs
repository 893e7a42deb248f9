//! Git's untracked cache, which spares listing the folders in which `git status` last found nothing new.
//!
//! A folder is taken on git's word only if it is as git saw it, and so is every ignore file that holds in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use git2::{ObjectType, Oid};

use super::checkout::{Checkout, read_file};
use super::index_extensions::set_bits;
use super::index_file::{number_at, take_number};
use super::untracked::Listing;
use crate::model::truth::Cause;
use crate::platform::folder::{self, Stamp};
use crate::platform::names;
use crate::sim::world::kind::Kind;

/// The times, the inode and the other numbers that git keeps about a folder.
const STAT_BYTES: usize = 36;
const LONGEST_PATH: usize = 4096;

struct Cache {
    /// The ids of the files of [`Checkout::outer_ignore_files`].
    outer_rules: [Oid; 2],
    /// Each comes after the one that it is in.
    folders: Vec<CachedFolder>,
}

#[derive(Default)]
struct CachedFolder {
    path: PathBuf,
    parent: Option<usize>,
    has_untracked: bool,
    /// Set where git has listed all of it.
    stamp: Option<Stamp>,
    /// The id of its `.gitignore`.
    rules: Option<Oid>,
}

impl Checkout {
    /// The folders whose untracked files are all ignored, each with its subfolders that are not.
    pub fn cached_listings(&self) -> Result<BTreeMap<PathBuf, Listing>, Cause> {
        let mut listings = BTreeMap::<_, Listing>::new();
        let Some(cache) = Cache::parse(self.index.untracked_cache()?, self.objects.id_bytes()) else {
            return Ok(listings);
        };
        self.entries.spend(cache.folders.len())?;
        let mut outer = self.outer_ignore_files().into_iter().zip(cache.outer_rules);
        if !outer.all(|(file, id)| self.rules_as_cached(&file, Some(id)).is_some()) {
            return Ok(listings);
        }
        let mut has_same_rules = Vec::new();
        for cached in &cache.folders {
            let path = self.top.join(&cached.path);
            let is_unchanged = cached.stamp.is_some_and(|stamp| self.is_folder_as_cached(&path, stamp));
            let ignore_file = match cached.parent.map(|parent| has_same_rules.get(parent)) {
                Some(Some(false) | None) => None,
                // A new ignore file would have changed the folder.
                _ if is_unchanged && cached.rules.is_none() => Some(Vec::new()),
                _ => self.rules_as_cached(&path.join(".gitignore"), cached.rules),
            };
            has_same_rules.push(ignore_file.is_some());
            if let (Some(outer), Some(name)) = (cached.path.parent(), cached.path.file_name())
                && let Some(outer) = listings.get_mut(outer)
            {
                outer.children.push((name.to_owned(), Kind::Folder));
            }
            if let (Some(ignore_file), true, false) = (ignore_file, is_unchanged, cached.has_untracked) {
                listings.insert(cached.path.clone(), Listing { children: Vec::new(), ignore_file });
            }
        }
        Ok(listings)
    }

    /// A folder that changed in the tick in which the index was written may have changed again without a trace.
    fn is_folder_as_cached(&self, path: &Path, cached: Stamp) -> bool {
        folder::stamp(path).is_ok_and(|(_, found)| found == cached && found.modified < self.index.stamp().modified)
    }

    /// An ignore file's text, if it is the one that git had. Git may have added a line end before it took the id.
    fn rules_as_cached(&self, file: &Path, cached: Option<Oid>) -> Option<Vec<u8>> {
        let is_cached = |text: &[u8]| Oid::hash_object_ext(ObjectType::Blob, text, self.objects.format).ok() == cached;
        match read_file(file) {
            Ok(text) => (is_cached(&text) || is_cached(&[&text, &b"\n"[..]].concat())).then_some(text),
            Err(_) => cached.is_none_or(|id| id.is_zero()).then(Vec::new),
        }
    }
}

fn take_name<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    bytes.split_off(..=memchr::memchr(0, bytes)?)?.strip_suffix(b"\0")
}

impl Cache {
    /// `None` where there is no cache, or a damaged one.
    fn parse(mut bytes: &[u8], id_bytes: usize) -> Option<Self> {
        let take_id = |bytes: &mut &[u8]| Oid::from_bytes(bytes.split_off(..id_bytes)?).ok();
        // Where the cache was made, the outer ignore files' numbers and git's flags say nothing that is needed here.
        let place = take_number(&mut bytes)?;
        bytes.split_off(..place.checked_add(2 * STAT_BYTES + 4)?)?;
        let (private_rules, users_rules) = (take_id(&mut bytes)?, take_id(&mut bytes)?);
        if take_name(&mut bytes)? != b".gitignore" {
            return None;
        }
        let mut folders = Self::folders(&mut bytes)?;
        let mut take_bits = || set_bits(&mut bytes, folders.len() + 64);
        let (listed, listed_in_part, with_rules) = (take_bits()?, take_bits()?, take_bits()?);
        for position in listed {
            let numbers = bytes.split_off(..STAT_BYTES)?;
            let number = |at| number_at(numbers, at).unwrap_or_default();
            let (changed, modified) = ((number(0), number(4)), (number(8), number(12)));
            folders.get_mut(position)?.stamp =
                Some(Stamp { changed, modified, inode: number(20), size: number(32).into() });
        }
        for position in listed_in_part {
            folders.get_mut(position)?.stamp = None;
        }
        for position in with_rules {
            folders.get_mut(position)?.rules = Some(take_id(&mut bytes)?);
        }
        Some(Self { outer_rules: [users_rules, private_rules], folders })
    }

    fn folders(bytes: &mut &[u8]) -> Option<Vec<CachedFolder>> {
        // `open` has the folders being read, each with how many of its subfolders are still to come.
        let (mut folders, mut open) = (Vec::<CachedFolder>::new(), Vec::<(usize, usize)>::new());
        for position in 0..take_number(bytes)? {
            let (untracked, subfolders, name) = (take_number(bytes)?, take_number(bytes)?, take_name(bytes)?);
            (0..untracked).try_for_each(|_| take_name(bytes).map(drop))?;
            while open.pop_if(|(_, left)| *left == 0).is_some() {}
            let (parent, path) = match open.last_mut() {
                Some((parent, left)) => {
                    *left -= 1;
                    (Some(*parent), folders.get(*parent)?.path.join(names::from_bytes(name)))
                }
                None => (None, PathBuf::new()),
            };
            if path.as_os_str().len() > LONGEST_PATH || name.contains(&b'/') || name == b".." {
                return None;
            }
            folders.push(CachedFolder { path, parent, has_untracked: untracked > 0, ..CachedFolder::default() });
            open.push((position, subfolders));
        }
        Some(folders)
    }
}
