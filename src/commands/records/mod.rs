//! The subcommands that show and use what monban remembers.

mod approve;
mod claims;
mod exceptions;
mod here;
mod json;
mod log;
mod report;
mod shared_messages;
mod since;
mod undo;
mod why;

use std::path::PathBuf;
use std::process::ExitCode;

use here::Here;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what happened, by session: what was destroyed, stopped, masked or left waiting
    #[command(after_help = report::EXAMPLES)]
    Report(report::Options),
    /// Show what was stopped, asked about or reminded of
    #[command(after_help = log::EXAMPLES)]
    Log(log::Options),
    /// Explain the last stop, and how to allow just that
    #[command(after_help = why::EXAMPLES)]
    Why(why::Options),
    /// Let one stopped call through once, or list those that wait
    #[command(after_help = approve::EXAMPLES)]
    Approve(approve::Options),
    /// Put back the files, branches and stashes that a call changed or deleted
    #[command(after_help = undo::EXAMPLES)]
    Undo(undo::Options),
    /// Show which running agent is writing which file
    Claims(claims::Options),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        // The folder may be the very thing that was deleted. The shell still knows its name.
        let folder =
            super::working_folder().or_else(|error| std::env::var_os("PWD").map(PathBuf::from).ok_or(error))?;
        let here = Here::at(folder);
        match self {
            Self::Report(options) => report::run(&options, &here),
            Self::Log(options) => log::run(&options, &here),
            Self::Why(options) => why::run(&options, &here),
            Self::Approve(options) => approve::run(&options, &here),
            Self::Undo(options) => undo::run(&options, &here),
            Self::Claims(options) => claims::run(&options, &here),
        }
    }
}
