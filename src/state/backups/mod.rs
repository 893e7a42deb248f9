//! Copies of files as they were before a call, and putting them back.

/// How much is saved, and for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caps {
    pub enabled: bool,
    pub call_bytes: u64,
    pub total_bytes: u64,
    pub days: u32,
}

impl Default for Caps {
    fn default() -> Self {
        Self { enabled: true, call_bytes: 50 << 20, total_bytes: 1 << 30, days: 7 }
    }
}
