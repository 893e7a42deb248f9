//! The answer to a question about the disk or git: yes, no, or cannot tell with its cause.
//!
//! "Cannot tell" is never turned into "no" by accident: [`Truth`] has no conversion to `bool`, so
//! each caller says which side doubt falls on.

use std::path::PathBuf;

use crate::model::limits::Limit;
use crate::model::message::Message;

#[must_use]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Truth {
    Yes,
    No,
    CannotTell(Cause),
}

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Limit(Limit),
    /// The system would not let monban look at this file or into this folder.
    Unreadable(PathBuf),
    /// monban cannot read all of the repository whose top folder this is.
    Repository(PathBuf),
    /// This file or folder of git's is damaged, or in a form that monban does not know.
    GitFile(PathBuf),
    /// The repository uses this extension of git's, which monban does not know.
    GitExtension(String),
    /// The answer depends on a value that only the running call has, spelled here as the call spells it.
    UnknownValue(String),
    /// An earlier program in the call may have changed the answer.
    EarlierProgram,
}

impl Truth {
    pub fn is_yes(&self) -> bool {
        *self == Self::Yes
    }

    pub fn is_no(&self) -> bool {
        *self == Self::No
    }

    /// Yes, or cannot tell.
    pub fn is_possible(&self) -> bool {
        !self.is_no()
    }

    /// The answer, or why there is none.
    pub fn known(self) -> Result<bool, Cause> {
        match self {
            Self::Yes => Ok(true),
            Self::No => Ok(false),
            Self::CannotTell(cause) => Err(cause),
        }
    }

    /// No if either is no, whatever the other is.
    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        match self {
            Self::No => Self::No,
            Self::Yes => other(),
            Self::CannotTell(_) if other().is_no() => Self::No,
            Self::CannotTell(cause) => Self::CannotTell(cause),
        }
    }
}

impl std::ops::Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Yes => Self::No,
            Self::No => Self::Yes,
            Self::CannotTell(cause) => Self::CannotTell(cause),
        }
    }
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

impl From<Result<bool, Cause>> for Truth {
    fn from(result: Result<bool, Cause>) -> Self {
        result.map_or_else(Self::CannotTell, Self::from)
    }
}

impl From<Limit> for Cause {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl Cause {
    /// Why one of git's own files could not be read.
    pub fn of_git_file(path: &std::path::Path, error: &std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::PermissionDenied => Self::Unreadable(path.to_owned()),
            _ => Self::GitFile(path.to_owned()),
        }
    }

    /// A clause that can follow "because". `shown` shortens a path.
    pub fn describe(&self, shown: impl Fn(&std::path::Path) -> PathBuf) -> Message {
        match self {
            Self::Limit(limit) => m::limit(limit.describe()),
            Self::Unreadable(path) => m::unreadable(shown(path)),
            Self::Repository(top) => m::repository(shown(top)),
            Self::GitFile(path) => m::git_file(shown(path)),
            Self::GitExtension(name) => m::git_extension(name.as_str()),
            Self::UnknownValue(spelling) => m::unknown_value(spelling.as_str()),
            Self::EarlierProgram => m::earlier_program(),
        }
    }
}

mod m {
    crate::messages! {
        limit(limit) { en: "the call passes the limit of {limit}", ja: "上限（{limit}）を超えている" }
        unreadable(path) { en: "monban is not allowed to read {path}", ja: "monban が {path} を読み取れない" }
        repository(path) {
            en: "monban cannot read all of the repository at {path}",
            ja: "{path} のリポジトリに monban が読み取れない部分がある"
        }
        git_file(path) {
            en: "{path} is damaged, or in a form that monban cannot read",
            ja: "{path} が壊れているか、monban が読み取れない形式である"
        }
        git_extension(name) {
            en: "the repository uses the git extension {name}, which monban does not know",
            ja: "リポジトリが monban の知らない git の拡張 {name} を使っている"
        }
        unknown_value(value) { en: "the value of {value} is not known", ja: "{value} の値が分からない" }
        earlier_program() {
            en: "an earlier program in the call may change it",
            ja: "先に実行されるプログラムが変更するかもしれない"
        }
    }
}
