//! Every verdict but allow. Two files take turns, so the log never outgrows twice the size of one.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Folder, record};
use crate::model::agent::Agent;
use crate::model::verdict::{Decision, Guard};

const FILE_BYTES: u64 = 2 << 20;
const CURRENT: &str = "current.jsonl";
const PREVIOUS: &str = "previous.jsonl";

pub struct Log(pub(super) Folder);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub time: Timestamp,
    pub agent: Agent,
    #[serde(with = "record::exact_path")]
    pub project: PathBuf,
    pub decision: Decision,
    pub guards: Vec<Guard>,
    pub tool: String,
    pub call: String,
    pub reason: String,
    /// The user had approved the call by its code, so it ran.
    #[serde(default)]
    pub approved: bool,
}

impl Log {
    pub fn append(&self, entry: &Entry) -> io::Result<()> {
        let _lock = self.0.lock()?;
        let path = self.0.path(CURRENT)?;
        if path.metadata().is_ok_and(|metadata| metadata.len() >= FILE_BYTES) {
            fs::rename(path, self.0.path(PREVIOUS)?)?;
        }
        let mut file = self.0.open(CURRENT, |options| options.read(true).append(true))?;
        // A full disk may have left half a line, which must not take this one with it.
        let mut last = [b'\n'];
        if file.seek(SeekFrom::End(-1)).is_ok() {
            file.read_exact(&mut last)?;
        }
        let gap: &[u8] = if last == [b'\n'] { b"" } else { b"\n" };
        file.write_all(&[gap, &record::encode(entry)?].concat())
    }

    /// Oldest first.
    pub fn entries(&self) -> Vec<Entry> {
        let read = |name| record::decode_lines(&self.0.bytes(name).unwrap_or_default()).collect::<Vec<_>>();
        [PREVIOUS, CURRENT].into_iter().flat_map(read).collect()
    }
}
