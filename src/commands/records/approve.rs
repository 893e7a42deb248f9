//! `monban approve`.

use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;

use super::{Here, age, brief};
use crate::commands::terminal::{self, BOLD, DIM};
use crate::messages::{Message, records as m};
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
            let state = request.granted.map(|_| format!(" ({})", here.say(m::approved()))).unwrap_or_default();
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
