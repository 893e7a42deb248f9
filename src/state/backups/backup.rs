//! The record of one backup: what a call could destroy, or did.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::version::Version;
use crate::model::agent::Agent;
use crate::model::digest::digest;
use crate::model::message::{Message, shortened};
use crate::state::call::Call;
use crate::state::record::{self, ExactPath};

const SHOWN_CHARS: usize = 500;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Backup {
    pub id: String,
    pub time: Timestamp,
    /// `None` where no agent was at work.
    pub agent: Option<Agent>,
    #[serde(with = "record::exact_path")]
    pub project: PathBuf,
    /// The project in which the agent worked, if its call reached from there into this one.
    #[serde(default)]
    pub reached_from: Option<ExactPath>,
    pub call: String,
    pub files: Vec<SavedFile>,
    #[serde(default)]
    pub origin: Origin,
    /// Versions that only git's index held.
    #[serde(default)]
    pub staged: Vec<SavedFile>,
    #[serde(default)]
    pub refs: Vec<SavedRef>,
    /// The project's whole repository was destroyed, and is kept beside this record.
    #[serde(default)]
    pub repository: Option<SavedRepository>,
    /// What the call put at risk that is not in this backup.
    #[serde(default)]
    pub unsaved: Vec<ExactPath>,
    /// The agent and the user were told of a loss.
    #[serde(default)]
    pub reported: bool,
    /// An undo has taken all of this backup. What is missing again since then is no loss of this call.
    #[serde(default)]
    pub undone: bool,
    /// The files and folders that undos have taken from it by name.
    #[serde(default)]
    pub undone_paths: Vec<ExactPath>,
    /// The record is in the folder that all projects shared in the first release.
    #[serde(skip)]
    pub(super) is_in_shared_folder: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    #[default]
    Call,
    /// What changed while no call was known to be at work on it.
    BetweenCalls,
    /// What `monban undo` replaced.
    Undo,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedFile {
    #[serde(with = "record::exact_path")]
    pub path: PathBuf,
    pub was: Version,
    /// Git held this content too, so the copy is among the first to be evicted.
    pub in_git: bool,
    #[serde(default)]
    pub ignored: bool,
    #[serde(default)]
    pub secret: bool,
    /// What the call left at the path, where that is known.
    #[serde(default)]
    pub left: Option<Version>,
    /// `None` until the hook has looked after the call, and for a file that the call left alone.
    #[serde(default)]
    pub fate: Option<Fate>,
}

/// What became of a file's content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Deleted,
    Emptied,
    /// Put back to its committed text.
    Reverted,
    /// Replaced by unrelated content.
    Replaced,
    /// Changed in a way that keeps the work, as by a formatter or an edit.
    Rewritten,
    /// Renamed, committed or stashed.
    Kept,
    /// Gone from its place, but some other file has the same content.
    Duplicate,
}

impl Fate {
    pub fn is_loss(self) -> bool {
        !matches!(self, Self::Rewritten | Self::Kept | Self::Duplicate)
    }

    pub fn describe(self, files: Message) -> Message {
        match self {
            Self::Deleted | Self::Duplicate => m::deleted(files),
            Self::Emptied => m::emptied(files),
            Self::Reverted => m::reverted(files),
            Self::Replaced => m::replaced(files),
            Self::Rewritten => m::rewritten(files),
            Self::Kept => m::moved(files),
        }
    }
}

/// A branch, tag or stash that was deleted, or a branch that was moved off commits that nothing else holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedRef {
    #[serde(with = "record::exact_path")]
    pub git_dir: PathBuf,
    /// The full name, which is [`STASH`] for every stash.
    pub name: String,
    pub commit: String,
    /// A stash's description.
    pub message: String,
    /// A git pack of the objects that no other ref held, so that `git gc` cannot take them.
    pub pack: Option<Version>,
    #[serde(default)]
    pub is_moved: bool,
}

pub const STASH: &str = "refs/stash";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedRepository {
    /// A commit that it held, by which it is told from a new repository in its place.
    pub commit: String,
}

impl SavedRef {
    /// Says what became of it.
    pub fn describe(&self) -> Message {
        match &self.name {
            name if name == STASH => m::stash_dropped(shortened(&self.message, 60)),
            _ if self.is_moved => m::commits_dropped(self.short_name()),
            name if name.starts_with("refs/heads/") => m::branch_deleted(self.short_name()),
            name => m::deleted(name),
        }
    }

    pub fn short_name(&self) -> &str {
        ["refs/heads/", "refs/tags/", "refs/"]
            .iter()
            .find_map(|start| self.name.strip_prefix(start))
            .unwrap_or(&self.name)
    }
}

