//! A checkout's index, whether it is plain, split or sparse.
//!
//! A question about a few names reads only their part of the file. The whole is loaded for a question about
//! everything, or once so many parts have been read that loading it is cheaper.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::entry::{Entries, Entry};
use super::index_extensions::{CachedTrees, Extensions, Link};
use super::index_file::{IndexFile, damaged};
use super::objects::Objects;
use crate::model::limits;
use crate::model::truth::Cause;
use crate::platform::folder::{self, Stamp};
use crate::platform::names;
use crate::sim::budget::Allowance;

/// An index of up to this size costs no more to load than to search.
const SMALL_BYTES: u64 = 1 << 15;
/// Reading parts may cost this much in all, where a search costs 1.
const PARTS_COST: usize = 64;
/// Reading a part of a file that cannot be searched.
const SCAN_COST: usize = 10;

pub struct Index {
    path: PathBuf,
    top: PathBuf,
    objects: Rc<Objects>,
    allowance: Rc<Allowance>,
    /// The checkout is sparse, so the index may have a folder in place of its files.
    may_be_sparse: bool,
    stamp: OnceCell<Option<Stamp>>,
    is_split: OnceCell<bool>,
    whole: OnceCell<Result<Whole, Cause>>,
    parts: RefCell<BTreeMap<Bounds, Entries>>,
    parts_cost: Cell<usize>,
}

/// A first name, and the name before which to stop.
type Bounds = (Vec<u8>, Vec<u8>);

#[derive(Default)]
struct Whole {
    entries: Entries,
    extensions: Vec<u8>,
}

impl Index {
    pub fn new(git_dir: &Path, top: &Path, objects: Rc<Objects>, allowance: Rc<Allowance>, is_sparse: bool) -> Self {
        Self {
            path: git_dir.join("index"),
            top: top.to_owned(),
            objects,
            allowance,
            may_be_sparse: is_sparse,
            stamp: OnceCell::new(),
            is_split: OnceCell::new(),
            whole: OnceCell::new(),
            parts: RefCell::default(),
            parts_cost: Cell::new(0),
        }
    }

    /// The file's own size and times. All are 0 where there is no index yet.
    pub fn stamp(&self) -> Stamp {
        self.stamp.get_or_init(|| folder::stamp(&self.path).ok().map(|(_, stamp)| stamp)).unwrap_or_default()
    }

    pub fn all(&self) -> Result<Entries, Cause> {
        Ok(self.whole()?.entries.clone())
    }

    /// The entries of one file: none, one, or those of a conflict.
    pub fn named(&self, relative: &Path) -> Result<Entries, Cause> {
        let name = &*names::to_bytes(relative);
        self.between(name, &[name, b"\0"].concat())
    }

    /// The entries inside a folder. The empty path is the top.
    pub fn inside(&self, folder: &Path) -> Result<Entries, Cause> {
        match &*names::to_bytes(folder) {
            b"" => self.all(),
            // `0` is the byte after `/`.
            name => self.between(&[name, b"/"].concat(), &[name, b"0"].concat()),
        }
    }

    pub fn cached_trees(&self) -> Result<CachedTrees, Cause> {
        let extensions = Extensions::parse(&self.whole()?.extensions).unwrap_or_default();
        Ok(extensions.cached_trees(self.objects.id_bytes()))
    }

    /// Empty where git keeps none.
    pub fn untracked_cache(&self) -> Result<&[u8], Cause> {
        Ok(Extensions::parse(&self.whole()?.extensions).unwrap_or_default().untracked)
    }

    /// The files whose names have this ending. Finding that there are none does not load the index.
    pub fn ending_with(&self, ending: &[u8]) -> Result<Vec<PathBuf>, Cause> {
        if !self.is_cheap_to_load() && !self.is_split() {
            let file = IndexFile::open(&self.path, self.objects.id_bytes()).map_err(|error| self.fault(&error))?;
            self.allowance.spend(file.count)?;
            if !file.may_have_ending(ending).map_err(|error| self.fault(&error))? {
                return Ok(Vec::new());
            }
        }
        let all = self.all()?;
        self.allowance.spend(all.len())?;
        Ok(all.iter().filter(|entry| entry.name.ends_with(ending)).map(Entry::path).collect())
    }

    /// Whether asking about every entry costs about as little as asking about one.
    pub fn is_cheap_to_load(&self) -> bool {
        self.whole.get().is_some() || self.stamp().size <= 8 * SMALL_BYTES
    }

    fn between(&self, from: &[u8], until: &[u8]) -> Result<Entries, Cause> {
        if self.whole.get().is_none()
            && self.stamp().size > 0
            && let Some(part) = self.part(from, until)?
        {
            // The file may lie in a folder that the index has as one entry.
            let mut folders = memchr::memchr_iter(b'/', from).filter_map(|slash| from.get(..=slash));
            let is_entry = |folder: &[u8]| {
                self.part(folder, &[folder, b"\0"].concat())
                    .map_or(true, |part| part.is_none_or(|part| !part.is_empty()))
            };
            let is_folded =
                part.iter().any(Entry::is_folder) || (self.may_be_sparse && part.is_empty() && folders.any(is_entry));
            if !is_folded {
                return Ok(part);
            }
        }
        Ok(self.all()?.between(from, until))
    }

