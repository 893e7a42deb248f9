//! `monban hook`: an event on standard input, the answer on standard output.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::clients::{self, Client, Exchange, Moment};
use crate::commands::help;
use crate::guards;
use crate::hook::{self, CallReply, Share, wording};
use crate::model::event::{Abilities, Event, Kind};
use crate::model::limits::{self, Limit};
use crate::model::message::Language;
use crate::model::reply::{Objection, Reply};
use crate::model::verdict::{Finding, Verdict};
use crate::platform::{shell, stall};

pub fn examples() -> String {
    help::examples(&[(
        r#"echo '{"tool_name":"Bash","tool_input":{"command":"git push origin main"}}' | monban hook"#,
        "",
        "",
    )])
}
/// Every client says who it is and what it sends within this much of an event.
const HEAD_BYTES: usize = 8192;

#[derive(Default, clap::Args)]
pub struct Options {
    #[arg(help = help::text(
        "The client that is calling [default: told from the event]",
        "呼び出し元のクライアント（既定: イベントから判別）"
    ))]
    #[arg(long, value_name = "CLIENT", value_parser = client_parser())]
    pub agent: Option<&'static dyn Client>,
    #[arg(help = help::text(
        "At a session's start, only make the checkpoint",
        "セッション開始時に、チェックポイントの作成だけを行います"
    ))]
    #[arg(long)]
    pub checkpoint: bool,
}

pub fn client_parser() -> impl TypedValueParser<Value = &'static dyn Client> {
    PossibleValuesParser::new(clients::names()).try_map(|name| clients::named(&name).ok_or("unknown client"))
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let mut bytes = Vec::with_capacity(8192);
    io::stdin().lock().take(limits::EVENT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let (bytes, agent): (&'static [u8], _) = (bytes.leak(), options.agent);
    let answer = if bytes.len() > limits::EVENT_BYTES {
        to_oversized(bytes, options)
    } else {
        let give_up = move || i32::from(to_stalled(bytes, agent).is_none_or(|answer| print(answer).is_err()));
        stall::guarded(|| to_whole(bytes, options), give_up)?
    };
    answer.map_or(Ok(()), print)?;
    Ok(ExitCode::SUCCESS)
}

fn print(answer: String) -> io::Result<()> {
    let answer = if cfg!(windows) { shell::ascii_json(&answer) } else { answer };
    io::stdout().lock().write_all((answer + "\n").as_bytes())
}

fn to_whole(bytes: &[u8], options: &Options) -> anyhow::Result<Option<String>> {
    let json = String::from_utf8_lossy(bytes);
    let Some(exchange) = Exchange::open(&json, options.agent)? else { return Ok(None) };
    let reply = match exchange.event() {
        Ok(event) => hook::respond(&event, share(&event, options)),
        // This client would take a failure for consent.
        Err(cause) if exchange.moment == Moment::BeforeCall && !exchange.sender.profile().blocks_on_failure => {
            Reply { objection: Some(Objection::Deny(format!("monban: {cause:#}"))), ..Reply::default() }
        }
        Err(cause) => return Err(cause),
    };
    Ok(exchange.answer(&reply))
}

/// A client waits for one handler at a session's start, so a second one in the background makes the checkpoint.
fn share(event: &Event, options: &Options) -> Share {
    let is_start = matches!(event.kind, Kind::SessionStart { .. });
    match options.agent {
        _ if options.checkpoint => Share::Checkpoint,
        Some(client) if is_start && client.registration().checkpoints_apart(&event.cwd) => Share::AllButCheckpoint,
        _ => Share::All,
    }
}

fn to_oversized(start: &[u8], options: &Options) -> Option<String> {
    // A client that cannot finish writing may take that for a failure, and run the call.
    let _ = io::copy(&mut io::stdin().take(4 * limits::EVENT_BYTES as u64), &mut io::sink());
    let head = String::from_utf8_lossy(start.get(..HEAD_BYTES)?);
    let exchange = Exchange::open_start(&head, options.agent)?;
    if exchange.moment != Moment::BeforeCall {
        return None;
    }
    unjudged(&exchange, guards::past(Limit::EventBytes))
}

/// The client would wait until its timeout, and might then run the call.
fn to_stalled(bytes: &[u8], agent: Option<&'static dyn Client>) -> Option<String> {
    let (json, finding) = (String::from_utf8_lossy(bytes), guards::stalled(stall::PATIENCE.as_secs()));
    let exchange = Exchange::open(&json, agent).ok()??;
    if exchange.moment != Moment::BeforeCall {
        let _ = writeln!(io::stderr(), "monban: {}", m::gave_up().text(Language::from_locale()));
        return None;
    }
    unjudged(&exchange, finding)
}

fn unjudged(exchange: &Exchange, finding: Finding) -> Option<String> {
    let reply =
        CallReply { verdict: Verdict { findings: vec![finding] }, language: Language::from_locale(), code: None };
    exchange.answer(&wording::of_call(&reply, Abilities { asks: false, ..Abilities::ALL }))
}

mod m {
    crate::messages! {
        gave_up() {
            en: "one of git's files does not answer, so nothing was saved or masked for this event",
            ja: "git のファイルが応答しないため、このイベントでは保存もマスクも行っていません",
        }
    }
}
