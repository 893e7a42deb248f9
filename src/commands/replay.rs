//! `monban replay`: what the policy would have stopped in past transcripts.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use walkdir::WalkDir;

use super::terminal::{self, BOLD, DIM};
use crate::clients::{self, PastCall, transcript};
use crate::commands::folder::working_folder;
use crate::commands::help;
use crate::guards;
use crate::hook;
use crate::model::call::Act;
use crate::model::credentials::redact;
use crate::model::event::Event;
use crate::model::message::{Language, Message, printable};
use crate::model::shared_messages;
use crate::model::verdict::{Decision, Guard};
use crate::platform::files;
use crate::policy::{Policies, Policy};
use crate::state::Call;

pub fn examples() -> String {
    help::examples(&[
        ("monban replay", "every transcript of every client", "全クライアントのすべての会話記録"),
        ("monban replay session.jsonl --json", "", ""),
    ])
}
const EXAMPLES_PER_GUARD: usize = 3;
const POLICIES_KEPT: usize = 64;

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text(
        "Transcripts, or folders of them [default: where the clients keep theirs]",
        "会話記録のファイルまたはフォルダー（既定: 各クライアントの保存場所）"
    ))]
    paths: Vec<PathBuf>,
    #[arg(help = help::text("Print JSON", "JSON で出力します"))]
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    transcripts: usize,
    calls: usize,
    stopped: usize,
    denied: usize,
    asked: usize,
    per_thousand: f64,
    skipped_lines: usize,
    /// The files that the user named, and in which no call could be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    without_calls: Vec<String>,
    guards: BTreeMap<Guard, Stops>,
    note: String,
}

#[derive(Default, Serialize)]
struct Stops {
    count: usize,
    examples: Vec<Example>,
}

#[derive(Serialize)]
struct Example {
    verdict: Decision,
    tool: String,
    call: String,
    reason: String,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let here = working_folder()?;
    let (language, transcripts) = (Policy::load(&here, guards::tables).language, transcripts(&options.paths)?);
    ensure!(!transcripts.is_empty(), m::no_transcripts());
    let progress = ProgressBar::new(
        transcripts.iter().filter_map(|path| path.metadata().ok()).map(|metadata| metadata.len()).sum(),
    );
    progress.set_style(ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}")?);
    let mut report = Report {
        transcripts: transcripts.len(),
        note: m::todays_disk().text(language).to_owned(),
        ..Report::default()
    };
    let mut policies = BTreeMap::new();
    for path in &transcripts {
        let calls_before = report.calls;
        let count = |past: PastCall| {
            let cwd = here.join(past.cwd.as_deref().unwrap_or(&here));
            if policies.len() >= POLICIES_KEPT {
                policies.clear();
            }
            let event = Event::trial(cwd);
            report.count(
                &event,
                &past,
                policies.entry(event.cwd.clone()).or_insert_with(|| Policies::new(&event.cwd, guards::tables)),
                language,
            );
        };
        let skipped = files::open_regular(path)
            .and_then(|file| transcript::read(BufReader::with_capacity(1 << 16, progress.wrap_read(file)), count));
        report.skipped_lines += skipped.with_context(|| m::cannot_read(path))?;
        if report.calls == calls_before && options.paths.contains(path) {
            report.without_calls.push(path.to_string_lossy().into_owned());
        }
    }
    progress.finish_and_clear();
    ensure!(report.calls > 0, m::no_calls(named(&transcripts), report.skipped_lines));
    report.per_thousand = (report.stopped as f64 * 10_000.0 / report.calls.max(1) as f64).round() / 10.0;
    if options.json {
        terminal::print_json(&report)?
    } else {
        report.print(language)?
    }
    Ok(ExitCode::SUCCESS)
}

fn named(transcripts: &[PathBuf]) -> Message {
    match transcripts {
        [first, rest @ ..] if !rest.is_empty() => shared_messages::and_more(first, rest.len()),
        _ => Message::list(transcripts),
    }
}

fn transcripts(named: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let roots = if named.is_empty() {
        clients::files::transcript_folders().filter(|folder| folder.is_dir()).collect()
    } else {
        named.to_vec()
    };
    let mut found = Vec::new();
    for root in roots {
        if root.metadata().with_context(|| m::cannot_read(&root))?.is_dir() {
            let entries = WalkDir::new(root).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
            found.extend(
                entries.filter(|path| path.extension().is_some_and(|extension| extension == "jsonl") && path.is_file()),
            );
        } else {
            found.push(root);
        }
    }
    found.sort();
    found.dedup();
    Ok(found)
}

