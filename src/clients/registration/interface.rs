//! What `install`, `uninstall` and `doctor` need of a client, however it keeps its hooks.

use std::path::{Path, PathBuf};

use super::launch::{Launch, Search};
use crate::clients::profile::{Moment, Profile};
use crate::model::diagnosis::Check;
use crate::model::message::Message;

pub trait Registration: Sync {
    /// The client whose files hold the registration. Two clients may read the same files.
    fn owner(&self) -> &'static Profile;

    /// The folder whose presence shows that the project around `folder` uses the client.
    fn project_mark(&self, folder: &Path) -> PathBuf;

    /// The change that registers monban, for the user or for the project around `folder` as `definition` says.
    fn install(&self, definition: &Definition, folder: &Path) -> Result<Change, Message>;

    /// A change for each file that has anything of monban's. `original` gives a file's text from before `install`.
    fn uninstall(&self, scope: Scope, folder: &Path, original: Original) -> Result<Vec<Change>, Message>;

    /// What the client would do if it were started in `folder`.
    fn examine(&self, folder: &Path, purpose: Purpose) -> Examination;

    /// Whether another handler makes the checkpoint of a session's start, so that nobody waits for it.
    fn checkpoints_apart(&self, _folder: &Path) -> bool {
        false
    }
}

pub type Original<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// Whose settings a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    User,
    /// Committed, so shared with people whose machines differ, and written by whoever wrote the repository.
    Project,
}

/// How the client is to start monban.
#[derive(Clone, Debug)]
pub enum Definition {
    /// By this path, for one user.
    Personal { program: PathBuf, fail_open: bool },
    /// Wherever each member of a team has it.
    Shared { required: bool, search: Search },
}

impl Definition {
    pub fn scope(&self) -> Scope {
        match self {
            Self::Personal { .. } => Scope::User,
            Self::Shared { .. } => Scope::Project,
        }
    }

    /// Whether a call is stopped when monban is missing or fails.
    pub fn blocks(&self) -> bool {
        matches!(self, Self::Personal { fail_open: false, .. } | Self::Shared { required: true, .. })
    }
}

/// A file's text, and the text that it is to have. `None` is no file.
#[derive(Debug, Default)]
pub struct Change {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    /// monban was in the file before.
    pub is_update: bool,
    /// The opposite change gives `before` back with no memory of it.
    pub is_reversible: bool,
    /// What is left to the user.
    pub to_do: Vec<Message>,
    pub notes: Vec<Message>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Every fault. The client itself may be started and asked.
    Diagnosis,
    /// Only what keeps the hooks just registered at this scope from starting. Nothing is run.
    AfterInstall(Scope),
}

#[derive(Debug, Default)]
pub struct Examination {
    pub is_registered: bool,
    pub checks: Vec<Check>,
    /// The handlers of monban's that the client would load.
    pub handlers: Vec<Handler>,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub file: PathBuf,
    pub scope: Scope,
    /// `None` for an event that monban has no use for.
    pub moment: Option<Moment>,
    pub launch: Launch,
    /// The advice that mends it.
    pub reinstall: Message,
}

pub fn reinstall(client: &Profile, scope: Scope) -> Message {
    m::run_install(client.name, if scope == Scope::Project { " --project" } else { "" })
}

mod m {
    crate::messages! {
        run_install(client, scope) { en: "Run `monban install {client}{scope}`.", ja: "`monban install {client}{scope}` を実行してください。" }
    }
}
