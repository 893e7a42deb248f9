//! The clients that call monban, and the agents that run in them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Client {
    Claude,
    Codex,
}

impl Client {
    /// The word for it on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
        }
    }
}

/// One agent: a session, or a subagent of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Agent {
    pub client: Client,
    /// Empty in an event typed by hand.
    pub session: String,
    pub subagent: Option<String>,
}

/// Tells one tool call from another, though a client may fire the hook for it more than once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallId {
    /// The event has no `tool_use_id`, so every firing is a new call.
    Anonymous,
    /// The call's own `tool_use_id`.
    Own(String),
    /// The id of the shell call that this patch is part of, for which the hook has fired already.
    Parent(String),
}
