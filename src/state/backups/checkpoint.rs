//! A project's checkpoint: its only copies as they last were, and the stamps that show when they change.
//!
//! The file has two lines. The hooks around a call parse only the first, the [`Watch`], unless a stamp differs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::version::Version;
use crate::model::digest::digest;
use crate::platform::stamp::Stamp;
use crate::state::record::{self, ExactPath};

#[derive(Clone, Default)]
pub struct Checkpoint {
    pub watch: Watch,
    pub held: Held,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Watch {
    /// When the stamps were taken.
    pub taken: Timestamp,
    /// When the whole project was last listed, and how long that took.
    pub listed: Timestamp,
    pub listing_took: SignedDuration,
    /// The project is a repository, and no only copy in it was left out.
    pub is_complete: bool,
    pub only_copies: Stamps,
    /// A few folders and clean files, in which new work is likely to show.
    pub lookouts: Stamps,
    /// The files and folders that change along with git's index and refs.
    pub git: Stamps,
    /// The latest backups of losses that no call has answered for, with the time at which each was found.
    pub unexplained: Vec<(Timestamp, String)>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamps(pub Vec<(ExactPath, Stamp)>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Held {
    pub files: Vec<HeldFile>,
    /// The project's own repository comes first.
    pub repositories: Vec<HeldRepository>,
    /// When the mirror of the project's `.git` was last brought up to date, if it has all of it.
    pub mirrored: Option<Timestamp>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HeldFile {
    #[serde(with = "record::exact_path")]
    pub path: PathBuf,
    /// `None` for an only copy that could not be saved, and is only watched.
    pub saved: Option<Version>,
    pub inode: u64,
    pub kind: FileKind,
    pub secret: bool,
    /// Who made this file, as long as only agents' calls have changed it since.
    pub maker: Option<Maker>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Maker {
    /// An agent wrote it on purpose.
    Agent,
    /// It turned up while the unseen programs with this digest ran.
    Program(String),
}

impl Maker {
    pub fn program(commands: &str) -> Self {
        Self::Program(digest([commands]).chars().take(8).collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    Edited,
    /// Also a file outside any repository, and one that turned up since the project was last listed.
    Untracked,
    Ignored,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HeldRepository {
    #[serde(with = "record::exact_path")]
    pub top: PathBuf,
    #[serde(with = "record::exact_path")]
    pub git_dir: PathBuf,
    pub inode: u64,
    pub head: Option<String>,
    /// The commit of each branch, by its full name.
    pub branches: BTreeMap<String, String>,
    /// Every branch stands where a remote one does.
    #[serde(default)]
    pub is_pushed: bool,
    pub stashes: Vec<HeldStash>,
    pub staged: Vec<HeldStaged>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct HeldStash {
    pub commit: String,
    pub message: String,
}

/// A version that the index has, and neither the last commit nor the file.
#[derive(Clone, Serialize, Deserialize)]
pub struct HeldStaged {
    #[serde(with = "record::exact_path")]
    pub path: PathBuf,
    /// Git's id of the content.
    pub blob: String,
    pub saved: Version,
    pub secret: bool,
}

impl Stamps {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().map(|(path, _)| &path.0)
    }

    /// One `stat` for each path.
    pub fn changed(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().filter(|(path, stamp)| Stamp::of(&path.0) != *stamp).map(|(path, _)| &path.0)
    }
}

impl FromIterator<(PathBuf, Stamp)> for Stamps {
    fn from_iter<I: IntoIterator<Item = (PathBuf, Stamp)>>(stamps: I) -> Self {
        Self(stamps.into_iter().map(|(path, stamp)| (ExactPath(path), stamp)).collect())
    }
}

impl Watch {
    /// A write in place, or in a far folder, shows at no lookout. Listing the whole project finds it, and is done as
    /// often as takes a hundredth of the time.
    pub fn is_due_for_listing(&self) -> bool {
        Timestamp::now().duration_since(self.listed) >= self.listing_took.saturating_mul(100)
    }

    pub fn sees_no_change(&self) -> bool {
        self.only_copies.changed().chain(self.lookouts.changed()).next().is_none() && !self.sees_git_change()
    }

    /// The mirror links to git's files, which must not look like a change to them.
    pub fn sees_git_change(&self) -> bool {
        self.git.0.iter().any(|(path, stamp)| Stamp::ignoring_links(&path.0) != *stamp)
    }
}
