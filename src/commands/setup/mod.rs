//! The subcommands that put monban in place and prove that it runs.

mod doctor;
mod install;
mod manual;
mod pre_push;
mod shared_messages;
mod target;

use std::process::ExitCode;

use crate::commands::help;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(about = help::text(
        "Register monban in your coding agents, or as git's pre-push hook",
        "コーディングエージェント、または git の pre-push フックに monban を登録します"
    ))]
    #[command(after_help = install::examples())]
    Install(install::Install),
    #[command(about = help::text(
        "Take out what `install` put in, and nothing else",
        "`install` が追加した設定だけを取り除きます"
    ))]
    Uninstall(install::Uninstall),
    #[command(about = help::text(
        "Prove that the registered hook really runs and denies",
        "登録したフックが実際に動き、拒否できることを確かめます"
    ))]
    #[command(after_help = doctor::examples())]
    Doctor(doctor::Doctor),
    #[command(about = help::text("Print a shell's completion script", "シェルの補完スクリプトを出力します"))]
    #[command(after_help = manual::completions_examples())]
    Completions(manual::Completions),
    #[command(about = help::text("Print the manual page", "man ページを出力します"))]
    #[command(after_help = manual::man_examples())]
    Man(manual::Man),
    #[command(about = help::text(
        "Judge the refs of a push, as git's pre-push hook",
        "git の pre-push フックとして、push される ref を判定します"
    ))]
    #[command(hide = true)]
    PrePush(pre_push::PrePush),
}

impl Command {
    pub fn run(self, command_line: fn() -> clap::Command) -> anyhow::Result<ExitCode> {
        match self {
            Self::Install(install) => install.run(),
            Self::Uninstall(uninstall) => uninstall.run(),
            Self::Doctor(doctor) => doctor.run(),
            Self::Completions(completions) => completions.run(command_line()),
            Self::Man(man) => man.run(command_line()),
            Self::PrePush(pre_push) => pre_push.run(),
        }
    }
}
