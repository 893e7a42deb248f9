//! `monban log`.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use jiff::Timestamp;

use super::here::{Here, brief};
use super::{json, since};
use crate::commands::help;
use crate::commands::records::shared_messages as shared;
use crate::commands::terminal::{self, BOLD, DIM};
use crate::guards;
use crate::model::message::{Argument, Message, printable};
use crate::model::verdict::Decision;
use crate::state::log::{Entry, Line};

pub fn examples() -> String {
    help::examples(&[
        ("monban log --here --since 2h", "", ""),
        ("monban log --guard git_push --verdict deny --json", "", ""),
        ("monban log --summary", "", ""),
    ])
}

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text("Only this guard", "このガードだけを表示します"))]
    #[arg(long, value_name = "NAME", hide_possible_values = true, value_parser = PossibleValuesParser::new(guards::names()))]
    guard: Option<String>,
    #[arg(help = help::text("Only this verdict", "この判定だけを表示します"))]
    #[arg(long, alias = "decision")]
    verdict: Option<Decision>,
    #[arg(help = help::text("Only this client", "このクライアントだけを表示します"))]
    #[arg(long, value_name = "CLIENT", value_parser = crate::commands::hook::client_parser())]
    agent: Option<&'static dyn crate::clients::Client>,
    #[arg(help = help::text(
        "Only the session whose id has this in it",
        "ID にこの文字列を含むセッションだけを表示します"
    ))]
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    #[arg(help = help::text("Only the project that you are in", "現在のプロジェクトだけを表示します"))]
    #[arg(long)]
    here: bool,
    #[arg(long, value_name = "WHEN", value_parser = since::parse, help = since::help())]
    since: Option<Timestamp>,
    #[arg(help = help::text(
        "Only the latest so many [default: 50, or all with --json or --summary]",
        "新しいものからこの件数だけを表示します（既定: 50。--json と --summary では全件）"
    ))]
    #[arg(short = 'n', long, value_name = "COUNT")]
    limit: Option<usize>,
    #[arg(help = help::text("Count by guard", "ガードごとに集計します"))]
    #[arg(long)]
    summary: bool,
    #[arg(help = help::text("Print JSON", "JSON で出力します"))]
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, here: &Here) -> anyhow::Result<ExitCode> {
    let mut lines = here.store.log().lines();
    lines.retain(|Line { entry, .. }| {
        options.guard.as_ref().is_none_or(|guard| entry.guards.contains(guard))
            && options.verdict.is_none_or(|verdict| entry.decision == verdict)
            && options.agent.is_none_or(|client| entry.agent.client.as_str() == client.profile().name)
            && options.session.as_ref().is_none_or(|id| entry.agent.session.contains(id))
            && options.since.is_none_or(|start| entry.time >= start)
            && (!options.here || here.is_in(&entry.project))
    });
    let limit = options.limit.unwrap_or(if options.json || options.summary { usize::MAX } else { 50 });
    lines.drain(..lines.len().saturating_sub(limit));
    let entries: Vec<_> = lines.iter().map(|line| line.entry.clone()).collect();
    match (options.summary, options.json) {
        (true, true) => terminal::print_json(&counts(&entries))?,
        (false, true) => {
            let lines = lines.iter().map(|line| json::with_agent(line, Some(&line.entry.agent)));
            terminal::print_json(&lines.collect::<Result<Vec<_>, _>>()?)?;
        }
        _ if entries.is_empty() => writeln!(terminal::stdout(), "{}", here.say(m::empty_log()))?,
        (true, false) => print_summary(&entries)?,
        (false, false) => entries.iter().try_for_each(|entry| print_entry(entry, here))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn counts(entries: &[Entry]) -> BTreeMap<&str, BTreeMap<Decision, usize>> {
    let mut counts = BTreeMap::<_, BTreeMap<_, _>>::new();
    for entry in entries {
        entry
            .guards
            .iter()
            .for_each(|guard| *counts.entry(guard.as_str()).or_default().entry(entry.decision).or_default() += 1);
    }
    counts
}

fn print_summary(entries: &[Entry]) -> std::io::Result<()> {
    const COLUMNS: [Decision; 3] = [Decision::Deny, Decision::Ask, Decision::Context];
    let mut out = terminal::stdout();
    writeln!(out, "{BOLD}{:<16}{}{BOLD:#}", "", COLUMNS.map(|decision| format!("{:>9}", decision.name())).concat())?;
    for (guard, row) in counts(entries) {
        writeln!(
            out,
            "{:<16}{}",
            printable(guard),
            COLUMNS.map(|decision| format!("{:>9}", row.get(&decision).unwrap_or(&0))).concat()
        )?;
    }
    Ok(())
}

fn print_entry(entry: &Entry, here: &Here) -> std::io::Result<()> {
    let (mut out, style) = (terminal::stdout(), terminal::style_of(entry.decision));
    let time = since::clock(entry.time, "%Y-%m-%d %H:%M:%S");
    let guards = printable(&entry.guards.join(", "));
    let approved = if entry.approved { format!(" ({})", here.say(shared::approved())) } else { String::new() };
    let (agent, project) = (here.say(entry.agent.describe()), here.world.shown(&entry.project).render(here.language));
    writeln!(
        out,
        "{DIM}{time}{DIM:#} {style}{}{style:#}{approved} [{guards}] {DIM}{agent}, {project}{DIM:#}",
        entry.decision.name()
    )?;
    writeln!(out, "    {BOLD}{}{BOLD:#}", brief(&format!("{} {}", entry.tool, entry.call)))?;
    writeln!(out, "    {}", here.say(Message::quoting(entry.reason.lines().next().unwrap_or_default())))
}

mod m {
    crate::messages! {
        empty_log() { en: "Nothing is logged that matches.", ja: "該当する記録はありません。" }
    }
}
