//! monban's place in each client's settings and in git's hooks.

pub mod client;
pub mod codex_trust;
pub mod definition;
mod edit;
mod json;
pub mod launch;
pub mod matcher;
pub mod settings;
pub mod sources;
pub mod toml;

/// Whose settings a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    User,
    /// Committed, so shared with people whose machines differ, and written by whoever wrote the repository.
    Project,
}
