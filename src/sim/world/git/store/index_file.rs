//! The entries of one index file, in versions 2 to 4, read through a small window.
//!
//! The checksum at the end is not checked: that would read the whole file, and git does not check it either.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use git2::Oid;

use super::entry::{Entry, FOLDER_MODE, LINK_MODE, SUBMODULE_MODE};
use crate::platform::files;
use crate::platform::folder::Stamp;

const HEADER_BYTES: u64 = 12;
/// The times, the inode and the other numbers before an entry's object id.
const STAT_BYTES: usize = 40;
/// A name of this length or more has this in its flags, and ends at a NUL.
const LONG_NAME: usize = 0xfff;
const LONGEST_ENTRY: usize = 1 << 15;
const WINDOW_BYTES: usize = 2 * LONGEST_ENTRY;
/// A search reads this much at each step, and ends when it is this near.
const PROBE_BYTES: usize = 4096;

pub struct IndexFile {
    file: File,
    pub bytes: u64,
    pub count: usize,
    version: u32,
    id_bytes: usize,
    window: Vec<u8>,
    /// The part of the window that has been read from the file and not yet used.
    unread: std::ops::Range<usize>,
    /// Where in the file `unread` starts.
    offset: u64,
    /// The name of the entry that was read last, and where in the window its numbers start.
    name: Vec<u8>,
    numbers: usize,
    /// How many entries have been read, unless a search has jumped over some.
    position: Option<usize>,
}

pub fn damaged() -> io::Error {
    ErrorKind::InvalidData.into()
}

#[inline]
pub fn number_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

#[inline]
fn flags_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Where an entry's name starts, and the name's length as the flags give it.
#[inline(always)]
fn name_place(entry: &[u8], id_bytes: usize) -> Option<(usize, usize)> {
    let mode = number_at(entry, 24)?;
    let flags = flags_at(entry, STAT_BYTES + id_bytes)?;
    let is_extended = flags & 0x4000 != 0;
    let is_valid = mode & !0o777 == 0o100_000 || matches!(mode, LINK_MODE | SUBMODULE_MODE | FOLDER_MODE);
    is_valid.then_some((STAT_BYTES + id_bytes + if is_extended { 4 } else { 2 }, usize::from(flags) & LONG_NAME))
}

/// The name and the size of an entry of version 2 or 3, which is padded with NULs to a multiple of 8 bytes.
fn padded_entry(entry: &[u8], id_bytes: usize) -> Option<(&[u8], usize)> {
    let (start, stated) = name_place(entry, id_bytes)?;
    let length = memchr::memchr(0, entry.get(start..)?)?;
    let size = (start + length + 8) & !7;
    let is_valid = length.min(LONG_NAME) == stated && entry.get(start + length..size)?.iter().all(|&byte| byte == 0);
    is_valid.then_some((entry.get(start..start + length)?, size))
}

/// Takes a number of any length from the front of `bytes`.
#[inline(always)]
pub fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0_usize;
    loop {
        let byte = *bytes.split_off_first()?;
        number |= usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(number);
        }
        number = number.checked_add(1)?.checked_mul(0x80)?;
    }
}

/// An entry of version 4 spells its name from the one before, which has `length` bytes.
/// This gives how many of those it keeps, what it adds, and the entry's size.
#[inline(always)]
fn compressed_entry(entry: &[u8], id_bytes: usize, length: usize) -> Option<(usize, &[u8], usize)> {
    let (start, stated) = name_place(entry, id_bytes)?;
    let mut rest = entry.get(start..)?;
    let kept = length.checked_sub(take_number(&mut rest)?)?;
    let added = if stated < LONG_NAME { stated.checked_sub(kept)? } else { memchr::memchr(0, rest)? };
    match rest.split_at_checked(added)? {
        (added, [0, later @ ..]) => Some((kept, added, entry.len() - later.len())),
        _ => None,
    }
}

