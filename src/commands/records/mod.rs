//! The subcommands that show and use what monban remembers.

mod approve;
mod claims;
mod exceptions;
mod log;
mod shared_messages;
mod undo;
mod why;

use std::path::PathBuf;
use std::process::ExitCode;

use jiff::Timestamp;

use crate::guards;
use crate::model::message::{Language, Message};
use crate::policy::Policy;
use crate::sim::world::World;
use crate::state::Store;
use crate::state::backups::Caps;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what was stopped, asked about or reminded of
    #[command(after_help = log::EXAMPLES)]
    Log(log::Options),
    /// Explain the last stop, and how to allow just that
    #[command(after_help = why::EXAMPLES)]
    Why(why::Options),
    /// Let one stopped call through once, or list those that wait
    #[command(after_help = approve::EXAMPLES)]
    Approve(approve::Options),
    /// Put back the files that a call changed or deleted
    #[command(after_help = undo::EXAMPLES)]
    Undo(undo::Options),
    /// Show which running agent is writing which file
    Claims(claims::Options),
}

/// Where the user is standing.
struct Here {
    store: Store,
    world: World,
    language: Language,
    caps: Caps,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        // The folder may be the very thing that was deleted. The shell still knows its name.
        let folder =
            super::working_folder().or_else(|error| std::env::var_os("PWD").map(PathBuf::from).ok_or(error))?;
        let policy = Policy::load(&folder, guards::tables);
        let here = Here {
            store: Store::locate(),
            world: World::new(&folder, None),
            language: policy.language,
            caps: policy.backup(),
        };
        match self {
            Self::Log(options) => log::run(&options, &here),
            Self::Why(options) => why::run(&options, &here),
            Self::Approve(options) => approve::run(&options, &here),
            Self::Undo(options) => undo::run(&options, &here),
            Self::Claims(options) => claims::run(&options, &here),
        }
    }
}

impl Here {
    fn say(&self, message: Message) -> String {
        message.text(self.language).to_owned()
    }

    /// With no repository to mark its top, the project may be a folder above this one.
    fn is_in(&self, project: &std::path::Path) -> bool {
        let own = &self.world.project;
        project == own || (self.world.kind(&own.join(".git")).is_none() && own.starts_with(project))
    }
}

fn age(time: Timestamp) -> Message {
    crate::model::age::ago(Timestamp::now().duration_since(time))
}

/// A call on one line.
fn brief(call: &str) -> String {
    crate::model::message::printable(&crate::model::message::shortened(
        &call.split_whitespace().collect::<Vec<_>>().join(" "),
        100,
    ))
}
