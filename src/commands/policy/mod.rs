//! The subcommands that start, show, trust and test a policy.

mod files;
mod fixture;
mod guards;
mod init;
mod instructions;
mod instructions_file;
mod rules;
mod test;
mod trust;

use std::process::ExitCode;

use super::terminal;
use crate::commands::folder::working_folder;
use crate::commands::help;
use crate::policy::{self, Policy};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(about = help::text(
        "Start a policy: write a short, commented .monban.toml",
        "説明付きの短い .monban.toml を作成します"
    ))]
    Init(init::Options),
    #[command(about = help::text(
        "Show the rules in force here, and where each comes from",
        "ここで有効なルールと、その定義場所を表示します"
    ))]
    Rules(rules::Options),
    #[command(about = help::text(
        "List the guards, or explain one with examples",
        "ガードを一覧するか、1 つのガードを例とともに説明します（英語）"
    ))]
    Guards(guards::Options),
    #[command(about = help::text(
        "Let this project's policy loosen guards and run gates",
        "このプロジェクトのポリシーを信頼し、ガードの緩和とゲートの実行を許可します"
    ))]
    Trust(trust::Options),
    #[command(about = help::text(
        "Check the project's policy and its [[example]] entries, as CI would",
        "プロジェクトのポリシーと [[example]] を、CI と同じ方法で検査します"
    ))]
    Test,
    #[command(about = help::text(
        "Print the rules and their reasons for an instruction file such as AGENTS.md",
        "AGENTS.md などの指示ファイル向けに、ルールとその理由を出力します"
    ))]
    Instructions(instructions::Options),
    #[command(about = help::text(
        "Print the JSON Schema of a policy file, for editors",
        "エディター向けに、ポリシーファイルの JSON Schema を出力します"
    ))]
    Schema,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let here = || working_folder().map(|folder| Policy::load(&folder, crate::guards::tables));
        match self {
            Self::Init(options) => init::run(&options, &here()?),
            Self::Rules(options) => rules::run(&options, &here()?),
            Self::Trust(options) => trust::run(&options, &here()?),
            Self::Instructions(options) => instructions::run(&options, &here()?),
            Self::Guards(options) => guards::run(&options),
            Self::Test => test::run(),
            Self::Schema => {
                terminal::print_json(&policy::file_schema(crate::guards::tables)).map(|()| ExitCode::SUCCESS)
            }
        }
    }
}
