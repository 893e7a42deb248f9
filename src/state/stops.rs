//! All that is known about the latest stops, for `monban why` and `monban approve`.
//!
//! Each stop is a file of its own in a folder that the first release never opens, so it cannot drop or trim them.

use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::record;
use crate::model::agent::Agent;
use crate::model::verdict::{Decision, Place};

const KEPT: usize = 128;

pub struct Stops(pub(super) Folder);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub time: Timestamp,
    /// `None` where the client put the question itself, or where nothing can lift the stop.
    pub code: Option<String>,
    pub agent: Agent,
    #[serde(with = "record::exact_path")]
    pub project: PathBuf,
    #[serde(with = "record::exact_path")]
    pub folder: PathBuf,
    pub decision: Decision,
    pub tool: String,
    /// With credentials masked.
    pub call: String,
    /// For a long call, each command that it runs and each file that it changes, once.
    pub outline: Vec<String>,
    pub objections: Vec<Objection>,
    /// One digest for each finding that the user is shown. An approval lifts no other denial.
    pub fingerprints: Vec<String>,
}

/// What one guard has against the call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Objection {
    pub guard: String,
    pub decision: Decision,
    pub reasons: Vec<String>,
    pub effects: Vec<String>,
    /// The keys that govern it, as lines of TOML.
    pub keys: Vec<String>,
    /// Where its rules and keys are set. With none, they are built in.
    pub places: Vec<Place>,
    /// Together these lift it. With none, no exception can.
    pub exceptions: Vec<Exception>,
    pub is_final: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exception {
    /// The project's folder, as the user's file names it.
    pub project: String,
    /// The keys of an `[[allow]]`, as TOML.
    pub keys: String,
}

impl Stops {
    /// `waiting` has the codes whose stops must stay, however old they are.
    pub fn add(&self, stop: &Stop, waiting: impl FnOnce() -> Vec<String>) -> io::Result<()> {
        let code = stop.code.as_deref().unwrap_or_default();
        self.0.write(&format!("{:020}-{code}.json", stop.time.as_nanosecond()), stop)?;
        let names = self.newest_first();
        if names.len() > 2 * KEPT {
            let mut waiting = waiting();
            for (position, name) in names.iter().enumerate() {
                let is_needed = waiting.extract_if(.., |code| has_code(name, code)).count() > 0;
                if position >= KEPT && !is_needed {
                    self.0.remove(name)?;
                }
            }
        }
        Ok(())
    }

    pub fn with_code(&self, code: &str) -> Option<Stop> {
        self.0.read(self.newest_first().iter().find(|name| has_code(name, code))?)
    }

    pub fn latest(&self, is_wanted: impl FnMut(&Stop) -> bool) -> Option<Stop> {
        self.newest_first().iter().filter_map(|name| self.0.read(name)).find(is_wanted)
    }

    fn newest_first(&self) -> Vec<String> {
        let mut names = self.0.names();
        names.retain(|name| name.ends_with(".json"));
        names.sort_unstable_by(|a, b| b.cmp(a));
        names
    }
}

fn has_code(name: &str, code: &str) -> bool {
    !code.is_empty()
        && name.strip_suffix(".json").and_then(|stem| stem.split_once('-')).is_some_and(|(_, own)| own == code)
}
