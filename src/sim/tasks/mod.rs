//! Programs that run the commands in a file: make, just, Task and the package managers.
//!
//! Each reader works out which commands would run, and hands them to the shell one by one as a [`command::Command`].
//! None of them is ever taken to be the whole story, so each run is also noted as unseen work.

mod command;
mod composer;
mod deno;
mod document;
mod just;
mod make;
mod packages;
mod taskfile;

pub use packages::{is_node_program, node_run};

use super::programs::{Outcome, Process, Program};

pub fn find(name: &str) -> Option<Program> {
    Some(match name {
        "make" | "gmake" | "gnumake" => make::run,
        "just" => just::run,
        "task" | "go-task" => taskfile::run,
        "deno" => deno::run,
        _ => return packages::find(name),
    })
}

/// Follows the scripts that a package manager would run. `None` if it runs none.
pub fn package_scripts(process: &mut Process) -> Option<Outcome> {
    match process.name {
        "npm" | "pnpm" | "yarn" | "bun" => packages::scripts(process),
        "composer" => composer::scripts(process),
        _ => None,
    }
}
