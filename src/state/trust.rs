//! Which settings the user has trusted in which repository.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::digest;
use super::folder::Folder;
use super::record::exact_path;
use crate::platform::names;

pub struct Trust(pub(super) Folder);

#[derive(Serialize, Deserialize)]
struct Trusted {
    #[serde(with = "exact_path")]
    repository: PathBuf,
    digests: BTreeSet<String>,
}

impl Trust {
    /// The digests of the settings that are trusted in `repository`.
    pub fn digests(&self, repository: &Path) -> BTreeSet<String> {
        self.0.read(&file_name(repository)).map(|trusted: Trusted| trusted.digests).unwrap_or_default()
    }

    /// Trusts these settings and no others in `repository`. With none, it is forgotten.
    pub fn set(&self, repository: &Path, digests: BTreeSet<String>) -> io::Result<()> {
        if digests.is_empty() {
            return self.0.remove(&file_name(repository));
        }
        self.0.write(&file_name(repository), &Trusted { repository: repository.to_owned(), digests })
    }
}

fn file_name(repository: &Path) -> String {
    format!("{}.json", digest([&*names::to_bytes(repository)]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::Store;

    #[test]
    fn trust_is_for_one_repository_and_can_be_withdrawn() {
        let folder = tempfile::tempdir().unwrap();
        let trust = Store::at(folder.path()).trust();
        let (repository, digests) = (names::from_bytes(b"/caf\xe9"), BTreeSet::from(["a".to_owned()]));
        trust.set(&repository, digests.clone()).unwrap();
        assert_eq!(trust.digests(&repository), digests);
        assert!(trust.digests(&names::from_bytes(b"/caf\xe8")).is_empty());
        trust.set(&repository, BTreeSet::new()).unwrap();
        assert!(trust.digests(&repository).is_empty());
    }
}
