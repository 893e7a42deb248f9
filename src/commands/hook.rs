//! `monban hook`: an event on standard input, the answer on standard output.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use crate::clients::event::{self, Event, Kind};
use crate::clients::output;
use crate::guards;
use crate::hook::{self, CallReply};
use crate::model::agent::Client;
use crate::model::limits::{self, Limit};
use crate::model::message::Language;
use crate::model::verdict::Verdict;

pub const EXAMPLES: &str = r#"Example:
  echo '{"tool_name":"Bash","tool_input":{"command":"git push origin main"}}' | monban hook"#;

#[derive(Default, clap::Args)]
pub struct Options {
    /// The client that is calling [default: told from the event]
    #[arg(long, value_name = "CLIENT")]
    pub agent: Option<Client>,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let mut bytes = Vec::with_capacity(8192);
    io::stdin().lock().take(limits::EVENT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let answer = if bytes.len() > limits::EVENT_BYTES {
        to_oversized(&bytes, options)
    } else {
        answer(&Event::read(&bytes, options.agent)?)
    };
    if let Some(answer) = answer {
        io::stdout().lock().write_all((answer + "\n").as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn answer(event: &Event) -> Option<String> {
    match &event.kind {
        Kind::Call(call) if matches!(call.act, event::Act::Nothing) => {}
        Kind::Call(call) => return output::to_call(event.agent.client, &hook::call(event, call)),
        Kind::Stop(stop) => return output::to_stop(hook::stop(event, stop)),
        Kind::SessionStart { has_compacted } => hook::session_start(event, *has_compacted),
        Kind::SessionEnd => hook::session_end(event),
        Kind::Other => {}
    }
    None
}

fn to_oversized(start: &[u8], options: &Options) -> Option<String> {
    // A client that cannot finish writing may take that for a failure, and run the call.
    let _ = io::copy(&mut io::stdin().take(4 * limits::EVENT_BYTES as u64), &mut io::sink());
    let verdict = Verdict { findings: vec![guards::past(Limit::EventBytes)] };
    output::to_call(
        event::sender_of_oversized(start, options.agent)?,
        &CallReply { verdict, language: Language::from_locale(), code: None },
    )
}