    /// `None` where the whole index should be loaded instead.
    fn part(&self, from: &[u8], until: &[u8]) -> Result<Option<Entries>, Cause> {
        let bounds = (from.to_vec(), until.to_vec());
        if let Some(known) = self.parts.borrow().get(&bounds) {
            return Ok(Some(known.clone()));
        } else if self.parts_cost.get() >= PARTS_COST {
            return Ok(None);
        }
        let Some(entries) = self.read_part(from, until).map_err(|error| self.fault(&error))? else { return Ok(None) };
        self.allowance.spend(entries.len() + 1)?;
        Ok(Some(self.parts.borrow_mut().entry(bounds).insert_entry(entries.into()).get().clone()))
    }

    fn read_part(&self, from: &[u8], until: &[u8]) -> io::Result<Option<Vec<Entry>>> {
        let (id_bytes, is_split) = (self.objects.id_bytes(), self.is_split());
        if !is_split && self.stamp().size <= SMALL_BYTES {
            return Ok(None);
        }
        let mut file = IndexFile::open(&self.path, id_bytes)?;
        let can_search = file.can_search() && !is_split;
        self.parts_cost.update(|cost| cost + if can_search { 1 } else { SCAN_COST });
        if is_split {
            let (own, extensions) = file.read_whole()?;
            return self.joined(own, &extensions, from, Some(until)).map(Some);
        } else if can_search {
            file.search(from)?;
        } else {
            file.skip_before(from)?;
        }
        let mut found = Vec::new();
        while let Some(name) = file.advance()? {
            if name >= from {
                if name >= until {
                    break;
                }
                found.push(file.entry()?);
            }
        }
        Ok(Some(found))
    }

    fn is_split(&self) -> bool {
        *self.is_split.get_or_init(|| self.has_shared_index())
    }

    /// The link to a shared index stands at the very end of the file, so the shared file is looked for instead.
    fn has_shared_index(&self) -> bool {
        let neighbours = self.path.parent().and_then(|git_dir| git_dir.read_dir().ok());
        neighbours
            .into_iter()
            .flatten()
            .flatten()
            .any(|file| file.file_name().as_encoded_bytes().starts_with(b"sharedindex."))
    }

    /// The entries within some bounds, from an index's own entries and those of the shared index that it links to.
    fn joined(
        &self,
        mut own: Vec<Entry>,
        extensions: &[u8],
        from: &[u8],
        until: Option<&[u8]>,
    ) -> io::Result<Vec<Entry>> {
        let (id_bytes, extensions) = (self.objects.id_bytes(), Extensions::parse(extensions).ok_or_else(damaged)?);
        let is_past = |name: &[u8]| until.is_some_and(|until| name >= until);
        if !extensions.is_split() {
            own.retain(|entry| *entry.name >= *from && !is_past(&entry.name));
            return Ok(own);
        }
        let Link { shared, deleted, replaced } = extensions.link(id_bytes, limits::GIT_ENTRIES).ok_or_else(damaged)?;
        let shared = self.path.with_file_name(format!("sharedindex.{shared}"));
        let mut file = IndexFile::open(&shared, id_bytes).map_err(|_| damaged())?;
        let (replacements, added) = own.split_at_checked(replaced.len()).ok_or_else(damaged)?;
        let mut entries: Vec<_> =
            added.iter().filter(|entry| *entry.name >= *from && !is_past(&entry.name)).cloned().collect();
        for position in 0.. {
            match file.advance()? {
                Some(name) if name < from => {}
                Some(name) if !is_past(name) => {
                    if deleted.binary_search(&position).is_err() {
                        let entry = file.entry()?;
                        entries.push(
                            match replaced.binary_search(&position).ok().and_then(|at| replacements.get(at)) {
                                Some(replacement) => Entry { name: entry.name, ..replacement.clone() },
                                None => entry,
                            },
                        );
                    }
                }
                _ => break,
            }
        }
        // The sort is stable, so an added entry stays before a shared one of the same name, and wins.
        entries.sort_by(|a, b| (&a.name, a.stage).cmp(&(&b.name, b.stage)));
        entries.dedup_by(|a, b| a.name == b.name && a.stage == b.stage);
        Ok(entries)
    }

    fn whole(&self) -> Result<&Whole, Cause> {
        self.whole.get_or_init(|| self.load()).as_ref().map_err(Cause::clone)
    }

    fn load(&self) -> Result<Whole, Cause> {
        let file = match IndexFile::open(&self.path, self.objects.id_bytes()) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(Whole::default());
            }
            other => other.map_err(|error| self.fault(&error))?,
        };
        self.allowance.spend(file.count.max(file.bytes as usize / 256))?;
        let read =
            file.read_whole().and_then(|(own, extensions)| Ok((self.joined(own, &extensions, b"", None)?, extensions)));
        let (mut entries, extensions) = read.map_err(|error| self.fault(&error))?;
        if entries.iter().any(Entry::is_folder) {
            entries = self.unfolded(entries)?;
        }
        Ok(Whole { entries: entries.into(), extensions })
    }

    /// Puts its files in the place of each folder of a sparse index that is on disk after all.
    fn unfolded(&self, entries: Vec<Entry>) -> Result<Vec<Entry>, Cause> {
        let mut unfolded = Vec::with_capacity(entries.len());
        for entry in entries {
            if entry.is_folder() && self.top.join(entry.path()).is_dir() {
                let files = self.objects.differences(None, Some(entry.id))?.into_iter().filter_map(|file| {
                    let name = [&entry.name, &*names::to_bytes(&file.path)].concat().into();
                    Some(Entry { name, id: file.new?, mode: file.mode, ..entry.clone() })
                });
                unfolded.extend(files);
            } else {
                unfolded.push(entry);
            }
        }
        unfolded.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(unfolded)
    }

    fn fault(&self, error: &io::Error) -> Cause {
        Cause::of_git_file(&self.path, error)
    }
}
