//! The clients that monban knows.

use super::client::Client;
use super::{claude, codex, copilot, cursor, gemini, opencode, vscode};
use crate::model::agent::Agent;
use crate::model::message::Message;

/// In the order in which people see them. The first stands for any event that no other recognises.
pub const ALL: &[&dyn Client] = &[
    &claude::Claude,
    &codex::Codex,
    &gemini::Gemini,
    &copilot::Copilot,
    &opencode::OpenCode,
    &cursor::Cursor,
    &vscode::VsCode,
];

/// How many of them, from the first, `install` prepares for where it finds none.
pub const USUAL: usize = 2;

pub fn named(name: &str) -> Option<&'static dyn Client> {
    ALL.iter().copied().find(|client| client.profile().name == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|client| client.profile().name)
}

/// The variable that shows this process to descend from an agent's shell, if there is one.
pub fn agent_marker() -> Option<&'static str> {
    let mut markers = ALL.iter().flat_map(|client| client.profile().markers).copied();
    markers.find(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

impl Agent {
    /// With its client's title and the ends of its ids, since some clients' ids all start alike.
    pub fn describe(&self) -> Message {
        let title = named(self.client.as_str()).map_or(self.client.as_str(), |client| client.profile().title);
        let end = |id: &str| id.get(id.ceil_char_boundary(id.len().saturating_sub(8))..).unwrap_or_default().to_owned();
        match &self.subagent {
            Some(subagent) => m::subagent(title, end(&self.session), end(subagent)),
            None => m::session(title, end(&self.session)),
        }
    }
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
