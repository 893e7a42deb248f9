//! The command line: one file per subcommand.

mod check;
mod folder;
mod help;
mod hook;
mod policy;
mod records;
mod replay;
mod setup;
mod terminal;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

fn examples() -> String {
    help::examples(&[
        ("monban install", "register in each client found", "見つかったクライアントに登録する"),
        ("monban doctor", "prove that the hook runs", "フックが動くことを確かめる"),
        ("monban check 'git push origin main'", "see what a command would do", "コマンドの影響を調べる"),
        ("monban report", "see what happened while you were away", "不在の間に起きたことを確認する"),
        ("monban undo", "put back what the last call destroyed", "直前の呼び出しが消したものを元に戻す"),
    ])
}

#[derive(Parser)]
#[command(about = help::text(
    "A guard hook for coding agents that judges what a tool call would really do",
    "ツールの呼び出しが実際に何をするかを判定する、コーディングエージェント用のガードフック"
))]
#[command(name = "monban", version, after_help = examples())]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(about = help::text(
        "Show a command's effects and verdict, without running it",
        "コマンドを実行せずに、その影響と判定を表示します"
    ))]
    #[command(after_help = check::examples())]
    Check(check::Options),
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Policy(policy::Command),
    #[command(flatten)]
    Records(records::Command),
    #[command(about = help::text(
        "Show what the policy would have stopped in past transcripts",
        "過去の会話記録から、ポリシーが止めていたはずの呼び出しを表示します"
    ))]
    #[command(after_help = replay::examples())]
    Replay(replay::Options),
    #[command(about = help::text(
        "Answer a client's event, read from standard input",
        "標準入力からクライアントのイベントを読み、応答します"
    ))]
    #[command(after_help = hook::examples())]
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
    let parse =
        || Cli::from_arg_matches(&command_line().get_matches_from(&arguments)).unwrap_or_else(|error| error.exit());
    match registered_form(&arguments).or_else(|| parse().command) {
        Some(Command::Check(options)) => check::run(&options),
        Some(Command::Setup(command)) => command.run(command_line),
        Some(Command::Policy(command)) => command.run(),
        Some(Command::Records(command)) => command.run(),
        Some(Command::Replay(options)) => replay::run(&options),
        Some(Command::Hook(options)) => hook::run(&options),
        None if io::stdin().is_terminal() => Ok(command_line().print_help().map(|()| ExitCode::SUCCESS)?),
        None => hook::run(&hook::Options::default()),
    }
}

fn command_line() -> clap::Command {
    help::localised(Cli::command())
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
