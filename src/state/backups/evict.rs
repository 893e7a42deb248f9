//! Keeps the backups within their caps. A running total spares a call from looking at them all.

use std::collections::BTreeMap;
use std::io;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Backup, Backups, Caps, SavedFile, Version, file_name, record};

const USAGE: &str = "usage";

#[derive(Default, Serialize, Deserialize)]
struct Usage {
    bytes: u64,
    swept: Option<Timestamp>,
}

#[derive(Clone, Copy)]
enum Round {
    Expired,
    InGit,
    Any,
}

/// How many saved files have each content, and what it costs.
#[derive(Default)]
struct Contents {
    uses: BTreeMap<String, usize>,
    bytes: u64,
}

impl Contents {
    fn of(backups: &[Backup]) -> Self {
        let mut contents = Self::default();
        for file in backups.iter().flat_map(|backup| &backup.files) {
            if let Version::File { sha256, size, .. } = &file.was {
                let uses = contents.uses.entry(sha256.clone()).or_default();
                contents.bytes += if *uses == 0 { Caps::cost(*size) } else { 0 };
                *uses += 1;
            }
        }
        contents
    }

    fn release(&mut self, file: &SavedFile) {
        if let Version::File { sha256, size, .. } = &file.was
            && let Some(uses) = self.uses.get_mut(sha256)
        {
            *uses = uses.saturating_sub(1);
            self.bytes = self.bytes.saturating_sub(if *uses == 0 { Caps::cost(*size) } else { 0 });
        }
    }
}

impl Backups {
    /// The caller holds the lock.
    pub(super) fn account(&self, added: u64, caps: Caps) -> io::Result<()> {
        let mut usage: Usage = self.calls.read(USAGE).unwrap_or_default();
        usage.bytes = usage.bytes.saturating_add(added);
        let is_due =
            usage.swept.is_none_or(|swept| Timestamp::now().duration_since(swept) > SignedDuration::from_hours(24));
        if is_due || usage.bytes > caps.total_bytes {
            usage = Usage { bytes: self.evict(caps)?, swept: Some(Timestamp::now()) };
        }
        self.calls.write(USAGE, &usage)
    }

    /// Drops what is too old, then what git holds too, then the oldest, but never the newest call.
    fn evict(&self, caps: Caps) -> io::Result<u64> {
        let mut backups = self.list();
        let mut contents = Contents::of(&backups);
        // Making some room at once keeps the next calls from sweeping again.
        let aim = if contents.bytes > caps.total_bytes { caps.total_bytes / 10 * 9 } else { caps.total_bytes };
        let lasts = SignedDuration::from_hours(24 * i64::from(caps.days));
        for round in [Round::Expired, Round::InGit, Round::Any] {
            let goes = |time, file: &SavedFile, bytes| match round {
                Round::Expired => Timestamp::now().duration_since(time) > lasts,
                Round::InGit => file.in_git && bytes > aim,
                Round::Any => bytes > aim,
            };
            for backup in backups.iter_mut().skip(1).rev() {
                let (time, bytes, count) = (backup.time, contents.bytes, backup.files.len());
                backup.files.extract_if(.., |file| goes(time, file, bytes)).for_each(|file| contents.release(&file));
                match backup.files.len() {
                    left if left == count => {}
                    0 => self.calls.remove(&file_name(&backup.id))?,
                    _ => self.calls.write(&file_name(&backup.id), backup)?,
                }
            }
        }
        self.remove_unused(&contents)?;
        Ok(contents.bytes)
    }

    fn remove_unused(&self, contents: &Contents) -> io::Result<()> {
        // What a later release's records use cannot be told.
        if self.calls.names().iter().any(|name| self.calls.bytes(name).is_ok_and(|bytes| record::is_newer(&bytes))) {
            return Ok(());
        }
        let mut unused =
            self.objects.names().into_iter().filter(|name| contents.uses.get(name).is_none_or(|&uses| uses == 0));
        unused.try_for_each(|name| self.objects.remove(&name))
    }

    pub fn purge(&self, backups: &[Backup]) -> io::Result<()> {
        let _lock = self.calls.lock()?;
        backups.iter().try_for_each(|backup| self.calls.remove(&file_name(&backup.id)))?;
        self.calls.remove(USAGE)?;
        self.remove_unused(&Contents::of(&self.list()))
    }
}