impl Report {
    fn count(&mut self, event: &Event, past: &PastCall, policies: &Policies, language: Language) {
        self.calls += 1;
        if matches!(past.call.act, Act::Nothing) {
            return;
        }
        let verdict = hook::try_call(event, &past.call, policies).verdict;
        let decision = verdict.decision();
        self.stopped += usize::from(decision.stops());
        self.denied += usize::from(decision == Decision::Deny);
        self.asked += usize::from(decision == Decision::Ask);
        let stopping = if decision.stops() { Vec::from_iter(verdict.guards()) } else { Vec::new() };
        for guard in stopping {
            let stops = self.guards.entry(guard).or_default();
            stops.count += 1;
            if stops.examples.len() < EXAMPLES_PER_GUARD
                && let Some(finding) = verdict.findings.iter().find(|finding| finding.guard == guard)
            {
                let call =
                    Call::new(&event.agent, &past.call.id, &event.cwd, &past.call.tool, &past.call.input).summary(200);
                if stops.examples.iter().all(|example| example.call != call) {
                    stops.examples.push(Example {
                        verdict: decision,
                        tool: past.call.tool.clone(),
                        call,
                        reason: redact(finding.reason.text(language)),
                    });
                }
            }
        }
    }

    fn print(&self, language: Language) -> std::io::Result<()> {
        let mut out = terminal::stdout();
        writeln!(out, "{}", m::replayed(self.calls, self.transcripts).text(language))?;
        let stopped = m::would_stop(self.stopped, format!("{:.1}", self.per_thousand), self.denied, self.asked);
        writeln!(out, "{BOLD}{}{BOLD:#}", stopped.text(language))?;
        for (guard, stops) in &self.guards {
            writeln!(out, "\n{BOLD}{}{BOLD:#}  {}", guard.name(), stops.count)?;
            for Example { verdict, call, reason, .. } in &stops.examples {
                let style = terminal::style_of(*verdict);
                writeln!(
                    out,
                    "  {style}{:<4}{style:#}  {}\n        {DIM}{reason}{DIM:#}",
                    verdict.name(),
                    printable(call)
                )?;
            }
        }
        writeln!(out)?;
        if !self.without_calls.is_empty() {
            writeln!(out, "{}", m::without_calls(Message::list(&self.without_calls)).text(language))?;
        }
        if self.skipped_lines > 0 {
            writeln!(out, "{}", m::skipped_lines(self.skipped_lines).text(language))?;
        }
        writeln!(out, "{DIM}{}{DIM:#}", self.note)
    }
}

mod m {
    crate::messages! {
        no_transcripts() {
            en: "no transcripts were found; name a file or a folder",
            ja: "トランスクリプトが見つかりません。ファイルかフォルダーを指定してください",
        }
        no_calls(files, lines) {
            en: "no tool call could be read in {files}, so nothing was judged (lines that are not a JSON object: {lines}). A transcript is a client's own JSON Lines file, in UTF-8",
            ja: "{files} からツール呼び出しを 1 件も読み取れなかったため、何も判定していません（JSON オブジェクトではない行: {lines} 行）。トランスクリプトは、クライアントが書いた UTF-8 の JSON Lines ファイルです",
        }
        without_calls(files) { en: "No tool call could be read in {files}.", ja: "{files} からはツール呼び出しを読み取れませんでした。" }
        cannot_read(path) { en: "cannot read {path}", ja: "{path} を読み取れません" }
        replayed(calls, files) { en: "Tool calls: {calls}. Transcripts: {files}.", ja: "トランスクリプト {files} 件から、ツール呼び出し {calls} 件を判定しました。" }
        would_stop(stopped, rate, denied, asked) {
            en: "The policy would have stopped {stopped}, or {rate} per 1,000 (deny {denied}, ask {asked}).",
            ja: "ポリシーが止めていたはずの呼び出しは {stopped} 件、1,000 件あたり {rate} 件です（deny {denied} 件、ask {asked} 件）。",
        }
        skipped_lines(count) { en: "Lines skipped as unreadable: {count}.", ja: "読み取れずに飛ばした行は {count} 行です。" }
        todays_disk() {
            en: "Each call was judged against today's disk, branches and policy, not those of its day. No gate ran, and nothing was changed.",
            ja: "各呼び出しは、当時ではなく現在のディスク、ブランチ、ポリシーに対して判定しています。ゲートは実行せず、何も変更していません。",
        }
    }
}
