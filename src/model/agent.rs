//! The agents that make calls, and the names of the clients that they run in.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// The word for a client on the command line and in JSON. A stored record may hold one that only a later release knows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ClientName(Cow<'static, str>);

impl ClientName {
    pub const fn new(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// One agent: a session, or a subagent of it.
///
/// It is serialised in the form of [`StoredAgent`], which is for the state folder. JSON for users names the fields itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "StoredAgent", into = "StoredAgent")]
pub struct Agent {
    pub client: ClientName,
    /// Empty in an event typed by hand.
    pub session: String,
    pub subagent: Option<String>,
}

impl Agent {
    /// Stands for whoever makes a call that is only being tried.
    pub const NOBODY: Self = Self { client: ClientName::new("trial"), session: String::new(), subagent: None };
}

/// The only values of `client` in version 1 of the state. The first release destroys a record with any other.
const STORED_CLIENTS: [&str; 2] = ["claude", "codex"];

/// An agent as every release can read and rewrite it. A later client is kept in the session, as `@name/session`.
#[derive(Serialize, Deserialize)]
struct StoredAgent {
    client: ClientName,
    session: String,
    subagent: Option<String>,
}

impl From<Agent> for StoredAgent {
    fn from(Agent { client, session, subagent }: Agent) -> Self {
        if STORED_CLIENTS.contains(&client.as_str()) && !session.starts_with('@') {
            return Self { client, session, subagent };
        }
        let [stand_in, _] = STORED_CLIENTS;
        Self { client: ClientName::new(stand_in), session: format!("@{}/{session}", client.as_str()), subagent }
    }
}

impl From<StoredAgent> for Agent {
    fn from(StoredAgent { client, session, subagent }: StoredAgent) -> Self {
        match session.strip_prefix('@').and_then(|rest| rest.split_once('/')) {
            Some((name, own)) => Self { client: ClientName(name.to_owned().into()), session: own.to_owned(), subagent },
            None => Self { client, session, subagent },
        }
    }
}

/// Tells one tool call from another, though a client may fire the hook for it more than once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallId {
    /// The event has no id, so every firing is a new call.
    Anonymous,
    /// The same in every firing before the call. After it, a client that gives calls no id has another or none.
    Own(String),
    /// The id of the shell call that this patch is part of, for which the hook has fired already.
    Parent(String),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_agent_is_stored_under_a_client_of_the_first_release_and_read_back_whole() {
        for (client, session) in [("codex", "s"), ("later", "s"), ("later", ""), ("codex", "@odd/s")] {
            let agent = Agent { client: ClientName::new(client), session: session.into(), subagent: None };
            let stored = serde_json::to_value(&agent).unwrap();
            assert!(STORED_CLIENTS.contains(&stored["client"].as_str().unwrap()));
            assert_eq!(serde_json::from_value::<Agent>(stored).unwrap(), agent);
        }
    }
}
