//! `monban check`: what a call would do here, and what the hook would say.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::ExitCode;

use serde_json::json;

use super::terminal::{self, BOLD, DIM};
use crate::commands::folder::working_folder;
use crate::commands::help;
use crate::guards;
use crate::hook::effect_lines::{self, Line};
use crate::hook::{self, Trial};
use crate::model::call::ToolCall;
use crate::model::credentials::redact;
use crate::model::event::Event;
use crate::model::message::{Language, Message, printable};
use crate::model::shared_messages as shared;
use crate::platform::names;
use crate::policy::Policies;

pub fn examples() -> String {
    help::examples(&[
        ("monban check 'git push origin main'", "", ""),
        ("monban check --json 'mv draft.md README.md'", "", ""),
        ("monban check --read .env", "", ""),
        ("monban check --write config.yml --content 'debug: true'", "", ""),
        ("monban check --search API_TOKEN --in config", "", ""),
    ]) + "\n\n"
        + help::text(
            "Exits 0 if the call would run, and 1 if it would be asked about or denied. A gate is named, but not run.",
            "終了コードは、呼び出しが通る場合は 0、確認または拒否になる場合は 1 です。ゲートは表示するだけで、実行しません。",
        )
}
const SHOWN_EFFECTS: usize = 40;

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text("Print JSON", "JSON で出力します"))]
    #[arg(long)]
    json: bool,
    #[arg(help = help::text(
        "The shell command, best in quotes. It is not run",
        "シェルコマンド。引用符で囲んでください。実行はされません"
    ))]
    #[arg(required_unless_present_any = ["read", "write", "search"], trailing_var_arg = true, group = "call")]
    command: Vec<String>,
    #[arg(help = help::text(
        "Judge a file tool's read of this path",
        "ファイルツールによるこのパスの読み取りを判定します"
    ))]
    #[arg(long, value_name = "PATH", group = "call")]
    read: Option<String>,
    #[arg(help = help::text(
        "Judge a file tool's write to this path",
        "ファイルツールによるこのパスへの書き込みを判定します"
    ))]
    #[arg(long, value_name = "PATH", group = "call")]
    write: Option<String>,
    #[arg(help = help::text("The text that --write writes", "--write で書き込む内容"))]
    #[arg(long, value_name = "TEXT", requires = "write", conflicts_with_all = ["read", "search", "command"], allow_hyphen_values = true)]
    content: Option<String>,
    #[arg(help = help::text(
        "Judge a search tool's search for this regular expression",
        "検索ツールによるこの正規表現の検索を判定します"
    ))]
    #[arg(long, value_name = "PATTERN", group = "call", allow_hyphen_values = true)]
    search: Option<String>,
    #[arg(help = help::text(
        "The file or folder that --search looks in [default: this folder]",
        "--search の検索対象のファイルまたはフォルダー（既定: 現在のフォルダー）"
    ))]
    #[arg(long = "in", visible_alias = "path", value_name = "PATH", requires = "search", conflicts_with_all = ["read", "write", "command"])]
    within: Option<String>,
}

