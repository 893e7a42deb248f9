//! `monban report`: what happened while you were away, by session.

mod gather;
mod print;

use std::process::ExitCode;

use jiff::Timestamp;

use super::here::Here;
use super::{json, since};
use crate::commands::help;
use crate::commands::terminal;

pub fn examples() -> String {
    help::examples(&[
        ("monban report", "the last 24 hours in this project", "このプロジェクトの過去 24 時間"),
        ("monban report --since 22:00", "since ten last night", "昨夜 22 時以降"),
        ("monban report --all --json", "", ""),
    ])
}

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, value_name = "WHEN", default_value = "24h", value_parser = since::parse, help = since::help())]
    since: Timestamp,
    #[arg(help = help::text("Take in every project, not just this one", "すべてのプロジェクトを対象にします"))]
    #[arg(long)]
    all: bool,
    #[arg(help = help::text("Print JSON, with nothing left out", "省略せずに JSON で出力します"))]
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, here: &Here) -> anyhow::Result<ExitCode> {
    let sessions = gather::sessions(options.since, options.all, here);
    if options.json {
        let sessions = sessions.iter().map(|session| json::with_agent(session, session.agent.as_ref()));
        terminal::print_json(
            &serde_json::json!({"since": options.since, "sessions": sessions.collect::<Result<Vec<_>, _>>()?}),
        )?;
    } else {
        print::report(&mut terminal::stdout(), &sessions, options.since, here)?;
    }
    Ok(ExitCode::SUCCESS)
}
