//! The clients that call monban, and the agents that run in them.

use serde::{Deserialize, Serialize};

use crate::model::message::Message;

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

impl Agent {
    /// With the ends of its ids, since Codex's all start alike.
    pub fn describe(&self) -> Message {
        let end = |id: &str| id.get(id.ceil_char_boundary(id.len().saturating_sub(8))..).unwrap_or_default().to_owned();
        match &self.subagent {
            Some(subagent) => m::subagent(self.client.title(), end(&self.session), end(subagent)),
            None => m::session(self.client.title(), end(&self.session)),
        }
    }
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

mod m {
    crate::messages! {
        session(client, session) { en: "{client} session {session}", ja: "{client} のセッション {session}" }
        subagent(client, session, subagent) {
            en: "subagent {subagent} of {client} session {session}",
            ja: "{client} のセッション {session} のサブエージェント {subagent}",
        }
    }
}