impl Options {
    fn call(&self) -> ToolCall {
        match (&self.read, &self.write, &self.search, &*self.command) {
            (Some(path), ..) => ToolCall::read(path),
            (_, Some(path), ..) => ToolCall::write(path, self.content.as_deref().unwrap_or_default()),
            (_, _, Some(pattern), _) => ToolCall::search(pattern, self.within.as_deref().unwrap_or_default()),
            (.., [whole]) => ToolCall::shell(whole),
            (.., words) => ToolCall::shell(&shell_words::join(words)),
        }
    }
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let event = Event::trial(working_folder()?);
    let policies = Policies::new(&event.cwd, guards::tables);
    let (trial, language) = (hook::try_call(&event, &options.call(), &policies), policies.here().language);
    let mut lines: Vec<_> =
        trial.trace.steps.iter().flat_map(|step| effect_lines::of(&trial.world, &step.effect)).collect();
    lines.dedup();
    if options.json {
        let text = |message: &Message| redact(message.text(language));
        let finding = |finding: &crate::model::verdict::Finding| {
            let (reason, instead) = (text(&finding.reason), finding.instead.as_ref().map(text));
            json!({"guard": finding.guard, "verdict": finding.decision(), "reason": reason, "instead": instead})
        };
        let findings: Vec<_> = trial.verdict.findings.iter().map(finding).collect();
        let saved: Vec<_> =
            trial.saved.iter().map(|path| names::to_text(&trial.world.shown(path)).into_owned()).collect();
        let mut result =
            json!({"verdict": trial.verdict.decision(), "findings": findings, "effects": lines, "saved": saved});
        if let gates @ [_, ..] = &*gates(&trial) {
            result["gates"] = json!(gates);
        }
        terminal::print_json(&result)?;
    } else {
        print(&trial, &lines, language)?;
    }
    Ok(ExitCode::from(u8::from(trial.verdict.decision().stops())))
}

/// Each check once. None runs for a call that another guard stops.
fn gates(trial: &Trial) -> Vec<String> {
    if trial.verdict.decision().stops() {
        return Vec::new();
    }
    let mut seen = BTreeSet::new();
    trial.gates.iter().filter(|run| seen.insert(*run)).map(|run| redact(run)).collect()
}

fn print(trial: &Trial, lines: &[Line], language: Language) -> std::io::Result<()> {
    let mut out = terminal::stdout();
    writeln!(out, "{BOLD}{}{BOLD:#}", m::effects().text(language))?;
    for Line { kind, target, unknown, source } in lines.iter().take(SHOWN_EFFECTS) {
        let from = source.as_ref().map(|source| format!("{} → ", printable(source))).unwrap_or_default();
        let doubt = unknown
            .as_ref()
            .map(|value| format!("  {DIM}({}){DIM:#}", m::if_value(value).text(language)))
            .unwrap_or_default();
        writeln!(out, "  {DIM}{kind:<14}{DIM:#}{from}{}{doubt}", printable(target))?;
    }
    match lines.len() {
        0 => writeln!(out, "  {}", m::no_effects().text(language))?,
        count if count > SHOWN_EFFECTS => {
            writeln!(out, "  {}", shared::and_more("…", count - SHOWN_EFFECTS).text(language))?
        }
        _ => {}
    }
    let (decision, style) = (trial.verdict.decision(), terminal::style_of(trial.verdict.decision()));
    writeln!(out, "{BOLD}{}{BOLD:#}  {style}{}{style:#}", m::verdict().text(language), decision.name())?;
    for finding in trial.verdict.findings.iter().take(SHOWN_EFFECTS) {
        let style = terminal::style_of(finding.decision());
        writeln!(out, "  {style}[{}]{style:#} {}", finding.guard.name(), redact(finding.reason.text(language)))?;
        finding.instead.iter().try_for_each(|instead| writeln!(out, "    {}", redact(instead.text(language))))?;
    }
    for run in gates(trial) {
        writeln!(out, "  {}", m::gate_first(run).text(language))?;
    }
    if !trial.saved.is_empty() && decision != crate::model::verdict::Decision::Deny {
        writeln!(out, "  {DIM}{}{DIM:#}", m::saved_first(trial.world.listed(&trial.saved)).text(language))?;
    }
    Ok(())
}

mod m {
    crate::messages! {
        effects() { en: "Effects", ja: "影響" }
        no_effects() { en: "none that monban can see", ja: "monban から見える影響はありません" }
        verdict() { en: "Verdict", ja: "判定" }
        saved_first(files) { en: "Saved first, for `monban undo`: {files}", ja: "実行前に保存されるファイル（`monban undo` で復元できます）: {files}" }
        gate_first(run) {
            en: "The gate `{run}` would have to pass first. It was not run.",
            ja: "先にゲート `{run}` が成功する必要があります。ここでは実行していません。",
        }
        if_value(value) { en: "depending on {value}", ja: "{value} の値による" }
    }
}
