//! One tool call, in words that no client owns.

use crate::model::agent::CallId;
use crate::model::dialect::Dialect;
use crate::model::effect::{Clue, Needle, Service, Syntax, Writing};

#[derive(Clone, Debug)]
pub struct ToolCall {
    pub id: CallId,
    /// The client's name for the tool.
    pub tool: String,
    /// All that decides what the call does, starting with what a person would want to see of it.
    pub input: String,
    pub act: Act,
}

/// What a call asks for. Paths are as the client will use them, and may be relative.
#[derive(Clone, Debug)]
pub enum Act {
    /// Runs `input` in a shell.
    Shell(Dialect),
    /// Applies `input` as a patch in the format of `apply_patch`.
    Patch,
    Read(Vec<String>),
    Write {
        paths: Vec<String>,
        how: Writing,
        content: Option<String>,
    },
    /// Has the effects of these words.
    Like(Vec<String>),
    Search(Search),
    /// Sends SQL to a database. `clues` say which.
    Query {
        action: String,
        sql: String,
        clues: Vec<Clue>,
    },
    Service(Service),
    /// Gives the model a value from a secret store.
    PrintsSecret {
        action: String,
    },
    /// Removes the worktree that the call is made in, with its changes and its branch. From the main checkout, that
    /// may be any in this folder of it.
    RemoveWorktree {
        kept_in: &'static str,
    },
    /// Does work of which the call shows nothing, so that only the safety net can answer for it.
    Unseen,
    /// Nothing that a guard could object to, as far as the call shows.
    Nothing,
}

/// A search that prints the lines that it finds, as ripgrep does when it also visits hidden files.
#[derive(Clone, Debug)]
pub struct Search {
    /// Files or folders. An empty path is the call's folder.
    pub paths: Vec<String>,
    /// `None` where any line may be printed.
    pub needle: Option<Needle>,
    pub globs: Vec<String>,
    /// One of ripgrep's file types.
    pub kind: Option<String>,
    /// False where only the names of what is found in a folder are printed.
    pub reads_folders: bool,
}

impl ToolCall {
    /// A call that is only being tried.
    pub fn trial(tool: &str, input: &str, act: Act) -> Self {
        Self { id: CallId::Anonymous, tool: tool.to_owned(), input: input.to_owned(), act }
    }

    pub fn shell(command: &str) -> Self {
        Self::trial("Bash", command, Act::Shell(Dialect::UserShell))
    }

    pub fn read(path: &str) -> Self {
        Self::trial("Read", path, Act::Read(vec![path.to_owned()]))
    }

    pub fn write(path: &str, content: &str) -> Self {
        let act = Act::Write { paths: vec![path.to_owned()], how: Writing::Whole, content: Some(content.to_owned()) };
        Self::trial("Write", path, act)
    }

    pub fn search(pattern: &str, path: &str) -> Self {
        let needle = Some(Needle::new(vec![pattern.into()], Syntax::Perl));
        Self::trial(
            "Grep",
            pattern,
            Act::Search(Search {
                paths: vec![path.to_owned()],
                needle,
                globs: Vec::new(),
                kind: None,
                reads_folders: true,
            }),
        )
    }

    /// Whether monban asks git what each change would lose. A file tool's one file is saved without that.
    pub fn is_backed_up(&self) -> bool {
        matches!(self.act, Act::Shell(_) | Act::Patch | Act::Like(_) | Act::RemoveWorktree { .. })
    }
}
