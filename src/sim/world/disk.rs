//! The disk as it is before the call runs.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::git;
use super::kind::Kind;
use crate::model::limits::{self, Limit};
use crate::model::message::Message;
use crate::model::shared_messages as shared;
use crate::model::truth::Cause;
use crate::model::value::Value;
use crate::platform::comparison::{Comparison, StoredNames};
use crate::platform::names;
use crate::sim::budget::Budget;

/// The disk as it is before the call runs. Answers are kept for the length of one call.
pub struct World {
    /// Where the agent is working: the top of its checkout, or else its folder.
    pub project: PathBuf,
    pub home: Option<PathBuf>,
    /// Files whose text is taken to be unknown.
    pub concealed: BTreeSet<PathBuf>,
    /// Those files read as empty, not as unknown.
    pub conceals_as_empty: bool,
    pub(super) files_read: RefCell<BTreeSet<PathBuf>>,
    kinds: RefCell<BTreeMap<OsString, Option<Kind>>>,
    pub(super) stored_names: StoredNames,
    pub(super) comparison: OnceCell<Comparison>,
    /// The paths that the system refused to look at, and the folders that it refused to list.
    refused: RefCell<BTreeSet<PathBuf>>,
    estimates_made: Cell<usize>,
    may_gain_access: Cell<bool>,
    pub budget: Budget,
    pub(super) has_unseen_changes: Cell<bool>,
    pub(super) has_cut_listing: Cell<bool>,
    pub(super) disposable: DisposableCache,
    pub(super) checkouts: git::opened::Checkouts,
}

/// What has been found out about build output and temporary folders.
#[derive(Default)]
pub(super) struct DisposableCache {
    pub output_folders: RefCell<BTreeMap<OsString, bool>>,
    pub temporary_folders: OnceCell<Vec<PathBuf>>,
    pub declared_output: Option<Box<PathTest>>,
}

/// Is given a path, and whether it is a folder.
type PathTest = dyn Fn(&Path, bool) -> bool;

impl World {
    /// A world whose project and home are not set yet.
    pub(super) fn blank() -> Self {
        Self {
            project: PathBuf::new(),
            home: None,
            concealed: BTreeSet::new(),
            conceals_as_empty: false,
            files_read: RefCell::default(),
            kinds: RefCell::default(),
            stored_names: StoredNames::default(),
            comparison: OnceCell::new(),
            refused: RefCell::default(),
            estimates_made: Cell::new(0),
            may_gain_access: Cell::new(false),
            budget: Budget::default(),
            has_unseen_changes: Cell::new(false),
            has_cut_listing: Cell::new(false),
            disposable: DisposableCache::default(),
            checkouts: git::opened::Checkouts::default(),
        }
    }

    /// Saves two looks at each folder on the way to the one that the hook runs in, which is where most calls start.
    pub(super) fn learn_working_folder(&mut self, folder: &Path) {
        if names::is_working_folder(folder) && self.stored_names.learn_from(folder) {
            self.kinds.get_mut().extend(folder.ancestors().map(|folder| (folder.into(), Some(Kind::Folder))));
        }
    }

    /// A path as short as it can be shown: from the project, or from `~`.
    pub fn shown(&self, path: &Path) -> PathBuf {
        let from_home =
            || Some(Path::new("~").join(path.strip_prefix(self.home.as_ref()?).ok()?).components().collect());
        let from_project = path.strip_prefix(&self.project).ok().filter(|rest| !rest.as_os_str().is_empty());
        from_project.map(Path::to_owned).or_else(from_home).unwrap_or_else(|| path.to_owned())
    }

