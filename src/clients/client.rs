//! What monban must know of a client. Each client's folder implements [`Client`], and nothing else names one.

use std::path::PathBuf;

use super::protocol::json::Fields;
use crate::model::call::ToolCall;
use crate::model::event::{Abilities, Event};
use crate::model::reply::Reply;

pub trait Client: Sync {
    fn profile(&self) -> &'static Profile;

    /// Whether the event has this client's marks. No two clients may recognise one event.
    fn recognises(&self, event: &Fields) -> bool;

    /// When the event was sent. The start of an event that is too large to read must be enough to tell.
    fn moment(&self, event: &Fields) -> Option<Moment>;

    /// What a hook can do in the run that this process belongs to.
    fn abilities(&self) -> Abilities;

    fn read(&self, event: &Fields, moment: Moment) -> anyhow::Result<Event>;

    /// Exactly the JSON that the client accepts, or `None` for silence.
    fn answer(&self, event: &Fields, moment: Moment, reply: &Reply) -> Option<String>;

    /// A reader for one transcript, if monban knows their format.
    fn transcript_reader(&self) -> Option<Box<dyn TranscriptReader>> {
        None
    }
}

/// The facts about a client that need no code.
pub struct Profile {
    /// The word for it on the command line and in JSON.
    pub name: &'static str,
    pub title: &'static str,
    /// The folder of the user's settings, wherever the environment has put it.
    pub home: fn() -> Option<PathBuf>,
    /// The usual end of that folder's path.
    pub usual_home: &'static str,
    /// The files and folders in `home` that can change or turn off the hooks.
    pub user_settings: &'static [&'static str],
    /// The same in a project, from its root.
    pub project_settings: &'static [&'static str],
    /// The same for a whole machine, by the ends of their paths, in lower case.
    pub system_settings: &'static [&'static str],
    /// The files that hold the client's own credentials, from `home`.
    pub credentials: &'static [&'static str],
    /// The folder in `home` that holds the transcripts that monban can read.
    pub transcripts: Option<&'static str>,
    /// The file of a project that the client reads its instructions from.
    pub instructions: &'static str,
    /// The variables that it sets for the commands of its agents.
    pub markers: &'static [&'static str],
    /// The clients whose registrations it runs too, with events of its own.
    pub runs_hooks_of: &'static [&'static str],
    /// Whether a call is stopped when its hook exits with 1.
    pub blocks_on_failure: bool,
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

pub trait TranscriptReader {
    /// The calls that a line adds. A line of another client's has none.
    fn calls(&mut self, line: &Fields) -> Vec<PastCall>;
}

pub struct PastCall {
    /// `None` where the transcript has not said yet.
    pub cwd: Option<PathBuf>,
    pub call: ToolCall,
}
