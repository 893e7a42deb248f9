//! Finds what a checkout holds that its index does not. The folders of each level are read side by side.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::checkout::{Checkout, read_file};
use super::entry::{self, Entry};
use super::ignore::Ignores;
use super::parallel;
use crate::model::truth::Cause;
use crate::platform::names;
use crate::sim::world::kind::Kind;

/// A file, or a folder with no tracked file in it.
pub struct Untracked {
    pub relative: PathBuf,
    pub kind: Kind,
    pub is_ignored: bool,
}

/// A folder's children, and the text of its `.gitignore`.
#[derive(Clone, Default)]
pub struct Listing {
    pub children: Vec<(OsString, Kind)>,
    pub ignore_file: Vec<u8>,
}

/// A folder that is yet to be read.
struct Job<'a> {
    relative: PathBuf,
    /// The index's entries inside it, and how many bytes of their names are the folder's.
    tracked: &'a [Entry],
    prefix: usize,
    /// Without the folder's own file.
    ignores: Ignores,
    /// Set for a folder that need not be listed.
    listing: Option<Listing>,
}

/// How the file system may spell a name otherwise than the index does.
#[derive(Clone, Copy)]
struct Spelling {
    ignores_case: bool,
    decomposes: bool,
}

#[derive(Default)]
struct Findings<'a> {
    entries_read: usize,
    untracked: Vec<Untracked>,
    with_tracked_files: Vec<Job<'a>>,
    /// What holds for the folder's children.
    ignores: Option<Ignores>,
}

impl Checkout {
    /// Visits what is untracked inside `root`, nearest first. `visit` says whether to go into a folder.
    /// `known` gives the listing of a folder that is not as the disk has it, or that git has cached.
    pub fn walk_untracked(
        &self,
        root: &Path,
        ignores: Ignores,
        known: &dyn Fn(&Path) -> Result<Option<Listing>, Cause>,
        visit: &mut dyn FnMut(&Untracked) -> bool,
    ) -> Result<(), Cause> {
        let spelling = Spelling {
            ignores_case: self.settings.is_on("core.ignorecase"),
            decomposes: self.settings.is_on("core.precomposeunicode"),
        };
        let (tracked, top) = (self.index.inside(root)?, &self.top);
        let prefix = if root.as_os_str().is_empty() { 0 } else { root.as_os_str().len() + 1 };
        let mut level = vec![Job { relative: root.to_owned(), tracked: &tracked, prefix, ignores, listing: None }];
        while !level.is_empty() {
            let mut next = Vec::new();
            // A level is taken in parts, so that the limit ends a walk through millions of folders early.
            for part in level.chunks_mut(4096) {
                for job in part.iter_mut() {
                    job.listing = known(&job.relative)?;
                }
                let most = self.entries.left() + 1;
                for read in parallel::map(part, 16, |job| job.read(top, spelling, most)) {
                    // What monban may not list, git may not list either, and so can neither add nor delete.
                    let mut findings = read.unwrap_or_default();
                    self.entries.spend(findings.entries_read + 1)?;
                    next.append(&mut findings.with_tracked_files);
                    for found in findings.untracked {
                        if let (true, Kind::Folder, Some(outer)) = (visit(&found), found.kind, &findings.ignores) {
                            let mut ignores = outer.clone();
                            ignores.covers_all = found.is_ignored;
                            next.push(Job {
                                relative: found.relative,
                                tracked: &[],
                                prefix: 0,
                                ignores,
                                listing: None,
                            });
                        }
                    }
                }
            }
            level = next;
        }
        Ok(())
    }
}

impl<'a> Job<'a> {
    fn list(&self, top: &Path, most: usize) -> io::Result<Listing> {
        let folder = top.join(&self.relative);
        let found = folder.read_dir()?.flatten().take(most);
        let children: Vec<_> =
            found.filter_map(|child| Some((child.file_name(), child.file_type().ok()?.into()))).collect();
        let has_rules =
            !self.ignores.covers_all && children.iter().any(|(name, kind)| *kind == Kind::File && name == ".gitignore");
        let ignore_file =
            if has_rules { read_file(&folder.join(".gitignore")).unwrap_or_default() } else { Vec::new() };
        Ok(Listing { children, ignore_file })
    }

    fn read(&self, top: &Path, spelling: Spelling, most: usize) -> io::Result<Findings<'a>> {
        let listing = self.listing.clone().map_or_else(|| self.list(top, most), Ok)?;
        let ignores = self.ignores.clone().with_file(&names::to_bytes(&self.relative), &listing.ignore_file);
        let respelled =
            LazyCell::new(|| self.tracked_names().map(|name| (spelling.key(name), name)).collect::<BTreeMap<_, _>>());
        let mut findings = Findings { entries_read: listing.children.len(), ..Findings::default() };
        for (name, kind) in &listing.children {
            let mut tracked_name = name.as_encoded_bytes();
            if tracked_name == b".git" || *kind == Kind::Special || self.has_entry(tracked_name, *kind) {
                continue;
            }
            if (spelling.ignores_case || spelling.decomposes)
                && entry::inside(self.tracked, self.prefix, tracked_name).is_empty()
                && let Some(other) = respelled.get(&spelling.key(tracked_name))
            {
                if self.has_entry(other, *kind) {
                    continue;
                }
                tracked_name = other;
            }
            let (relative, is_folder) = (self.relative.join(name), *kind == Kind::Folder);
            match if is_folder { entry::inside(self.tracked, self.prefix, tracked_name) } else { &[] } {
                [] => {
                    let is_ignored = ignores.covers(&names::to_bytes(&relative), is_folder);
                    findings.untracked.push(Untracked { relative, kind: *kind, is_ignored });
                }
                tracked => findings.with_tracked_files.push(Job {
                    tracked,
                    prefix: self.prefix + tracked_name.len() + 1,
                    ignores: ignores.entering(&names::to_bytes(&relative)),
                    relative,
                    listing: None,
                }),
            }
        }
        findings.untracked.sort_unstable_by(|a, b| a.relative.as_os_str().cmp(b.relative.as_os_str()));
        findings.with_tracked_files.sort_unstable_by(|a, b| a.relative.as_os_str().cmp(b.relative.as_os_str()));
        Ok(Findings { ignores: Some(ignores), ..findings })
    }

    /// A folder has an entry of its own only as a submodule.
    fn has_entry(&self, name: &[u8], kind: Kind) -> bool {
        let found = self.tracked.binary_search_by(|entry| entry.name.get(self.prefix..).unwrap_or_default().cmp(name));
        found.is_ok_and(|at| kind != Kind::Folder || self.tracked.get(at).is_some_and(Entry::is_submodule))
    }

    /// The names of the folder's tracked files and subfolders.
    fn tracked_names(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let (mut rest, prefix) = (self.tracked, self.prefix);
        std::iter::from_fn(move || {
            let below = rest.first()?.name.get(prefix..)?;
            let name = below.split(|&byte| byte == b'/').next()?;
            let taken = if name == below { 1 } else { entry::inside(rest, prefix, name).len().max(1) };
            rest = rest.get(taken..)?;
            Some(name)
        })
    }
}

impl Spelling {
    fn key(self, name: &[u8]) -> String {
        let name = String::from_utf8_lossy(name);
        let name = if self.decomposes { name.nfc().collect() } else { name.into_owned() };
        if self.ignores_case { name.to_ascii_lowercase() } else { name }
    }
}
