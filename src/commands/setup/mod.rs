//! The subcommands that put monban in place and prove that it runs.

mod doctor;
mod install;
mod manual;
mod pre_push;
mod shared_messages;
mod target;

use std::process::ExitCode;

use super::working_folder;
use crate::platform::places::shown;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Register monban in your coding agents, or as git's pre-push hook
    #[command(after_help = install::EXAMPLES)]
    Install(install::Install),
    /// Take out what `install` put in, and nothing else
    Uninstall(install::Uninstall),
    /// Prove that the registered hook really runs and denies
    #[command(after_help = doctor::EXAMPLES)]
    Doctor(doctor::Doctor),
    /// Print a shell's completion script
    #[command(after_help = manual::COMPLETIONS_EXAMPLES)]
    Completions(manual::Completions),
    /// Print the manual page
    #[command(after_help = manual::MAN_EXAMPLES)]
    Man(manual::Man),
    /// Judge the refs of a push, as git's pre-push hook
    #[command(hide = true)]
    PrePush(pre_push::PrePush),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Install(install) => install.run(),
            Self::Uninstall(uninstall) => uninstall.run(),
            Self::Doctor(doctor) => doctor.run(),
            Self::Completions(completions) => completions.run(),
            Self::Man(man) => man.run(),
            Self::PrePush(pre_push) => pre_push.run(),
        }
    }
}
