//! `monban why`: what stopped a call, and the narrowest way to allow it.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use serde_json::json;

use super::exceptions;
use super::here::{Here, age, brief};
use crate::commands::help;
use crate::commands::terminal::{self, BOLD, DIM};
use crate::model::message::{Argument, Message, printable};
use crate::state::stops::{Objection, Stop};

pub fn examples() -> String {
    help::examples(&[
        ("monban why", "explain the last stop in this project", "最後に止めた呼び出しを説明する"),
        ("monban why kdhmxa", "explain the stop that has this code", "このコードの呼び出しを説明する"),
    ])
}

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text(
        "The code from the reason that the agent was given [default: the last stop in this project]",
        "エージェントに示された理由にあるコード（既定: このプロジェクトで最後に止めた呼び出し）"
    ))]
    code: Option<String>,
    #[arg(help = help::text("Print JSON", "JSON で出力します"))]
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, here: &Here) -> anyhow::Result<ExitCode> {
    let stop = match &options.code {
        Some(code) => {
            Some(here.store.stops().with_code(&code.to_lowercase()).with_context(|| here.say(m::no_such_stop(code)))?)
        }
        None => here.store.stops().latest(|stop| here.is_in(&stop.project)),
    };
    match stop {
        _ if options.json => terminal::print_json(&stop.as_ref().map(to_json))?,
        Some(stop) => print(&stop, here)?,
        None => writeln!(terminal::stdout(), "{}", here.say(m::nothing_stopped()))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn to_json(stop: &Stop) -> serde_json::Value {
    let objection = |objection: &Objection| {
        let Objection { guard, decision, reasons, effects, keys, places, .. } = objection;
        json!({"guard": guard, "verdict": decision, "reasons": reasons, "effects": effects, "keys": keys, "places": places})
    };
    json!({
        "time": stop.time,
        "code": stop.code,
        "folder": stop.folder.to_string_lossy(),
        "verdict": stop.decision,
        "tool": stop.tool,
        "call": stop.call,
        "objections": Vec::from_iter(stop.objections.iter().map(objection)),
        "allow": exceptions::as_toml(stop).ok(),
    })
}

fn print(stop: &Stop, here: &Here) -> io::Result<()> {
    let (mut out, style) = (terminal::stdout(), terminal::style_of(stop.decision));
    let origin = here.say(m::origin(stop.agent.describe(), here.world.shown(&stop.folder), age(stop.time)));
    writeln!(
        out,
        "{style}{}{style:#}  {BOLD}{}{BOLD:#}\n{DIM}{origin}{DIM:#}",
        stop.decision.name(),
        brief(&format!("{} {}", stop.tool, stop.call))
    )?;
    for objection in &stop.objections {
        writeln!(out)?;
        print_objection(&mut out, objection, here)?;
    }
    writeln!(out)?;
    let is_waiting = |code: &&String| here.store.approvals().waiting().iter().any(|request| request.code == **code);
    let code = stop.code.as_ref().filter(is_waiting);
    if let Some(code) = code {
        writeln!(out, "{}", here.say(m::allow_once(code)))?;
    }
    match exceptions::as_toml(stop) {
        Ok(toml) => {
            let command =
                code.map_or("monban approve --always".to_owned(), |code| format!("monban approve {code} --always"));
            writeln!(out, "{}\n\n{}", here.say(m::allow_always(command)), here.say(Message::quoting(&toml)))
        }
        Err(cause) => writeln!(out, "{}", here.say(cause)),
    }
}

fn print_objection(out: &mut impl Write, objection: &Objection, here: &Here) -> io::Result<()> {
    let mut row = |label: Message, text: &str| {
        let text = here.say(Message::quoting(text)).replace('\n', "\n          ");
        writeln!(out, "  {DIM}{}{DIM:#}{text}", here.say(label))
    };
    row(m::guard(), &format!("{} ({})", printable(&objection.guard), objection.decision.name()))?;
    objection.effects.iter().try_for_each(|effect| row(m::effect(), &printable(effect)))?;
    objection.reasons.iter().try_for_each(|reason| row(m::reason(), reason))?;
    for place in &objection.places {
        row(m::rule(), &format!("{}:{}", here.world.shown(Path::new(&place.file)).render(here.language), place.line))?;
    }
    if objection.places.is_empty() {
        row(m::rule(), &here.say(m::built_in(&objection.guard)))?;
    }
    objection.keys.iter().try_for_each(|key| row(m::key(), key))
}

mod m {
    crate::messages! {
        nothing_stopped() { en: "No call has been stopped in this project lately.", ja: "このプロジェクトで最近止められた呼び出しはありません。" }
        no_such_stop(code) {
            en: "no stop is known under the code {code}; `monban log` lists past stops",
            ja: "コード {code} の記録はありません。過去に止めた呼び出しは `monban log` で確認できます",
        }
        origin(agent, folder, age) { en: "{agent}, in {folder}, {age}", ja: "{agent}、{folder}、{age}" }
        guard() { en: "Guard   ", ja: "ガード  " }
        effect() { en: "Effect  ", ja: "影響    " }
        reason() { en: "Reason  ", ja: "理由    " }
        rule() { en: "Rule    ", ja: "ルール  " }
        key() { en: "Key     ", ja: "キー    " }
        built_in(guard) { en: "built-in (`monban guards {guard}` explains it)", ja: "組み込み（説明は `monban guards {guard}`、英語）" }
        allow_once(code) { en: "To allow it once: monban approve {code}", ja: "一度だけ承認する: monban approve {code}" }
        allow_always(command) {
            en: "To allow it from now on: {command}\nThat adds this to your own policy file:",
            ja: "今後も許可する: {command}\n自分のポリシーファイルに次の設定が追加されます:",
        }
    }
}
