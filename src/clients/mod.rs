//! The coding agents that call monban: their events, answers, settings and transcripts.
//!
//! A client is one folder that implements [`Client`], and one entry in `list.rs`.

mod claude;
mod client;
mod codex;
mod copilot;
mod exchange;
pub mod files;
pub mod git;
mod list;
mod protocol;
pub mod registration;
pub mod transcript;

pub use client::{Client, Moment, PastCall};
pub use exchange::Exchange;
pub use list::{agent_marker, named, names};
