//! Which running agent has just written which file. Each file has a record of its own, so a write
//! costs the same however many there are.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::record;
use crate::model::agent::Agent;
use crate::model::digest::digest;
use crate::platform::{names, stall};

const LASTS: SignedDuration = SignedDuration::from_mins(10);
/// Long after its last claim, so that nobody has the record open as it is removed.
const REMOVED_AFTER: Duration = Duration::from_mins(20);

pub struct Claims(pub(super) Folder);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    #[serde(with = "record::exact_path")]
    pub path: PathBuf,
    pub agent: Agent,
    pub time: Timestamp,
}

impl Claims {
    pub fn on(&self, path: &Path) -> Vec<Claim> {
        self.read(&file_name(path))
    }

    pub fn all(&self) -> Vec<Claim> {
        self.0.names().iter().flat_map(|name| self.read(name)).collect()
    }

    pub fn claim(&self, path: &Path, agent: &Agent) -> io::Result<()> {
        self.change(&file_name(path), |claims| {
            claims.retain(|claim| claim.agent != *agent);
            claims.push(Claim { path: path.to_owned(), agent: agent.clone(), time: Timestamp::now() });
        })
    }

    /// Ends the claims of the agents that have stopped, and removes old records.
    pub fn release(&self, has_stopped: impl Fn(&Agent) -> bool) -> io::Result<()> {
        for name in self.0.names() {
            if self.0.is_older(&name, REMOVED_AFTER) {
                self.0.remove(&name)?;
            } else if self.read(&name).iter().any(|claim| has_stopped(&claim.agent)) {
                self.change(&name, |claims| claims.retain(|claim| !has_stopped(&claim.agent)))?;
            }
        }
        Ok(())
    }

    fn read(&self, name: &str) -> Vec<Claim> {
        current(&self.0.bytes(name).unwrap_or_default())
    }

    /// Writes in place, because the record is its own lock. Half a line reads as no claim.
    fn change(&self, name: &str, change: impl FnOnce(&mut Vec<Claim>)) -> io::Result<()> {
        const LONGEST: u64 = 1 << 20;
        let (mut file, mut before) =
            (self.0.open(name, |options| options.read(true).write(true))?, Vec::with_capacity(1024));
        stall::expected(|| file.lock())?;
        (&file).take(LONGEST).read_to_end(&mut before)?;
        let mut claims = current(&before);
        change(&mut claims);
        let after = claims.iter().map(record::encode).collect::<io::Result<Vec<_>>>()?.concat();
        file.rewind()?;
        file.write_all(&after)?;
        if after.len() < before.len() { file.set_len(after.len() as u64) } else { Ok(()) }
    }
}

fn current(bytes: &[u8]) -> Vec<Claim> {
    record::decode_lines(bytes).filter(|claim: &Claim| Timestamp::now().duration_since(claim.time) < LASTS).collect()
}

fn file_name(path: &Path) -> String {
    format!("{}.jsonl", digest([&*names::to_bytes(path)]))
}
