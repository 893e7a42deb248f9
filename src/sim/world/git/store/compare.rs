//! How the files on disk compare with their entries in the index.
//!
//! As in git, a file whose size, times and inode are the recorded ones is taken to be unchanged. Only the
//! others are read.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use git2::{ObjectFormat, ObjectType, Oid};
use sha2::{Digest, Sha256};

use super::attributes::{Conversion, with_plain_line_ends};
use super::checkout::{Checkout, read_file};
use super::entry::{Entry, LINK_MODE};
use super::parallel;
use crate::model::limits;
use crate::model::truth::Cause;
use crate::platform::folder::{self, Folder, Form, Stamp};
use crate::platform::{files, names};

/// How many entries a thread takes at a time.
const BATCH: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Same,
    /// The file holds something that its entry does not, or cannot be read.
    Edited,
    Missing,
    /// The file has been touched but has its recorded size, and only git's clean filter could say more.
    /// monban runs no filter, so it takes the file to be unchanged and saves it all the same.
    Unverified,
}

/// A file whose stamp does not show that it is unchanged.
struct Suspect<'a> {
    entry: &'a Entry,
    form: Form,
    size: u64,
    conversion: Conversion,
}

/// `written` is when the index was: a file written in the same tick may have changed again without a trace.
fn is_as_recorded(entry: &Entry, found: &Stamp, written: (u32, u32)) -> bool {
    let recorded = &entry.stamp;
    // Some programs that write an index leave out what they cannot find out.
    let is_same_time =
        |recorded: (u32, u32), found: (u32, u32)| recorded.0 == found.0 && [0, found.1].contains(&recorded.1);
    recorded.size == u64::from(found.size as u32)
        && is_same_time(recorded.modified, found.modified)
        && (recorded.changed.0 == 0 || is_same_time(recorded.changed, found.changed))
        && [0, found.inode].contains(&recorded.inode)
        && found.modified < written
        && entry.stage == 0
        && !entry.is_intent
}

type Looked<'a> = (&'a Entry, Result<(Form, Stamp), ErrorKind>);

/// The entries whose files are not as recorded, with what was found in their place.
fn look_at<'a>(top: &Path, entries: &[&'a Entry], written: (u32, u32)) -> Vec<Looked<'a>> {
    let (mut open, mut found) = (None::<(&[u8], Result<Folder, ErrorKind>)>, Vec::new());
    for &entry in entries {
        let (folder, name) = entry.name.split_at(memchr::memrchr(b'/', &entry.name).map_or(0, |slash| slash + 1));
        if open.as_ref().is_none_or(|(current, _)| *current != folder) {
            open = Some((folder, Folder::open(&top.join(names::from_bytes(folder))).map_err(|error| error.kind())));
        }
        let stamp = match &open {
            Some((_, Ok(folder))) => folder.stamp(name).map_err(|error| error.kind()),
            Some((_, Err(ErrorKind::NotFound))) => Err(ErrorKind::NotFound),
            // A folder that cannot be listed may still let its files be looked at.
            _ => folder::stamp(&top.join(entry.path())).map_err(|error| error.kind()),
        };
        if !stamp.is_ok_and(|(_, stamp)| is_as_recorded(entry, &stamp, written)) {
            found.push((entry, stamp));
        }
    }
    found
}

impl Checkout {
    /// The entries whose files are not the same, in the index's order. A conflict counts once.
    pub fn compare(&self, entries: &[&Entry]) -> Result<Vec<(PathBuf, Comparison)>, Cause> {
        self.entries.spend(entries.len())?;
        let (top, written, format) = (&self.top, self.index.stamp().modified, self.objects.format);
        let batches: Vec<_> = entries.chunks(BATCH).collect();
        let mut looked = parallel::map(&batches, 1, |batch| look_at(top, batch, written)).concat();
        looked.dedup_by(|(a, _), (b, _)| a.name == b.name);

        let (mut found, mut suspects) = (Vec::new(), Vec::new());
        for (entry, stamp) in looked {
            match stamp {
                _ if entry.is_submodule() || entry.is_folder() => {}
                Err(ErrorKind::NotFound) if entry.skips_worktree => {}
                Err(ErrorKind::NotFound | ErrorKind::NotADirectory) | Ok((Form::Other, _)) => {
                    found.push((entry, Comparison::Missing));
                }
                Err(_) => found.push((entry, Comparison::Edited)),
                Ok(_) if entry.stage != 0 => {
                    if self.has_hand_work(&entry.path())? {
                        found.push((entry, Comparison::Edited));
                    }
                }
                // A large file whose size has changed is not worth reading.
                Ok((_, Stamp { size, .. }))
                    if size > limits::FILE_BYTES as u64 && ![0, u64::from(size as u32)].contains(&entry.stamp.size) =>
                {
                    found.push((entry, Comparison::Edited));
                }
                Ok((form, Stamp { size, .. })) => {
                    self.hashed_bytes.spend(usize::try_from(size).unwrap_or(usize::MAX))?;
                    suspects.push(Suspect { entry, form, size, conversion: self.attributes.conversion(&entry.path()) });
                }
            }
        }
        let read = parallel::map(&suspects, 32, |suspect| suspect.compare(top, format).unwrap_or(Comparison::Edited));
        found.extend(suspects.iter().map(|suspect| suspect.entry).zip(read));
        found.retain(|(_, comparison)| *comparison != Comparison::Same);
        found.sort_by_key(|(entry, _)| &entry.name);
        Ok(found.into_iter().map(|(entry, comparison)| (entry.path(), comparison)).collect())
    }

    pub fn compare_one(&self, entry: &Entry) -> Result<Comparison, Cause> {
        Ok(self.compare(&[entry])?.first().map_or(Comparison::Same, |(_, comparison)| *comparison))
    }
}

impl Suspect<'_> {
    fn compare(&self, top: &Path, format: ObjectFormat) -> io::Result<Comparison> {
        let (entry, path) = (self.entry, top.join(self.entry.path()));
        let is_recorded = |bytes: &[u8]| Oid::hash_object_ext(ObjectType::Blob, bytes, format) == Ok(entry.id);
        let is_lfs = self.conversion.filter.as_deref() == Some("lfs");
        let is_same = if self.form == Form::Link {
            entry.mode == LINK_MODE && is_recorded(&names::to_bytes(&path.read_link()?))
        } else if is_lfs && is_recorded(lfs_pointer(&path)?.as_bytes()) {
            true
        } else if self.size > limits::FILE_BYTES as u64 {
            Oid::hash_file_ext(ObjectType::Blob, &path, format) == Ok(entry.id)
        } else {
            // Git may have converted the line ends on the way out.
            let content = read_file(&path)?;
            is_recorded(&content) || (content.contains(&b'\r') && is_recorded(&with_plain_line_ends(&content)))
        };
        let is_converted = self.conversion.rewrites_text || (self.conversion.filter.is_some() && !is_lfs);
        Ok(match (is_same, is_converted && self.form == Form::File) {
            (true, _) => Comparison::Same,
            (false, true) if entry.stamp.size == u64::from(self.size as u32) => Comparison::Unverified,
            (false, _) => Comparison::Edited,
        })
    }
}

/// The text that Git LFS commits in a file's place.
fn lfs_pointer(path: &Path) -> io::Result<String> {
    let (mut file, mut digest, mut size, mut buffer) = (files::open_regular(path)?, Sha256::new(), 0, vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut buffer)? {
        digest.update(buffer.get(..count).unwrap_or_default());
        size += count;
    }
    let digest = hex::encode(digest.finalize());
    Ok(format!("version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {size}\n"))
}
