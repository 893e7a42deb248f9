//! One entry of git's index, and a sorted run of them.

use std::ops::{Deref, Range};
use std::path::PathBuf;
use std::rc::Rc;

use git2::Oid;

use crate::platform::folder::Stamp;
use crate::platform::names;

pub const FOLDER_MODE: u32 = 0o040_000;
pub const LINK_MODE: u32 = 0o120_000;
pub const SUBMODULE_MODE: u32 = 0o160_000;

#[derive(Clone, Debug)]
pub struct Entry {
    /// From the top of the checkout.
    pub name: Box<[u8]>,
    pub id: Oid,
    pub mode: u32,
    pub stamp: Stamp,
    /// 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs.
    pub stage: u8,
    pub assumes_unchanged: bool,
    pub skips_worktree: bool,
    /// `git add -N` has noted the name, and no content.
    pub is_intent: bool,
}

impl Entry {
    pub fn path(&self) -> PathBuf {
        names::from_bytes(&self.name)
    }

    pub fn is_submodule(&self) -> bool {
        self.mode == SUBMODULE_MODE
    }

    /// A sparse index has one such entry, whose name ends in `/`, for a whole folder that is not checked out.
    pub fn is_folder(&self) -> bool {
        self.mode == FOLDER_MODE
    }
}

/// Entries in the index's order, which share their memory with the rest of the index.
#[derive(Clone, Default)]
pub struct Entries {
    all: Rc<Vec<Entry>>,
    range: Range<usize>,
}

impl Entries {
    /// Those from the name `from` up to, but not with, `until`.
    pub fn between(&self, from: &[u8], until: &[u8]) -> Self {
        let place = |name: &[u8]| self.range.start + self.partition_point(|entry| *entry.name < *name);
        Self { all: self.all.clone(), range: place(from)..place(until) }
    }
}

impl From<Vec<Entry>> for Entries {
    fn from(entries: Vec<Entry>) -> Self {
        Self { range: 0..entries.len(), all: Rc::new(entries) }
    }
}

impl Deref for Entries {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        self.all.get(self.range.clone()).unwrap_or_default()
    }
}

/// The entries inside a child folder, where all of `entries` share their first `prefix` bytes.
pub fn inside<'a>(entries: &'a [Entry], prefix: usize, folder: &[u8]) -> &'a [Entry] {
    let start = [folder, b"/"].concat();
    let rest = |entry: &'a Entry| entry.name.get(prefix..).unwrap_or_default();
    let first = entries.partition_point(|entry| *entry.name.get(prefix..).unwrap_or_default() < *start);
    let later = entries.get(first..).unwrap_or_default();
    if !later.first().is_some_and(|entry| rest(entry).starts_with(&start)) {
        return &[];
    }
    let count = later.partition_point(|entry| entry.name.get(prefix..).is_some_and(|rest| rest.starts_with(&start)));
    later.get(..count).unwrap_or_default()
}