impl IndexFile {
    pub fn open(path: &Path, id_bytes: usize) -> io::Result<Self> {
        let (mut file, mut header) = (files::open_regular(path)?, [0; HEADER_BYTES as usize]);
        file.read_exact(&mut header)?;
        let (Some(version @ 2..=4), Some(count), true) =
            (number_at(&header, 4), number_at(&header, 8), header.starts_with(b"DIRC"))
        else {
            return Err(damaged());
        };
        let bytes = file.metadata()?.len();
        if u64::from(count) * (STAT_BYTES + id_bytes) as u64 > bytes {
            return Err(damaged());
        }
        Ok(Self {
            file,
            bytes,
            count: count as usize,
            version,
            id_bytes,
            window: vec![0; WINDOW_BYTES.min(bytes as usize)],
            unread: 0..0,
            offset: HEADER_BYTES,
            name: Vec::new(),
            numbers: 0,
            position: Some(0),
        })
    }

    /// Version 4 spells each name from the one before, so it can be read only from the start.
    pub fn can_search(&self) -> bool {
        self.version < 4
    }

    /// Jumps to an entry shortly before the first whose name is `name` or later, by binary search.
    pub fn search(&mut self, name: &[u8]) -> io::Result<()> {
        let (mut low, mut high, mut probe) = (HEADER_BYTES, self.bytes, Vec::with_capacity(PROBE_BYTES));
        while high - low > PROBE_BYTES as u64 {
            let middle = low + (((high - low) / 2) & !7);
            self.file.seek(SeekFrom::Start(middle))?;
            probe.clear();
            (&self.file).take(PROBE_BYTES as u64).read_to_end(&mut probe)?;
            // Entries start at multiples of 8 from the header. Two valid ones in a row, in order, are no accident.
            let found = (0..probe.len()).step_by(8).find_map(|at| {
                let (first, size) = padded_entry(probe.get(at..)?, self.id_bytes)?;
                let (second, _) = padded_entry(probe.get(at + size..)?, self.id_bytes)?;
                (!first.is_empty() && first <= second).then_some((middle + at as u64, first))
            });
            match found {
                Some((offset, first)) if first < name && offset < high => low = offset,
                _ => high = middle,
            }
        }
        self.file.seek(SeekFrom::Start(low))?;
        (self.offset, self.unread, self.position) = (low, 0..0, None);
        Ok(())
    }

    /// In version 4, moves from the start to the first entry whose name is `wanted` or later, and spells out no name.
    /// A name that keeps the byte at which the one before fell short of `wanted` falls short too.
    pub fn skip_before(&mut self, wanted: &[u8]) -> io::Result<()> {
        let (mut skipped, mut length, mut shared, mut has_arrived) = (0, 0, 0, false);
        while !has_arrived {
            self.refill()?;
            let mut rest = self.window.get(self.unread.clone()).unwrap_or_default();
            while skipped < self.count
                && let Some((kept, added, size)) = compressed_entry(rest, self.id_bytes, length)
            {
                if kept <= shared {
                    let unmatched = wanted.get(kept..).unwrap_or_default();
                    if added >= unmatched {
                        break;
                    }
                    shared = kept + added.iter().zip(unmatched).take_while(|(own, other)| own == other).count();
                }
                (rest, length, skipped) = (rest.get(size..).unwrap_or_default(), kept + added.len(), skipped + 1);
            }
            let used = self.unread.len() - rest.len();
            (self.unread.start, self.offset, has_arrived) =
                (self.unread.start + used, self.offset + used as u64, used == 0);
        }
        // The next entry keeps no more than the shared part.
        self.name = wanted.iter().copied().take(shared).chain(std::iter::repeat(0)).take(length).collect();
        self.position = Some(skipped);
        Ok(())
    }

