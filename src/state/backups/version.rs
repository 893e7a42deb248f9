//! What stands at a path, in a form that can be stored and compared.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::platform::files;
use crate::state::record;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Version {
    File {
        sha256: String,
        size: u64,
        mode: u32,
    },
    Link {
        #[serde(with = "record::exact_path")]
        target: PathBuf,
    },
    Absent,
}

impl Version {
    /// Reads the file to hash it. A folder or a device has no version.
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = match path.symlink_metadata() {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(Self::Absent);
            }
            found => found?,
        };
        if metadata.is_symlink() {
            return Ok(Self::Link { target: fs::read_link(path)? });
        }
        let (mut file, mut hasher, mut buffer) = (files::open_regular(path)?, Sha256::new(), vec![0; 64 << 10]);
        while let count @ 1.. = file.read(&mut buffer)? {
            hasher.update(buffer.get(..count).unwrap_or_default());
        }
        Ok(Self::File { sha256: hex::encode(hasher.finalize()), size: metadata.len(), mode: files::mode(&metadata) })
    }

    /// Whether this is what the path holds now. A file of another size is not read.
    pub fn is_at(&self, path: &Path) -> bool {
        let differs_in_size = matches!(self, Self::File { size, .. }
            if path.symlink_metadata().is_ok_and(|metadata| metadata.len() != *size));
        !differs_in_size && Self::of(path).is_ok_and(|now| now == *self)
    }

    pub fn sha256(&self) -> Option<&str> {
        match self {
            Self::File { sha256, .. } => Some(sha256),
            Self::Link { .. } | Self::Absent => None,
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::File { size, .. } => *size,
            Self::Link { .. } | Self::Absent => 0,
        }
    }

    /// Equal but for the mode.
    pub fn has_content_of(&self, other: &Self) -> bool {
        self == other || self.sha256().is_some_and(|sha256| other.sha256() == Some(sha256))
    }
}
