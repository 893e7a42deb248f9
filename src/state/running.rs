//! Notes on the calls that are running: what the hook before a call leaves for the hook after it.
//!
//! A harmless call has no note, so the hook after it ends at a look into one small folder.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::call::{Call, agent_key};
use super::folder::Folder;
use super::record::{self, ExactPath};
use crate::model::agent::{Agent, CallId};
use crate::model::digest::digest;

/// A note outlives its call when the user refuses the call, or the client sends no event after it.
const KEPT: Duration = Duration::from_hours(24);
/// How many notes of other calls are read to tell whose doing a change was.
const COMPARED: usize = 256;

pub struct Running(pub(super) Folder);

/// How much of a call's work was known beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    /// It changes the listed paths and no others.
    Listed,
    /// Git may change the index, the refs and the files that it tracks.
    Git,
    /// Anything may change.
    Unseen,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunningCall {
    pub agent: Agent,
    pub started: Timestamp,
    pub reach: Reach,
    /// The projects in which it works, its own first.
    pub projects: Vec<ExactPath>,
    /// The files and folders that it was seen to change.
    pub changes: Vec<ExactPath>,
    /// The files that it hands to a program, which may change them.
    pub handed: Vec<ExactPath>,
    /// A digest that is the same for calls that run the same unseen programs.
    pub programs: String,
    /// The backup that was made before it.
    pub backup: Option<String>,
    /// It runs only because the user agreed to what was foreseen.
    pub is_approved: bool,
    /// It tells git in so many words to throw work away.
    pub discards: bool,
}

impl RunningCall {
    /// All that can be assumed of a call whose note could not be written.
    pub fn unknown(agent: &Agent) -> Self {
        Self {
            agent: agent.clone(),
            started: Timestamp::now(),
            reach: Reach::Unseen,
            projects: Vec::new(),
            changes: Vec::new(),
            handed: Vec::new(),
            programs: String::new(),
            backup: None,
            is_approved: false,
            discards: false,
        }
    }

    pub fn was_seen_to_change(&self, path: &Path) -> bool {
        self.changes.iter().any(|changed| path.starts_with(&changed.0))
    }

    pub fn named_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.changes.iter().chain(&self.handed).map(|path| &path.0)
    }
}

impl Running {
    /// Writes in place, because on a full disk even an empty note gets the call looked at afterwards.
    pub fn start(&self, call: &Call, note: &RunningCall) -> io::Result<()> {
        let (input, id) = name_parts(call);
        let mut file =
            self.of(call.agent).open(&format!("{input}-{id}"), |options| options.write(true).truncate(true))?;
        file.write_all(&record::encode(note)?)
    }

    /// Takes the call's note away. Of several firings after one call, only one gets it.
    ///
    /// The id finds the note though another hook has rewritten the input, and the input does where a client gives no id.
    pub fn finish(&self, call: &Call) -> Option<RunningCall> {
        let folder = self.of(call.agent);
        let take = |name: &String| {
            let bytes = folder.bytes(name).ok()?;
            std::fs::remove_file(folder.path(name).ok()?).ok()?;
            Some(record::decode(&bytes).unwrap_or_else(|| RunningCall::unknown(call.agent)))
        };
        let (input, id) = name_parts(call);
        take(&format!("{input}-{id}")).or_else(|| {
            let names = folder.names();
            let by_input =
                || names.iter().filter(|name| name.starts_with(&input)).max_by_key(|name| folder.modified(name));
            take(names.iter().find(|name| name.ends_with(&id)).or_else(by_input)?)
        })
    }

    /// The latest of the calls that have not finished.
    pub fn latest(&self) -> Vec<RunningCall> {
        let newest_first = |folder: &Folder| {
            let mut names = folder.names();
            names.sort_by_cached_key(|name| std::cmp::Reverse(folder.modified(name)));
            names
        };
        let folders = newest_first(&self.0).into_iter().map(|name| self.0.inside(&name));
        let notes =
            folders.flat_map(|folder| newest_first(&folder).into_iter().filter_map(move |name| folder.read(&name)));
        notes.take(COMPARED).collect()
    }

    /// Removes the notes of an agent whose session has ended.
    pub fn forget(&self, agent: &Agent) -> io::Result<()> {
        self.0.remove_folder(&agent_key(agent))
    }

    /// Removes the notes of agents that have long made no call.
    pub fn tidy(&self) -> io::Result<()> {
        self.0.names().iter().filter(|name| self.0.is_older(name, KEPT)).try_for_each(|name| self.0.remove_folder(name))
    }

    fn of(&self, agent: &Agent) -> Folder {
        self.0.inside(&agent_key(agent))
    }
}

/// Digests of the input and of the id. The call's folder is in neither, since a `cd` changes it between the events.
fn name_parts(call: &Call) -> (String, String) {
    let id = match call.id {
        CallId::Own(id) | CallId::Parent(id) => id,
        CallId::Anonymous => call.input,
    };
    (digest([call.tool, call.input]), digest([call.tool, id]))
}