    /// False only if no name has this ending.
    pub fn may_have_ending(mut self, ending: &[u8]) -> io::Result<bool> {
        if self.version == 4 {
            while let Some(name) = self.advance()? {
                if name.ends_with(ending) {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        let finder = memchr::memmem::Finder::new(ending);
        loop {
            self.refill()?;
            let used = self.unread.len().saturating_sub(ending.len());
            if finder.find(self.window.get(self.unread.clone()).unwrap_or_default()).is_some() {
                return Ok(true);
            } else if used == 0 {
                return Ok(false);
            }
            (self.unread.start, self.offset) = (self.unread.start + used, self.offset + used as u64);
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        self.window.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        let wanted = self.bytes.saturating_sub(self.offset).min(self.window.len() as u64) as usize;
        self.file.read_exact(self.window.get_mut(self.unread.end..wanted).unwrap_or_default())?;
        self.unread.end = wanted.max(self.unread.end);
        Ok(())
    }

    #[inline]
    fn parse(&mut self) -> Option<usize> {
        let entry = self.window.get(self.unread.clone())?;
        if self.version == 4 {
            let (kept, added, size) = compressed_entry(entry, self.id_bytes, self.name.len())?;
            self.name.truncate(kept);
            self.name.extend_from_slice(added);
            return Some(size);
        }
        let (name, size) = padded_entry(entry, self.id_bytes)?;
        name.clone_into(&mut self.name);
        Some(size)
    }

    /// Moves on to the next entry, and gives its name.
    pub fn advance(&mut self) -> io::Result<Option<&[u8]>> {
        if self.position == Some(self.count) {
            return Ok(None);
        }
        let size = match self.parse() {
            Some(size) => Some(size),
            None => self.refill().map(|()| self.parse())?,
        };
        let Some(size) = size else {
            // After a search, the entries are seen to end where the checksum or an extension starts.
            let rest = self.window.get(self.unread.clone()).unwrap_or_default();
            let is_extension = rest.first_chunk::<4>().is_some_and(|tag| tag.iter().all(u8::is_ascii_alphabetic));
            let has_ended = self.position.is_none() && (rest.len() == self.id_bytes || is_extension);
            return if has_ended { Ok(None) } else { Err(damaged()) };
        };
        self.numbers = self.unread.start;
        self.unread.start += size;
        self.offset += size as u64;
        self.position = self.position.map(|position| position + 1);
        Ok(Some(&self.name))
    }

    /// All of the entry that [`Self::advance`] has just named.
    pub fn entry(&self) -> io::Result<Entry> {
        let bytes = self.window.get(self.numbers..).unwrap_or_default();
        let number = |at| number_at(bytes, at).unwrap_or_default();
        let id = bytes.get(STAT_BYTES..STAT_BYTES + self.id_bytes).and_then(|id| Oid::from_bytes(id).ok());
        let flags = flags_at(bytes, STAT_BYTES + self.id_bytes).unwrap_or_default();
        let extended =
            if flags & 0x4000 == 0 { 0 } else { flags_at(bytes, STAT_BYTES + self.id_bytes + 2).unwrap_or_default() };
        Ok(Entry {
            name: self.name.as_slice().into(),
            id: id.ok_or_else(damaged)?,
            mode: number(24),
            stamp: Stamp {
                changed: (number(0), number(4)),
                modified: (number(8), number(12)),
                inode: number(20),
                size: number(36).into(),
            },
            stage: ((flags >> 12) & 3) as u8,
            assumes_unchanged: flags & 0x8000 != 0,
            skips_worktree: extended & 0x4000 != 0,
            is_intent: extended & 0x2000 != 0,
        })
    }

    /// Every entry, and the bytes of the extensions after them.
    pub fn read_whole(mut self) -> io::Result<(Vec<Entry>, Vec<u8>)> {
        let mut entries = Vec::with_capacity(self.count);
        while self.advance()?.is_some() {
            entries.push(self.entry()?);
        }
        let length = self.bytes.checked_sub(self.offset + self.id_bytes as u64).ok_or_else(damaged)?;
        let mut extensions = Vec::new();
        self.file.seek(SeekFrom::Start(self.offset))?;
        self.file.take(length).read_to_end(&mut extensions)?;
        Ok((entries, extensions))
    }
}
