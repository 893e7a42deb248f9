//! The command line: one file per subcommand.

mod check;
mod hook;
mod policy;
mod records;
mod replay;
mod setup;
mod terminal;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, Parser};

const EXAMPLES: &str = "Examples:
  monban install                         register in each client found
  monban doctor                          prove that the hook runs
  monban check 'git push origin main'    see what a command would do
  monban report                          see what happened while you were away
  monban undo                            put back what the last call destroyed";

/// A guard hook for coding agents that judges what a tool call would really do.
#[derive(Parser)]
#[command(name = "monban", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a command's effects and verdict, without running it
    #[command(after_help = check::EXAMPLES)]
    Check(check::Options),
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Policy(policy::Command),
    #[command(flatten)]
    Records(records::Command),
    /// Show what the policy would have stopped in past transcripts
    #[command(after_help = replay::EXAMPLES)]
    Replay(replay::Options),
    /// Answer a client's event, read from standard input
    #[command(after_help = hook::EXAMPLES)]
    Hook(hook::Options),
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
    let arguments: Vec<_> = std::env::args_os().collect();
    match registered_form(&arguments).or_else(|| Cli::parse_from(arguments).command) {
        Some(Command::Check(options)) => check::run(&options),
        Some(Command::Setup(command)) => command.run(),
        Some(Command::Policy(command)) => command.run(),
        Some(Command::Records(command)) => command.run(),
        Some(Command::Replay(options)) => replay::run(&options),
        Some(Command::Hook(options)) => hook::run(&options),
        None if io::stdin().is_terminal() => Ok(Cli::command().print_help().map(|()| ExitCode::SUCCESS)?),
        None => hook::run(&hook::Options::default()),
    }
}

/// The command lines that run before every tool call do not pay for building the whole parser.
fn registered_form(arguments: &[OsString]) -> Option<Command> {
    let agent = match arguments {
        [_, hook] if hook == "hook" => None,
        [_, hook, flag, name] if hook == "hook" && flag == "--agent" => Some(crate::clients::named(name.to_str()?)?),
        _ => return None,
    };
    Some(Command::Hook(hook::Options { agent, checkpoint: false }))
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn working_folder() -> anyhow::Result<PathBuf> {
    std::env::current_dir().with_context(m::no_working_folder)
}

mod m {
    crate::messages! {
        no_working_folder() { en: "the current folder cannot be found", ja: "現在のフォルダーが見つかりません" }
    }
}
