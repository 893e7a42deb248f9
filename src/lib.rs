//! monban is a guard hook for Claude Code and Codex. It judges what a tool call would really do.
//!
//! The product is the binary, and the library's only public item is [`run`].
//! `CONTRIBUTING.md` describes the modules. Each imports only those declared above it here.

mod platform;

mod messages;

mod client;
mod credentials;
mod limits;
mod pattern;
mod places;
mod text;

mod effect;
mod verdict;

mod world;

mod state;

mod policy;

mod programs;
mod shell;

mod event;

mod guards;
mod judge;

mod output;

mod registration;
mod transcript;

mod commands;

#[cfg(fuzzing)]
pub mod fuzzing;

pub use commands::run;
