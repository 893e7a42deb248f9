//! monban is a guard hook for coding agents. It judges what a tool call would really do.
//!
//! The product is the binary, and the library's only public item is [`run`].
//! `CONTRIBUTING.md` describes the modules and says which may use which.

mod clients;
mod commands;
mod guards;
mod hook;
mod model;
mod platform;
mod policy;
mod sim;
mod state;

#[cfg(fuzzing)]
pub mod fuzzing;

pub use commands::run;
use model::message::messages;
