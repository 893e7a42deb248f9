//! Telling a new tool call from another firing of the hook for the same one.

use std::cell::OnceCell;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::model::agent::{Agent, CallId};
use crate::model::call::ToolCall;
use crate::model::credentials::{self, Masker, Secret};
use crate::model::digest::digest;
use crate::model::event::Event;
use crate::platform::names;

/// A tool call, as far as the store must know it.
#[derive(Clone)]
pub struct Call<'a> {
    pub agent: &'a Agent,
    pub id: &'a CallId,
    pub folder: &'a Path,
    pub tool: &'a str,
    /// All that decides what the call does: a command, a patch, or a tool's arguments.
    pub input: &'a str,
    known_secrets: &'a dyn Fn() -> Vec<Secret>,
    digest: OnceCell<String>,
}

/// What a record keeps of the call that made it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub id: String,
    pub digest: String,
}

impl<'a> Call<'a> {
    pub fn new(agent: &'a Agent, id: &'a CallId, folder: &'a Path, tool: &'a str, input: &'a str) -> Self {
        Self { agent, id, folder, tool, input, known_secrets: &Vec::new, digest: OnceCell::new() }
    }

    pub fn of(event: &'a Event, call: &'a ToolCall) -> Self {
        Self::new(&event.agent, &call.id, event.call_folder(), &call.tool, &call.input)
    }

    /// Keeps these values out of every record of the call. They are asked for only when one is made.
    pub fn hiding(self, known_secrets: &'a dyn Fn() -> Vec<Secret>) -> Self {
        Self { known_secrets, ..self }
    }

    /// A text about the call, as it may be stored.
    pub fn without_secrets(&self, text: &str) -> String {
        let secrets = (self.known_secrets)();
        credentials::redact(&Masker::replace(text, Masker::new(&secrets).find_known(text)).text)
    }

    /// The same for identical calls in the same folder, whoever makes them.
    pub(super) fn digest(&self) -> &str {
        self.digest
            .get_or_init(|| digest([&*names::to_bytes(self.folder), self.tool.as_bytes(), self.input.as_bytes()]))
    }

    /// The call as records show it: with credentials masked, and cut short if it is long.
    pub fn summary(&self, most_chars: usize) -> String {
        // A credential that the cut would halve is still whole, and so masked, in this much more.
        const MARGIN: usize = 8 << 10;
        let start = self.input.get(..self.input.floor_char_boundary(4 * most_chars + MARGIN)).unwrap_or_default();
        let masked = self.without_secrets(start);
        let kept: String = masked.chars().take(most_chars).collect();
        if kept.len() < masked.len() || start.len() < self.input.len() { kept + "…" } else { kept }
    }

    /// Whether this is a patch inside a shell call, for which the hook has fired already.
    pub fn is_part_of_another(&self) -> bool {
        matches!(self.id, CallId::Parent(_))
    }

    /// `None` for a call that no later firing can be matched with.
    pub(super) fn stamp(&self) -> Option<Stamp> {
        Some(Stamp { id: self.scoped_id()?, digest: self.digest().to_owned() })
    }

    /// Whether the hook has fired for this call before, and left `earlier`.
    pub(super) fn repeats(&self, earlier: Option<&Stamp>) -> bool {
        // A patch inside a shell call has its own input and folder, so only the id can match.
        let is_part = self.is_part_of_another();
        earlier.is_some_and(|earlier| {
            (is_part || earlier.digest == self.digest()) && self.scoped_id().is_some_and(|id| id == earlier.id)
        })
    }

    /// A client's ids are unique only within one agent.
    pub(super) fn scoped_id(&self) -> Option<String> {
        match self.id {
            CallId::Anonymous => None,
            CallId::Own(id) | CallId::Parent(id) => Some(digest([&agent_key(self.agent), id])),
        }
    }
}

/// A file name for an agent, whatever its ids hold.
pub(super) fn agent_key(agent: &Agent) -> String {
    digest([agent.client.as_str(), &agent.session, agent.subagent.as_deref().unwrap_or_default()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::agent::ClientName;

    #[test]
    fn a_firing_repeats_only_the_same_call_of_the_same_agent() {
        let agent = |session: &str| Agent { client: ClientName::new("any"), session: session.into(), subagent: None };
        let (own, parent) = (|id: &str| CallId::Own(id.into()), |id: &str| CallId::Parent(id.into()));
        let first = Call::new(&agent("s"), &own("1"), Path::new("/p"), "Bash", "rm a").stamp();
        for (session, id, folder, input, repeats) in [
            ("s", own("1"), "/p", "rm a", true),
            ("s", parent("1"), "/p/sub", "a patch", true),
            ("s", own("1"), "/p", "rm b", false),
            ("s", own("1"), "/q", "rm a", false),
            ("s", own("2"), "/p", "rm a", false),
            ("s", parent("2"), "/p", "rm a", false),
            ("t", own("1"), "/p", "rm a", false),
            ("s", CallId::Anonymous, "/p", "rm a", false),
        ] {
            let agent = agent(session);
            let call = Call::new(&agent, &id, Path::new(folder), "Bash", input);
            assert_eq!(call.repeats(first.as_ref()), repeats, "{session} {folder} {input}");
        }
    }
}
