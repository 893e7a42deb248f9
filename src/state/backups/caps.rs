//! How much is saved for one project, and for how long: the `[backup]` table of its policy.

use crate::model::message::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caps {
    pub enabled: bool,
    /// Whether the project's only copies are saved ahead of calls that cannot be foreseen.
    pub checkpoints: bool,
    /// Whether secret files are saved.
    pub secrets: bool,
    /// For all that is saved before one call, and for any one file.
    pub call_bytes: u64,
    pub total_bytes: u64,
    pub checkpoint_bytes: u64,
    pub checkpoint_files: u32,
    /// For one ignored file in a checkpoint.
    pub ignored_bytes: u64,
    pub days: u32,
}

/// A cap that kept a file from being saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cap {
    Call,
    Total,
    Checkpoint,
    CheckpointFiles,
    Ignored,
}

impl Caps {
    /// What a file counts for: whole blocks, so that the caps also bound the number of files.
    pub fn cost(size: u64) -> u64 {
        size.max(1).checked_next_multiple_of(4096).unwrap_or(u64::MAX)
    }

    pub fn keeps_checkpoints(&self) -> bool {
        self.enabled && self.checkpoints
    }

    /// The bytes that one call may save, and the cap that says so.
    pub fn for_call(&self) -> (u64, Cap) {
        (self.call_bytes, Cap::Call).min((self.total_bytes, Cap::Total))
    }

    /// The bytes that a checkpoint may hold, and the cap that says so.
    pub fn for_checkpoint(&self) -> (u64, Cap) {
        (self.checkpoint_bytes, Cap::Checkpoint).min((self.total_bytes, Cap::Total))
    }

    /// The cap's value, and the key that raises it.
    pub fn describe(&self, cap: Cap) -> Message {
        match cap {
            Cap::Call => m::megabytes(self.call_bytes >> 20, "max_call_mb"),
            Cap::Total => m::megabytes(self.total_bytes >> 20, "max_total_mb"),
            Cap::Checkpoint => m::megabytes(self.checkpoint_bytes >> 20, "max_checkpoint_mb"),
            Cap::Ignored => m::megabytes(self.ignored_bytes >> 20, "max_ignored_mb"),
            Cap::CheckpointFiles => m::files(self.checkpoint_files, "max_checkpoint_files"),
        }
    }
}

mod m {
    crate::messages! {
        megabytes(count, key) {
            en: "past the cap of {count} MB, which `[backup] {key}` raises",
            ja: "上限の {count} MB を超えています。`[backup] {key}` で引き上げられます",
        }
        files(count, key) {
            en: "past the cap of {count} files, which `[backup] {key}` raises",
            ja: "上限の {count} 件を超えています。`[backup] {key}` で引き上げられます",
        }
    }
}
