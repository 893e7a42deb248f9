//! Every verdict but allow, and what was noticed after a call.
//!
//! Two files take turns, so the log never outgrows twice the size of one.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::folder::Folder;
use super::record;
use crate::model::agent::Agent;
use crate::model::verdict::Decision;

const FILE_BYTES: u64 = 2 << 20;
const NOTED_CHARS: usize = 500;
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
    /// Names, some of which may be those of a later version.
    pub guards: Vec<String>,
    pub tool: String,
    pub call: String,
    pub reason: String,
    /// The user had approved the call by its code, so it ran.
    #[serde(default)]
    pub approved: bool,
}

/// Something that happened, as opposed to a verdict on what would.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Noticed {
    /// A call destroyed only copies, which this backup holds.
    Destroyed { backup: String },
    /// A call deleted a branch, or moved it to a commit that does not follow from the former one.
    Branch { name: String, was: String, now: Option<String> },
    /// The values of these variables were masked in a call's output.
    Masked { names: Vec<String> },
    /// A checkpoint left something out.
    NotCovered,
    /// A kind that a later release added.
    #[serde(other)]
    Other,
}

/// One line of the log. A release that does not know `noticed` still shows the entry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    #[serde(flatten)]
    pub entry: Entry,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noticed: Option<Noticed>,
}

impl Log {
    pub fn append(&self, entry: &Entry) -> io::Result<()> {
        self.append_line(&Line { entry: entry.clone(), noticed: None })
    }

    /// Logs what was noticed around `call`. `reason` says it in words, and must hold no secret.
    pub fn note(&self, call: &Call, project: &Path, noticed: Noticed, reason: &str) -> io::Result<()> {
        let guard = if matches!(noticed, Noticed::Masked { .. }) { "secret_content" } else { "data_loss" };
        let entry = Entry {
            time: Timestamp::now(),
            agent: call.agent.clone(),
            project: project.to_owned(),
            decision: Decision::Context,
            guards: vec![guard.to_owned()],
            tool: call.tool.to_owned(),
            call: call.summary(NOTED_CHARS),
            reason: reason.to_owned(),
            approved: false,
        };
        self.append_line(&Line { entry, noticed: Some(noticed) })
    }

    fn append_line(&self, line: &Line) -> io::Result<()> {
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
        file.write_all(&[gap, &record::encode(line)?].concat())
    }

    /// Oldest first.
    pub fn entries(&self) -> Vec<Entry> {
        self.lines().into_iter().map(|line| line.entry).collect()
    }

    /// Oldest first.
    pub fn lines(&self) -> Vec<Line> {
        let read = |name| record::decode_lines(&self.0.bytes(name).unwrap_or_default()).collect::<Vec<_>>();
        [PREVIOUS, CURRENT].into_iter().flat_map(read).collect()
    }
}
