//! `monban guards`: the guards of this version, each with its documentation and examples.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use serde_json::{Value, json};

use crate::commands::help;
use crate::commands::terminal::{self, BOLD, DIM};
use crate::guards::{self, GUARDS, GuardSpec};

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text("The guard to explain", "説明するガード"))]
    #[arg(hide_possible_values = true, value_parser = PossibleValuesParser::new(guards::names()))]
    name: Option<String>,
    #[arg(help = help::text("Print JSON", "JSON で出力します"))]
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let is_wanted = |spec: &&GuardSpec| options.name.as_ref().is_none_or(|name| name == spec.guard.name());
    let mut specs = GUARDS.iter().copied().filter(is_wanted);
    if options.json {
        terminal::print_json(&specs.map(to_json).collect::<Vec<_>>())?;
    } else {
        specs.try_for_each(if options.name.is_some() { explain } else { list })?;
    }
    Ok(ExitCode::SUCCESS)
}

fn to_json(spec: &GuardSpec) -> Value {
    let GuardSpec { guard, summary, docs, examples, .. } = spec;
    json!({"name": guard, "default": guard.default_action(), "summary": summary, "docs": docs, "examples": examples})
}

fn list(spec: &GuardSpec) -> io::Result<()> {
    let (name, action) = (spec.guard.name(), spec.guard.default_action().name());
    writeln!(terminal::stdout(), "{BOLD}{name:15}{BOLD:#} {action:7} {}", spec.summary)
}

fn explain(spec: &GuardSpec) -> io::Result<()> {
    list(spec)?;
    let mut out = terminal::stdout();
    writeln!(out, "\n{}", spec.docs)?;
    for example in spec.examples {
        writeln!(out)?;
        for line in [example.policy, example.setup].into_iter().flatten().flat_map(str::lines) {
            writeln!(out, "          {DIM}{line}{DIM:#}")?;
        }
        let style = terminal::style_of(example.verdict);
        writeln!(out, "  {style}{:8}{style:#}{}", example.verdict.name(), example.command)?;
        example.safe_way.iter().try_for_each(|command| writeln!(out, "  {:8}{command}", "allow"))?;
    }
    Ok(())
}
