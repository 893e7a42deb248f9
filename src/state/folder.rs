//! One folder of the store, and the few ways in which its files are read and written.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::record;
use crate::platform::{files, replace, stall};

/// Far above any record that monban writes.
const RECORD_BYTES: usize = 256 << 20;
const LOCK: &str = "lock";
/// How the name of a file starts until it is renamed into place.
const DRAFT_PREFIX: &str = ".tmp";

/// Is created by the first write to it.
#[derive(Clone, Debug)]
pub struct Folder(Option<PathBuf>);

/// Held until it is dropped, or until the process ends in any way.
#[must_use]
pub struct Lock(#[expect(dead_code, reason = "closing the file releases the lock")] File);

impl Folder {
    pub fn new(path: Option<PathBuf>) -> Self {
        Self(path)
    }

    fn root(&self) -> io::Result<&Path> {
        self.0.as_deref().ok_or_else(|| io::Error::other(m::no_state_folder()))
    }

    pub fn inside(&self, name: &str) -> Self {
        Self(self.0.as_ref().map(|root| root.join(name)))
    }

    pub fn exists(&self) -> bool {
        self.root().is_ok_and(Path::exists)
    }

    pub fn path(&self, name: &str) -> io::Result<PathBuf> {
        Ok(self.root()?.join(name))
    }

    pub fn holds(&self, name: &str) -> bool {
        self.path(name).is_ok_and(|path| path.exists())
    }

    pub fn modified(&self, name: &str) -> Option<SystemTime> {
        self.path(name).ok()?.metadata().ok()?.modified().ok()
    }

    /// Whether the file was last written longer ago than `age`.
    pub fn is_older(&self, name: &str, age: Duration) -> bool {
        self.modified(name).and_then(|time| time.elapsed().ok()).is_some_and(|elapsed| elapsed > age)
    }

    /// The names of the files here, in no order.
    pub fn names(&self) -> Vec<String> {
        let entries = self.root().and_then(fs::read_dir).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| name != LOCK).collect()
    }

    pub fn bytes(&self, name: &str) -> io::Result<Vec<u8>> {
        files::read_regular(&self.path(name)?, RECORD_BYTES)
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        record::decode(&self.bytes(name).ok()?)
    }

    /// The records of all files here that were renamed into place.
    pub fn read_all<T: DeserializeOwned>(&self) -> Vec<T> {
        self.names().iter().filter(|name| !name.starts_with(DRAFT_PREFIX)).filter_map(|name| self.read(name)).collect()
    }

    pub fn first_line(&self, name: &str) -> io::Result<Vec<u8>> {
        let (file, mut line) = (files::open_regular(&self.path(name)?)?, Vec::new());
        BufReader::new(file.take(RECORD_BYTES as u64)).read_until(b'\n', &mut line)?;
        Ok(line)
    }

    /// Runs `create`, and once more after making this folder if that is what it lacked.
    pub fn creating<T>(&self, create: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
        let root = self.root()?;
        match create(root) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                files::create_private_folder(root)?;
                create(root)
            }
            result => result,
        }
    }

    /// Opens a file, creating it if need be.
    pub fn open(&self, name: &str, access: impl Fn(&mut OpenOptions) -> &mut OpenOptions) -> io::Result<File> {
        self.creating(|root| access(files::private_file().create(true)).open(root.join(name)))
    }

    /// Puts a file in place whole or not at all.
    pub fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut draft = self.creating(|root| replace::new_draft(root, DRAFT_PREFIX, 0o600))?;
        draft.write_all(bytes)?;
        replace::put_in_place(draft.into_temp_path(), &self.path(name)?)
    }

    pub fn write<T: Serialize>(&self, name: &str, value: &T) -> io::Result<()> {
        self.replace(name, &record::encode(value)?)
    }

    /// For a small record that is changed under a lock and can be made again. Renaming a file over another makes some
    /// file systems write it to the disk first.
    pub fn overwrite<T: Serialize>(&self, name: &str, value: &T) -> io::Result<()> {
        let (mut file, bytes) = (self.open(name, |options| options.write(true))?, record::encode(value)?);
        file.write_all(&bytes)?;
        file.set_len(bytes.len() as u64)
    }

    /// Changes a record, which starts from its default, while no other process can.
    pub fn update<T, R>(&self, name: &str, change: impl FnOnce(&mut T) -> R) -> io::Result<R>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        let _lock = self.lock()?;
        let before = match self.bytes(name) {
            Ok(bytes) if record::is_newer(&bytes) => return Err(io::Error::other(m::newer_format(self.path(name)?))),
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            Err(error) => return Err(error),
        };
        let mut value = record::decode(&before).unwrap_or_default();
        let result = change(&mut value);
        let after = record::encode(&value)?;
        if after != before {
            self.replace(name, &after)?;
        }
        Ok(result)
    }

    pub fn lock(&self) -> io::Result<Lock> {
        let file = self.open(LOCK, |options| options.write(true))?;
        stall::expected(|| file.lock())?;
        Ok(Lock(file))
    }

    /// Returns once no process holds the lock. It creates nothing.
    pub fn wait_for_writer(&self) {
        if let Ok(file) = self.path(LOCK).and_then(|path| files::private_file().read(true).open(path)) {
            let _ = stall::expected(|| file.lock_shared());
        }
    }

    /// Removes what killed processes left half written. The caller holds the lock.
    pub fn remove_drafts(&self) -> io::Result<()> {
        self.names().iter().filter(|name| name.starts_with(DRAFT_PREFIX)).try_for_each(|name| self.remove(name))
    }

    pub fn remove_folder(&self, name: &str) -> io::Result<()> {
        unless_missing(fs::remove_dir_all(self.path(name)?))
    }

    /// Succeeds if the file is gone afterwards, whoever removed it.
    pub fn remove(&self, name: &str) -> io::Result<()> {
        unless_missing(fs::remove_file(self.path(name)?))
    }
}

fn unless_missing(removal: io::Result<()>) -> io::Result<()> {
    match removal {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

mod m {
    crate::messages! {
        no_state_folder() {
            en: "there is no state folder, because neither XDG_STATE_HOME nor HOME is set",
            ja: "XDG_STATE_HOME も HOME も設定されていないため、状態フォルダーがありません",
        }
        newer_format(path) {
            en: "{path} was written by a newer monban",
            ja: "{path} は新しいバージョンの monban が書いたファイルです",
        }
    }
}
