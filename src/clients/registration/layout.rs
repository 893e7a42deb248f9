//! The shape of a client's hook settings, and the hooks that monban registers there.
//!
//! A client may trust a hook by a hash of its definition, so a slot that has been released never changes, and new
//! ones are appended. That is why all tools are matched, and all events are registered whatever the policy.

use crate::clients::profile::{Moment, Profile};

pub const ALL_TOOLS: &str = "*";
/// Marks a handler as monban's, where the client has a key for a name.
pub const LABEL: &str = "monban";
/// Gates end before this.
pub const BEFORE_CALL_SECONDS: u64 = 600;

pub struct Layout {
    pub profile: &'static Profile,
    pub slots: &'static [Slot],
    /// The files in the client's home that can hold hooks. A new registration goes in the first.
    pub user_files: &'static [&'static str],
    pub project_folder: &'static str,
    pub project_files: &'static [&'static str],
    /// Whether a registration in another of those files is mended where it is.
    pub mends_any_file: bool,
    pub nesting: Nesting,
    pub allows_comments: bool,
    /// How many units of a handler's `timeout` make a second.
    pub timeout_units: u64,
    /// Whether a handler may name a program with `args`, or be limited by `if`.
    pub has_args_and_if: bool,
    /// Whether the client takes any failure of a hook for an objection, so that a command must hide a harmless one.
    pub failure_objects: bool,
    /// What parts the names in a matcher that is no regular expression.
    pub matcher_separators: &'static [char],
    /// The tools whose calls monban judges, each by the names that a matcher may use. One stands for every MCP tool.
    pub judged_tools: &'static [&'static [&'static str]],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// An event lists groups, and each group a matcher and handlers.
    Groups,
    /// An event lists handlers, and the file states `"version": 1`.
    Flat,
}

/// One handler of monban's.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub event: &'static str,
    pub moment: Moment,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The client waits for it.
    Awaited,
    Background,
    /// In the background beside an awaited handler of the same event, and only for the checkpoint.
    Checkpoint,
}

impl Slot {
    pub const fn awaited(event: &'static str, moment: Moment) -> Self {
        Self { event, moment, role: Role::Awaited }
    }

    pub fn is_about_a_call(&self) -> bool {
        matches!(self.moment, Moment::BeforeCall | Moment::AfterCall | Moment::AfterFailure)
    }

    /// Without these slots the guards still work.
    pub fn is_of_the_net(&self) -> bool {
        self.role == Role::Checkpoint
            || matches!(self.moment, Moment::AfterCall | Moment::AfterFailure | Moment::Prompt)
    }

    /// `None` at the end of a session, where clients allow only a moment and warn about asking for more.
    pub fn seconds(&self) -> Option<u64> {
        match self.moment {
            Moment::BeforeCall => Some(BEFORE_CALL_SECONDS),
            Moment::SessionEnd => None,
            _ if self.is_of_the_net() => Some(120),
            _ => Some(30),
        }
    }
}
