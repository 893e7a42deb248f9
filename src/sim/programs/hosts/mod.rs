//! Other hosts: the programs that reach them, and what a command does once it is there.

pub mod commands;
mod config;
pub mod looking;
pub mod rsync;
pub mod ssh;
pub mod transfer;
