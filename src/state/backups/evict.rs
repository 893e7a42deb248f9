//! Keeps one project's backups within its caps. A running total spares a call from looking at them all.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::backup::{Backup, Fate, SavedFile};
use super::caps::Caps;
use super::objects::hashes_in;
use super::project::{CHECKPOINT, ProjectStore, Writer};
use super::version::Version;
use crate::state::record::ExactPath;

const USAGE: &str = "usage.json";
/// For a project whose own `keep_days` could not be noted.
pub(super) const DAYS_IF_UNKNOWN: u32 = 90;
const SWEPT_EVERY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Default, Serialize, Deserialize)]
struct Usage {
    bytes: u64,
    swept: Option<Timestamp>,
    /// The project's `keep_days`, for when it is swept from elsewhere.
    days: Option<u32>,
}

/// What a saved file is worth. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    HeldElsewhere,
    /// An earlier state of an ignored file that is still there, such as a log.
    IgnoredAndRewritten,
    /// An earlier state of a file whose work lives on.
    Rewritten,
    OnlyCopy,
}

impl Worth {
    /// `is_latest` says that no later backup has this path.
    fn of(file: &SavedFile, is_latest: bool) -> Self {
        let is_still_there = || file.path.symlink_metadata().is_ok();
        match file.fate {
            _ if file.in_git => Self::HeldElsewhere,
            Some(Fate::Kept | Fate::Duplicate) => Self::HeldElsewhere,
            Some(Fate::Deleted) => Self::OnlyCopy,
            _ if file.ignored && !file.secret && (!is_latest || is_still_there()) => Self::IgnoredAndRewritten,
            Some(Fate::Rewritten) => Self::Rewritten,
            _ => Self::OnlyCopy,
        }
    }
}

/// How many saved files have each content, and what all contents and records cost.
#[derive(Default)]
struct Tally {
    uses: BTreeMap<String, usize>,
    bytes: u64,
}

impl Tally {
    fn of<'a>(backups: impl IntoIterator<Item = &'a Backup>) -> Self {
        let mut tally = Self::default();
        for backup in backups {
            tally.bytes += Caps::cost(0);
            backup.contents().for_each(|version| tally.add(version));
        }
        tally
    }

    fn add(&mut self, version: &Version) {
        let Some(sha256) = version.sha256() else { return };
        let uses = self.uses.entry(sha256.to_owned()).or_default();
        self.bytes += if *uses == 0 { Caps::cost(version.size()) } else { 0 };
        *uses += 1;
    }

    fn release(&mut self, version: &Version) {
        let Some(uses) = version.sha256().and_then(|sha256| self.uses.get_mut(sha256)) else { return };
        *uses = uses.saturating_sub(1);
        self.bytes = self.bytes.saturating_sub(if *uses == 0 { Caps::cost(version.size()) } else { 0 });
    }
}

