//! What a call would do, in the few words that every guard understands.

mod forge;
mod git;
mod machine;
mod pathspec;
mod publication;
mod search;
mod service;

use std::path::PathBuf;
use std::rc::Rc;

pub use forge::{Forge, ForgeAct, Posted, Repository};
pub use git::{Discard, Force, Push, RefUpdate, Repo, Stage};
pub use machine::{FOREIGN_HOME, Machine, MachineKind, Mount};
pub use pathspec::Pathspec;
pub use publication::{Direction, Publication};
pub use search::{Filter, Needle, Syntax};
pub use service::{Clue, Impact, Service};

use crate::model::limits::Limit;
use crate::model::truth::Cause;
use crate::model::value::Value;

#[derive(Clone, Debug)]
pub enum Effect {
    Read {
        target: Target,
        how: Reading,
    },
    /// Reads the files under `target` that pass `filter`, and shows what `needle` finds, or all.
    Search {
        target: Target,
        filter: Filter,
        needle: Option<Needle>,
    },
    /// `content` is the text that is added, where the call itself holds it.
    Write {
        target: Target,
        how: Writing,
        content: Option<Value>,
    },
    Copy(Copy),
    /// Makes a symbolic link that holds `points_to`.
    Link {
        target: Target,
        points_to: PathBuf,
    },
    /// Deletes a file, or a folder with all that it holds.
    Delete {
        target: Target,
        naming: Naming,
        shred: bool,
    },
    Stage(Stage),
    /// Commits what is staged, after any [`Effect::Stage`] that the same command does.
    Commit {
        repo: Repo,
        paths: Pathspec,
    },
    CreateBranch {
        repo: Repo,
        name: Value,
    },
    Discard {
        repo: Repo,
        what: Discard,
    },
    Push(Push),
    Service(Service),
    Forge(Forge),
    Publish(Publication),
    /// Runs code that the same call downloaded from this address.
    RunDownload {
        source: Rc<String>,
    },
    /// Takes a secret from a store and writes it to standard output. `action` is the program and its subcommand.
    PrintsSecret {
        action: String,
    },
    /// An effect on the files of another host or a container. Its paths mean nothing on this disk.
    Elsewhere {
        machine: Rc<Machine>,
        effect: Box<Effect>,
    },
    /// Starts a program. A wrapper and the command inside it are one effect each.
    Run {
        words: Vec<Value>,
        folder: Value,
    },
    /// A program does work that cannot be foreseen, so any file may change and anything may be printed.
    Unseen {
        program: Value,
        folder: Value,
    },
    /// A file is replaced or deleted where monban cannot tell what is there now.
    Unchecked {
        target: Target,
        cause: Cause,
    },
    /// Part of the call was not followed.
    Unread(Limit),
}

/// A file or folder that an effect acts on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Absolute, with the symbolic links resolved that the program would follow.
    pub path: PathBuf,
    /// Absolute, with no link resolved.
    pub named: PathBuf,
    pub doubt: Option<Doubt>,
}

/// Why a [`Target`] may not be what the call really acts on. Both hold the word with the unknown value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The path holds an unknown value, so only its other parts mean anything.
    Partial(Value),
    /// The path exists, and is one that the unknown value could turn the word into.
    Guess(Value),
}

impl Doubt {
    /// The same doubt, about an existing path that the word could stand for.
    pub fn as_guess(&self) -> Self {
        let (Self::Partial(word) | Self::Guess(word)) = self;
        Self::Guess(word.clone())
    }
}

impl Target {
    pub fn at(path: PathBuf) -> Self {
        Self { named: path.clone(), path, doubt: None }
    }

    pub fn is_certain(&self) -> bool {
        self.doubt.is_none()
    }

    pub fn is_guess(&self) -> bool {
        matches!(self.doubt, Some(Doubt::Guess(_)))
    }

    /// How the call spelled the value that is not known.
    pub fn unknown_value(&self) -> Option<&str> {
        self.doubt.as_ref().and_then(|(Doubt::Partial(word) | Doubt::Guess(word))| word.unknown_spelling())
    }

    /// Something inside this folder.
    pub fn join(&self, relative: impl AsRef<std::path::Path>) -> Self {
        let below = |base: &PathBuf| base.join(&relative).components().collect();
        Self { path: below(&self.path), named: below(&self.named), doubt: self.doubt.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// The content is printed, sent, or turned into something else.
    Content,
    /// The shell runs it, and so holds its variables.
    Sourced,
    /// It is an argument of a program that monban does not model, and may not be a path at all.
    Handed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Writing {
    /// Creates the file or replaces all of it: `>`, `tee`, the Write tool.
    Whole,
    Append,
    /// Changes part of it: the Edit tool, a patch.
    Edit,
    /// `sed -i` and its kin, with the suffix of the backup that the program itself makes.
    InPlace {
        program: String,
        backup: Option<Value>,
    },
    /// Replaces it as a copy would, from a source that is not a local file: `ln -f`, `rsync` from afar.
    Overwrite {
        program: String,
    },
    /// Creates it empty if it is missing, or changes its times.
    Touch,
    /// Changes its mode or owner.
    Mode,
    /// Creates a folder.
    Folder,
}

/// One file or folder put at another path. A copy into an existing folder is one effect per entry.
#[derive(Clone, Debug)]
pub struct Copy {
    pub from: Target,
    pub to: Target,
    pub how: Copying,
    /// Which entries of a folder go along.
    pub filter: Filter,
    pub program: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Copying {
    Copy,
    Move,
    /// The program puts aside a file that it is about to replace: `cp -b`, `sed -i.bak`.
    Backup,
}

/// How the target of a delete was named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// One file, by its name.
    One,
    /// By a glob, `find` or another listing.
    Listed,
    /// A folder, with all that it holds.
    Recursive,
}

/// A path that an effect changes.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    pub target: &'a Target,
    /// All that was below the path goes too, because it is deleted or moved away.
    pub removes: bool,
}

impl Effect {
    /// The paths that this effect names and changes. A discard names none; its losses list them.
    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        let (written, removed) = match self {
            Self::Write { target, .. } | Self::Link { target, .. } => (Some(target), None),
            Self::Copy(copy) => (Some(&copy.to), (copy.how == Copying::Move).then_some(&copy.from)),
            Self::Delete { target, .. } => (None, Some(target)),
            _ => (None, None),
        };
        let written = written.map(|target| Change { target, removes: false });
        written.into_iter().chain(removed.map(|target| Change { target, removes: true }))
    }
}
