//! The plain facts about a client.

use std::path::PathBuf;

use crate::platform::shell::WindowsShell;

pub struct Profile {
    /// The word for it on the command line and in JSON.
    pub name: &'static str,
    pub title: &'static str,
    /// The folder of the user's settings, wherever the environment has put it.
    pub home: fn() -> Option<PathBuf>,
    /// The names of its program: on `PATH`, and as the package that `npx` runs.
    pub programs: &'static [&'static str],
    /// The files and folders in `home` that can change or turn off the hooks.
    pub user_settings: &'static [&'static str],
    /// The same in a project, from its root.
    pub project_settings: &'static [&'static str],
    /// The same for a whole machine, by the ends of their paths, in lower case.
    pub system_settings: &'static [&'static str],
    /// Files that serve much else, by the ends of their paths, each with a word that turns hooks off there.
    pub off_words: &'static [(&'static str, &'static str)],
    /// The arguments with which its program runs without hooks, or turns them off.
    pub off_commands: &'static [OffSwitch],
    pub credentials: &'static [Credentials],
    /// The folder in `home` that holds the transcripts that monban can read.
    pub transcripts: Option<&'static str>,
    /// The file of a project that the client reads its instructions from.
    pub instructions: &'static str,
    /// The variables that it sets for the commands of its agents.
    pub markers: &'static [&'static str],
    /// The variable in which it tells a hook where it was started.
    pub project_variable: Option<&'static str>,
    /// Whether it gives a hook's command to the account's own shell, and not to a POSIX one.
    pub uses_account_shell: bool,
    /// The shell that it gives a hook's command to on Windows.
    pub windows_shell: WindowsShell,
    /// The clients whose registrations it runs too, with events of its own.
    pub runs_hooks_of: &'static [&'static str],
    /// Whether a call is stopped when its hook exits with 1.
    pub blocks_on_failure: bool,
}

pub enum OffSwitch {
    /// These words, in this order. What follows an `@`, such as a plugin's source, does not count.
    Words(&'static [&'static str]),
    /// An option, by any of its names, whose value decides.
    Option { names: &'static [&'static str], turns_off: fn(&str) -> bool },
}

/// The files that hold a client's own credentials.
pub struct Credentials {
    /// Their folder, wherever the environment has put it.
    pub folder: fn() -> Option<PathBuf>,
    /// The usual end of that folder's path.
    pub usual_folder: &'static str,
    pub names: &'static [&'static str],
}

impl Profile {
    /// Whether this user has the client, or has had it.
    pub fn is_present(&self) -> bool {
        (self.home)().is_some_and(|home| home.is_dir()) || self.programs.iter().any(|name| which::which(name).is_ok())
    }
}

/// The points in an agent's work at which monban has something to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    BeforeCall,
    AfterCall,
    AfterFailure,
    Prompt,
    Stop,
    SubagentStop,
    SessionStart,
    SessionEnd,
}
