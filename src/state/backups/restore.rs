//! Puts saved files back.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::{Backup, Backups, Caps, SavedFile, Version, file_name, short_id};
use crate::platform::files;

/// How an undo went.
pub struct Undone {
    /// The backup of what it replaced.
    pub id: String,
    pub files: Vec<(PathBuf, io::Result<()>)>,
}

impl Backup {
    /// The files that are no longer as they were.
    pub fn changed(&self) -> impl Iterator<Item = &SavedFile> {
        self.files.iter().filter(|file| Version::of(&file.path).map_or(true, |now| now != file.was))
    }
}

impl Backups {
    pub fn content(&self, sha256: &str) -> io::Result<Vec<u8>> {
        self.objects.bytes(sha256)
    }

    /// Restores what has changed. Nothing is replaced that could not be saved first.
    pub fn undo(&self, backup: &Backup, caps: Caps) -> io::Result<Undone> {
        let _lock = self.calls.lock()?;
        let mut added = 0;
        let changed: Vec<_> = backup.changed().map(|file| (file, self.keep(&file.path, &mut added))).collect();
        let replaced = changed.iter().filter_map(|(file, now)| {
            Some(SavedFile { path: file.path.clone(), was: now.as_ref().ok()?.clone(), in_git: false })
        });
        let time = Timestamp::now();
        let id = short_id([backup.id.clone(), time.to_string()]);
        let call = format!("monban undo {}", backup.id);
        self.calls.write(
            &file_name(&id),
            &Backup {
                id: id.clone(),
                time,
                agent: None,
                project: backup.project.clone(),
                call,
                files: replaced.collect(),
            },
        )?;
        let files = changed
            .into_iter()
            .map(|(file, saved)| (file.path.clone(), saved.and_then(|_| self.put_back(file))))
            .collect();
        let _ = self.account(added, caps);
        Ok(Undone { id, files })
    }

    fn put_back(&self, file: &SavedFile) -> io::Result<()> {
        let folder = file.path.parent().ok_or(ErrorKind::InvalidInput)?;
        // The path had no link in it. Through one that has come since, some other file would be replaced.
        if let Some(link) = folder.ancestors().find(|folder| folder.is_symlink()) {
            return Err(io::Error::other(m::link_in_the_way(link)));
        }
        let make = |draft: &Path| match &file.was {
            Version::File { sha256, mode, .. } => {
                reflink_copy::reflink_or_copy(self.objects.path(sha256)?, draft)?;
                fs::set_permissions(draft, files::permissions(*mode))
            }
            Version::Link { target } => files::symlink(target, draft),
            Version::Absent => Ok(()),
        };
        if file.was == Version::Absent {
            return fs::remove_file(&file.path);
        }
        if let Version::File { sha256, .. } = &file.was
            && !matches!(Version::of(&self.objects.path(sha256)?)?, Version::File { sha256: actual, .. } if actual == *sha256)
        {
            return Err(io::Error::other(m::copy_is_damaged()));
        }
        fs::create_dir_all(folder)?;
        tempfile::Builder::new().make_in(folder, make)?.persist(&file.path)?;
        Ok(())
    }
}

mod m {
    crate::messages! {
        link_in_the_way(link) { en: "{link} is now a symbolic link", ja: "{link} がシンボリックリンクに変わっています" }
        copy_is_damaged() { en: "the saved copy is missing or damaged", ja: "保存したコピーが見つからないか、壊れています" }
    }
}