    /// The first few of some paths, and how many more there are.
    pub fn listed<'p>(&self, paths: impl IntoIterator<Item = &'p PathBuf>) -> Message {
        const SHOWN: usize = 4;
        let all: BTreeSet<_> = paths.into_iter().collect();
        let shown = Message::list(all.iter().take(SHOWN).map(|path| self.shown(path)));
        if all.len() > SHOWN { shared::and_more(shown, all.len() - SHOWN) } else { shown }
    }

    /// The files on disk whose text has been looked at.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        self.files_read.borrow().clone()
    }

    /// Notes that files may have changed in ways that are not modelled, so the disk is only an estimate from here on.
    pub fn allow_for_unseen_changes(&self) {
        self.has_unseen_changes.set(true);
    }

    pub fn has_unseen_changes(&self) -> bool {
        self.has_unseen_changes.get()
    }

    /// Notes that something was worked out from an estimate.
    pub fn note_estimate(&self) {
        self.estimates_made.update(|count| count + 1);
    }

    /// Whatever was worked out while this count grew is not certain.
    pub fn estimates_made(&self) -> usize {
        self.estimates_made.get()
    }

    /// Notes that the call may get into folders that monban cannot read, as after `sudo` or `chmod`.
    pub(super) fn allow_for_wider_access(&self) {
        self.may_gain_access.set(true);
    }

    pub fn may_gain_access(&self) -> bool {
        self.may_gain_access.get()
    }

    /// Goes back to the start of the call, to follow it once more in another dialect.
    pub fn start_over(&self) {
        self.budget.refill();
        self.has_unseen_changes.set(false);
        self.has_cut_listing.set(false);
    }

    /// The unknown value that stands for the rest of a list that is too long to follow.
    pub fn rest_of_listing(&self, spelling: &str) -> Value {
        self.has_cut_listing.set(true);
        Value::unknown(spelling).listed()
    }

    /// Takes from the bytes that one call may expand or read.
    pub fn spend_bytes(&self, bytes: usize) -> Result<(), Limit> {
        self.budget.bytes.spend(bytes)
    }

    /// Takes from the words that one call may expand.
    pub fn spend_words(&self, words: &[Value]) -> Result<(), Limit> {
        self.budget.words.spend(words.len())?;
        self.spend_bytes(words.iter().map(|word| word.len()).sum())
    }

    /// Looking at a path costs the square of its length, which is worth counting only for a very long one.
    pub(super) fn can_afford(&self, path: &Path) -> bool {
        const USUAL_BYTES: usize = 256;
        let bytes = path.as_os_str().len();
        bytes <= USUAL_BYTES || path.iter().count() <= limits::NESTING || self.spend_bytes(bytes * bytes).is_ok()
    }

    pub(super) fn spend_entries(&self, entries: usize) -> Result<(), Limit> {
        self.budget.entries.spend(entries)
    }

    pub(super) fn checkout_top<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.ancestors().find(|folder| self.kind(&folder.join(".git")).is_some())
    }

    /// What the disk has at a path. A link there is not followed.
    pub fn kind(&self, path: &Path) -> Option<Kind> {
        if let Some(&kind) = self.kinds.borrow().get(path.as_os_str()) {
            return kind;
        }
        let kind = self.unless_refused(path, path.symlink_metadata()).map(|metadata| metadata.file_type().into());
        self.kinds.borrow_mut().insert(path.into(), kind);
        kind
    }

    fn unless_refused<T>(&self, path: &Path, result: io::Result<T>) -> Option<T> {
        let means_absence = |error: &io::Error| {
            use ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
            matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput)
        };
        if result.as_ref().is_err_and(|error| !means_absence(error)) {
            self.refused.borrow_mut().insert(path.to_owned());
        }
        result.ok()
    }

    /// Why an earlier look at a path, or into it, found nothing although something may be there.
    pub(super) fn obstacle(&self, path: &Path) -> Option<Cause> {
        if !self.refused.borrow().contains(path) {
            return None;
        }
        self.note_estimate();
        let closed = path.ancestors().find(|folder| self.kind(folder).is_some())?;
        Some(Cause::Unreadable(closed.to_owned()))
    }

    /// Why the listings so far may have missed something of value in or below a folder.
    pub fn obstacle_below(&self, folder: &Path) -> Option<Cause> {
        let below: Vec<_> = self.refused.borrow().iter().filter(|path| path.starts_with(folder)).cloned().collect();
        below.iter().filter(|path| !self.is_disposable(path)).find_map(|path| self.obstacle(path))
    }

    /// At most `most` entries of a folder. One that cannot be read has none, and [`Self::obstacle`] then says so.
    pub(super) fn list(&self, folder: &Path, most: usize) -> impl Iterator<Item = (OsString, Kind)> + use<> {
        let entries = self.unless_refused(folder, fs::read_dir(folder)).into_iter().flatten().flatten().take(most);
        entries.filter_map(|entry| Some((entry.file_name(), entry.file_type().ok()?.into())))
    }
}