impl Writer<'_> {
    /// Counts what was added, and evicts if the cap is passed or a day has gone by.
    pub fn account(&mut self, caps: Caps) -> io::Result<()> {
        if self.added_bytes == 0 {
            return Ok(());
        }
        let mut usage: Usage = self.store.root.read(USAGE).unwrap_or_default();
        usage.bytes = usage.bytes.saturating_add(self.added_bytes);
        let is_due = usage.bytes > caps.total_bytes
            || usage.swept.is_none_or(|swept| Timestamp::now().duration_since(swept) > SWEPT_EVERY);
        if is_due {
            (usage.bytes, usage.swept) = (self.evict(caps)?, Some(Timestamp::now()));
        }
        (usage.days, self.added_bytes) = (Some(caps.days), 0);
        self.store.root.overwrite(USAGE, &usage)
    }

    /// Drops what is too old, then the least worth and the oldest first. The newest backup stays whole, since
    /// its call may have passed because of it. Gives the bytes that are left.
    fn evict(&mut self, caps: Caps) -> io::Result<u64> {
        let mut backups = self.store.backups();
        backups.sort_by_key(|backup| backup.time);
        let newest = backups.pop();
        for expired in backups.extract_if(.., |backup| is_expired(backup.time, caps.days)) {
            self.remove(&expired.id)?;
        }
        let latest: BTreeMap<PathBuf, String> = (backups.iter().chain(&newest))
            .flat_map(|backup| backup.files.iter().map(|file| (file.path.clone(), backup.id.clone())))
            .collect();
        let worth = |file: &SavedFile, id: &String| Worth::of(file, latest.get(&file.path) == Some(id));
        let mut tally = Tally::of(backups.iter().chain(&newest));
        // Making some room at once keeps the next calls from sweeping again.
        let roomy = if tally.bytes > caps.total_bytes { caps.total_bytes / 10 * 9 } else { caps.total_bytes };
        // What is worth less never pushes out an only copy, though it must stay itself.
        let lesser = newest
            .iter()
            .flat_map(|backup| backup.files.iter().filter(|file| worth(file, &backup.id) < Worth::OnlyCopy));
        let for_only_copies =
            lesser.fold(caps.total_bytes, |sum, file| sum.saturating_add(Caps::cost(file.was.size())));
        for round in [Worth::HeldElsewhere, Worth::IgnoredAndRewritten, Worth::Rewritten, Worth::OnlyCopy] {
            let aim = if round == Worth::OnlyCopy { for_only_copies } else { roomy };
            for backup in backups.iter_mut().filter(|backup| !backup.is_empty()) {
                if tally.bytes <= aim {
                    break;
                }
                self.thin_out(backup, &mut tally, |file, id| worth(file, id) == round, round == Worth::OnlyCopy)?;
            }
        }
        self.remove_unused()?;
        Ok(tally.bytes)
    }

    /// Takes some files out of a backup, or with `is_whole`, all that is left of it.
    fn thin_out(
        &mut self,
        backup: &mut Backup,
        tally: &mut Tally,
        goes: impl Fn(&SavedFile, &String) -> bool,
        is_whole: bool,
    ) -> io::Result<()> {
        let count = backup.files.len();
        for file in backup.files.extract_if(.., |file| goes(file, &backup.id)) {
            tally.release(&file.was);
            // An undo of what is left says what it lacks.
            backup.unsaved.extend((!file.in_git).then_some(ExactPath(file.path)));
        }
        // A destroyed repository is made of links, and dropping it would not lower the tally.
        let holds_more = !backup.files.is_empty() || !backup.refs.is_empty() || !backup.staged.is_empty();
        if backup.repository.is_none() && (is_whole || !holds_more) {
            backup.contents().for_each(|version| tally.release(version));
            tally.bytes = tally.bytes.saturating_sub(Caps::cost(0));
            (backup.files, backup.refs, backup.staged, backup.unsaved) = Default::default();
            self.remove(&backup.id)
        } else if backup.files.len() < count {
            self.write(backup)
        } else {
            Ok(())
        }
    }

    /// Removes the contents that no record names, and the drafts that killed hooks left.
    pub fn remove_unused(&self) -> io::Result<()> {
        let (root, records) = (&self.store.root, self.store.records());
        root.remove_drafts()?;
        records.remove_drafts()?;
        let mut used = BTreeSet::new();
        for name in records.names() {
            used.extend(hashes_in(&records.bytes(&name)?));
        }
        if self.store.has_checkpoint() {
            used.extend(hashes_in(&root.bytes(CHECKPOINT)?));
        }
        self.store.objects().keep_only(&used)
    }
}

impl ProjectStore {
    /// Removes what has outlived the project's own `keep_days`, for a project in which nobody may work any more.
    pub(super) fn expire(&self) -> io::Result<()> {
        let writer = self.writer()?;
        let days = self.root.read::<Usage>(USAGE).and_then(|usage| usage.days).unwrap_or(DAYS_IF_UNKNOWN);
        for backup in self.backups().iter().filter(|backup| is_expired(backup.time, days)) {
            writer.remove(&backup.id)?;
        }
        if self.root.is_older(CHECKPOINT, Duration::from_hours(24 * u64::from(days.max(1)))) {
            writer.remove_checkpoint()?;
        }
        writer.remove_unused()
    }
}

pub(super) fn is_expired(time: Timestamp, days: u32) -> bool {
    Timestamp::now().duration_since(time) > SignedDuration::from_hours(24 * i64::from(days))
}
