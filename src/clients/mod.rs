//! The coding agents that call monban: their events, answers, settings and transcripts.
//!
//! A client is one folder that implements [`Client`], and one entry in `list.rs`.

mod claude;
mod client;
mod codex;
mod copilot;
mod cursor;
mod exchange;
pub mod files;
mod gemini;
pub mod git;
mod list;
mod opencode;
mod profile;
mod protocol;
pub mod registration;
#[cfg(test)]
mod tests;
pub mod transcript;
mod vscode;

pub use client::{Client, PastCall, Sample};
pub use exchange::Exchange;
pub use list::{ALL, USUAL, agent_marker, named, names};
pub use profile::Moment;
