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

use crate::commands::folder::working_folder;
use crate::commands::help;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(about = help::text(
        "Show what happened, by session: what was destroyed, stopped, masked or left waiting",
        "消されたもの、止めたもの、マスクした秘密、承認待ちをセッションごとに表示します"
    ))]
    #[command(after_help = report::examples())]
    Report(report::Options),
    #[command(about = help::text(
        "Show what was stopped, asked about or reminded of",
        "拒否、確認、リマインドの履歴を表示します"
    ))]
    #[command(after_help = log::examples())]
    Log(log::Options),
    #[command(about = help::text(
        "Explain the last stop, and how to allow just that",
        "最後に止めた理由と、それだけを許可する方法を説明します"
    ))]
    #[command(after_help = why::examples())]
    Why(why::Options),
    #[command(about = help::text(
        "Let one stopped call through once, or list those that wait",
        "止めた呼び出しを一度だけ承認するか、承認待ちを一覧します"
    ))]
    #[command(after_help = approve::examples())]
    Approve(approve::Options),
    #[command(about = help::text(
        "Put back the files, branches and stashes that a call changed or deleted",
        "呼び出しが変更または削除したファイル、ブランチ、stash を元に戻します"
    ))]
    #[command(after_help = undo::examples())]
    Undo(undo::Options),
    #[command(about = help::text(
        "Show which running agent is writing which file",
        "実行中のどのエージェントがどのファイルを編集しているかを表示します"
    ))]
    Claims(claims::Options),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        // The folder may be the very thing that was deleted. The shell still knows its name.
        let folder = working_folder().or_else(|error| std::env::var_os("PWD").map(PathBuf::from).ok_or(error))?;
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
