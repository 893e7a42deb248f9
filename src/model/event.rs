//! What a client tells monban, in words that no client owns.

use std::path::{Path, PathBuf};

use crate::model::agent::Agent;
use crate::model::call::ToolCall;

#[derive(Clone, Debug)]
pub struct Event {
    pub agent: Agent,
    /// The folder that the agent is in.
    pub cwd: PathBuf,
    /// The folder that this one call names for itself. It counts as a `cd` at the call's start.
    pub workdir: Option<PathBuf>,
    /// Where the client was started, if it says so.
    pub workspace: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    pub abilities: Abilities,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// A call is about to be made.
    Call(ToolCall),
    AfterCall(FinishedCall),
    /// The user has sent a prompt, and a turn begins.
    Prompt,
    Stop(Stop),
    SessionStart {
        has_compacted: bool,
    },
    SessionEnd,
    Other,
}

#[derive(Clone, Debug)]
pub struct FinishedCall {
    /// Its tool and input are those of the event before the call.
    pub call: ToolCall,
    /// The client says that the call failed. Not every client says so of a non-zero exit.
    pub failed: bool,
    /// Each text of the output that the model is about to see. [`Reply::output`](super::reply::Reply) replaces them.
    pub output: Vec<String>,
    /// The file in which the client keeps the whole of a large output, for the model to read.
    pub output_file: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Stop {
    /// The same in every firing for one stop, where the client marks its events.
    pub id: Option<String>,
    /// A hook has blocked the stop before this one.
    pub is_continued: bool,
    pub last_message: String,
}

/// What the client that sent an event lets a hook do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    /// A question reaches a person. Without that, the user answers with an approval code.
    pub asks: bool,
    /// Context given before a call reaches the model. Context given after one always does.
    pub adds_context: bool,
    pub replaces_output: bool,
    /// Output can also be replaced after a command has exited with a failure.
    pub replaces_failed_output: bool,
}

impl Abilities {
    pub const ALL: Self = Self { asks: true, adds_context: true, replaces_output: true, replaces_failed_output: true };

    pub fn replaces_output_of(self, finished: &FinishedCall) -> bool {
        if finished.failed { self.replaces_failed_output } else { self.replaces_output }
    }
}

impl Event {
    pub fn call_folder(&self) -> &Path {
        self.workdir.as_ref().unwrap_or(&self.cwd)
    }

    /// An event of no session, for a call that is only being tried.
    pub fn trial(cwd: PathBuf) -> Self {
        let (agent, abilities) = (Agent::NOBODY, Abilities::ALL);
        Self { agent, cwd, workdir: None, workspace: None, transcript: None, abilities, kind: Kind::Other }
    }
}
