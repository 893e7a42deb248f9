//! The command line: one file per subcommand.

mod policy;
mod records;
mod setup;
mod terminal;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// A guard hook for Claude Code and Codex that judges what a tool call would really do.
#[derive(Parser)]
#[command(name = "monban", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Policy(policy::Command),
    #[command(flatten)]
    Records(records::Command),
}

/// Runs monban with this process's arguments.
pub fn run() -> ExitCode {
    match dispatch() {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "monban: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch() -> anyhow::Result<ExitCode> {
    match Cli::parse().command {
        Command::Setup(command) => command.run(),
        Command::Policy(command) => command.run(),
        Command::Records(command) => command.run(),
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
