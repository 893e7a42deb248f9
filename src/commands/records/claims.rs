//! `monban claims`.

use std::io::Write;
use std::process::ExitCode;

use super::here::{Here, age};
use super::json;
use crate::commands::help;
use crate::commands::terminal::{self, DIM};
use crate::model::message::Argument;

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text("Print JSON", "JSON で出力します"))]
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, here: &Here) -> anyhow::Result<ExitCode> {
    let mut claims = here.store.claims().all();
    claims.sort_by(|a, b| (&a.path, a.time).cmp(&(&b.path, b.time)));
    if options.json {
        let claims = claims.iter().map(|claim| json::with_agent(claim, Some(&claim.agent)));
        return terminal::print_json(&claims.collect::<Result<Vec<_>, _>>()?).map(|()| ExitCode::SUCCESS);
    }
    let mut out = terminal::stdout();
    for claim in &claims {
        let file = here.world.shown(&claim.path).render(here.language);
        writeln!(out, "{file}  {DIM}{}, {}{DIM:#}", here.say(claim.agent.describe()), here.say(age(claim.time)))?;
    }
    if claims.is_empty() {
        writeln!(out, "{}", here.say(m::no_claims()))?;
    }
    Ok(ExitCode::SUCCESS)
}

mod m {
    crate::messages! {
        no_claims() { en: "No running agent has written a file in the last ten minutes.", ja: "この 10 分間にファイルを書き込んだ実行中のエージェントはいません。" }
    }
}
