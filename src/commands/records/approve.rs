//! `monban approve`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;

use super::{Here, age, brief};
use crate::commands::records::shared_messages as shared;
use crate::commands::terminal::{self, BOLD, DIM};
use crate::model::message::Message;
use crate::state::approvals::{Request, VALID_FOR};

pub const EXAMPLES: &str = "Examples:
  monban approve           list the calls that wait
  monban approve kdhmxa    look at one, and let it run once";

#[derive(clap::Args)]
pub struct Options {
    /// The code from the reason that the agent was given
    code: Option<String>,
    /// Do not ask, for scripts
    #[arg(long, short)]
    yes: bool,
}

pub fn run(options: &Options, here: &Here) -> anyhow::Result<ExitCode> {
    terminal::refuse_agents("approve", here.language)?;
    let (approvals, mut out) = (here.store.approvals(), terminal::stdout());
    let waiting = approvals.waiting();
    let origin = |request: &Request| {
        here.say(m::asked_by(request.agent.describe(), here.world.shown(&request.folder), age(request.time)))
    };
    let Some(code) = options.code.as_deref().map(str::to_lowercase) else {
        for request in &waiting {
            let state = request.granted.map(|_| format!(" ({})", here.say(shared::approved()))).unwrap_or_default();
            writeln!(
                out,
                "{BOLD}{}{BOLD:#}{state}  {}\n        {DIM}{}{DIM:#}",
                request.code,
                brief(&request.call),
                origin(request)
            )?;
        }
        if waiting.is_empty() {
            writeln!(out, "{}", here.say(m::nothing_waits()))?;
        }
        return Ok(ExitCode::SUCCESS);
    };
    let unknown = || here.say(m::no_such_code(&code));
    let request = waiting.iter().find(|request| request.code == code).with_context(unknown)?;
    let [call, reason] =
        [&format!("{}: {}", request.tool, request.call), &request.reason].map(|text| here.say(Message::quoting(text)));
    writeln!(out, "{DIM}{}{DIM:#}\n\n{BOLD}{call}{BOLD:#}\n\n{reason}\n", origin(request))?;
    if !options.yes && !terminal::confirm(&m::let_it_run(), here.language)? {
        writeln!(out, "{}", here.say(m::not_approved()))?;
        return Ok(ExitCode::FAILURE);
    }
    approvals.grant(&code)?.then_some(()).with_context(unknown)?;
    writeln!(out, "{}", here.say(m::granted(VALID_FOR.as_mins())))?;
    Ok(ExitCode::SUCCESS)
}

mod m {
    crate::messages! {
        nothing_waits() { en: "No call is waiting for approval.", ja: "承認を待っている呼び出しはありません。" }
        no_such_code(code) {
            en: "no call is waiting under the code {code}; `monban approve` lists those that are",
            ja: "コード {code} で承認を待っている呼び出しはありません。`monban approve` で一覧を確認できます",
        }
        asked_by(agent, folder, age) { en: "{agent}, in {folder}, {age}", ja: "{agent}、{folder}、{age}" }
        let_it_run() { en: "Let this call run once?", ja: "この呼び出しを一度だけ許可しますか？" }
        not_approved() { en: "Nothing was approved.", ja: "承認しませんでした。" }
        granted(minutes) {
            en: "Approved. The same call in the same folder passes once within {minutes} minutes; tell the agent to repeat it.",
            ja: "承認しました。{minutes} 分以内に同じフォルダーで同じ呼び出しを行うと、一度だけ実行されます。エージェントに再実行を指示してください。",
        }
    }
}