impl SavedFile {
    pub fn new(path: PathBuf, was: Version) -> Self {
        Self { path, was, in_git: false, ignored: false, secret: false, left: None, fate: None }
    }

    pub fn has_changed(&self) -> bool {
        !self.was.is_at(&self.path)
    }

    pub fn is_gone(&self) -> bool {
        self.was != Version::Absent && self.path.symlink_metadata().is_err()
    }

    /// Whether an only copy was seen to be destroyed.
    pub fn is_lost(&self) -> bool {
        !self.in_git && self.fate.is_some_and(Fate::is_loss)
    }
}

impl Backup {
    /// An empty backup, with an id of its own.
    pub fn new(project: &Path, origin: Origin, agent: Option<&Agent>, call: String) -> Self {
        let time = Timestamp::now();
        Self {
            id: short_id([time.to_string(), std::process::id().to_string(), call.clone()]),
            time,
            agent: agent.cloned(),
            project: project.to_owned(),
            reached_from: None,
            call,
            files: Vec::new(),
            origin,
            staged: Vec::new(),
            refs: Vec::new(),
            repository: None,
            unsaved: Vec::new(),
            reported: false,
            undone: false,
            undone_paths: Vec::new(),
            is_in_shared_folder: false,
        }
    }

    pub fn of_call(project: &Path, call: &Call) -> Self {
        Self::new(project, Origin::Call, Some(call.agent), call.summary(SHOWN_CHARS))
    }

    /// Another firing for the same call finds the same files, and so comes to the same id.
    pub fn name_after(&mut self, call: &Call) {
        if let Some(call_id) = call.scoped_id() {
            let files = self.files.iter().map(|file| format!("{:?} {:?}", file.path, file.was));
            let refs = self.refs.iter().map(|saved| format!("{} {}", saved.name, saved.commit));
            self.id = short_id([call_id].into_iter().chain(files).chain(refs));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
            && self.staged.is_empty()
            && self.refs.is_empty()
            && self.repository.is_none()
            && self.unsaved.is_empty()
    }

    /// Whether it holds work that was seen to be destroyed.
    pub fn holds_a_loss(&self) -> bool {
        self.repository.is_some()
            || !self.refs.is_empty()
            || self.files.iter().chain(&self.staged).any(SavedFile::is_lost)
    }

    /// Adds what `other` holds and this backup lacks.
    pub fn take_in(&mut self, other: Self) {
        let paths: BTreeSet<_> = self.files.iter().map(|file| file.path.clone()).collect();
        self.files.extend(other.files.into_iter().filter(|file| !paths.contains(&file.path)));
        let refs: BTreeSet<_> = self.refs.iter().map(|saved| (saved.name.clone(), saved.commit.clone())).collect();
        self.refs
            .extend(other.refs.into_iter().filter(|saved| !refs.contains(&(saved.name.clone(), saved.commit.clone()))));
        self.staged.extend(other.staged);
        self.unsaved.extend(other.unsaved);
        self.repository = self.repository.take().or(other.repository);
    }

    /// The files that are no longer as they were.
    pub fn changed(&self) -> impl Iterator<Item = &SavedFile> {
        self.files.iter().filter(|file| file.has_changed())
    }

    /// Every stored content that this record needs.
    pub(super) fn contents(&self) -> impl Iterator<Item = &Version> {
        let files = self.files.iter().chain(&self.staged).map(|file| &file.was);
        files.chain(self.refs.iter().filter_map(|saved| saved.pack.as_ref()))
    }
}

fn short_id(parts: impl IntoIterator<Item = String>) -> String {
    digest(parts).chars().take(10).collect()
}

pub(super) fn file_name(id: &str) -> String {
    format!("{id}.json")
}

mod m {
    crate::messages! {
        deleted(files) { en: "{files} deleted", ja: "{files} を削除" }
        emptied(files) { en: "{files} emptied", ja: "{files} の中身を消去" }
        reverted(files) { en: "{files} put back to the committed text", ja: "{files} をコミット済みの内容に巻き戻し" }
        replaced(files) { en: "{files} replaced by other content", ja: "{files} を別の内容で上書き" }
        rewritten(files) { en: "{files} rewritten", ja: "{files} を書き換え" }
        moved(files) { en: "{files} moved", ja: "{files} を移動" }
        stash_dropped(title) { en: "the stash \"{title}\" dropped", ja: "stash「{title}」を削除" }
        commits_dropped(name) { en: "commits of the branch {name} dropped", ja: "ブランチ {name} のコミットを破棄" }
        branch_deleted(name) { en: "the branch {name} deleted", ja: "ブランチ {name} を削除" }
    }
}
